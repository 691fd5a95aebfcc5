# Ctrl-C during GENERATE, before the baseline's build had ended. The next run shelved the work (src/ports.js added,
# README.md edited, old.txt deleted) to run the baseline again, and got SIGKILL. No ref leads to that work.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-7ec947
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/lock/11081-4cc22541-8b72-4ab3-b3b4-3c0bf3f1dc88.json: |
    {"pid":11081,"identity":"00000000-0000-0000-0000-000000000000@105478","startedAt":"2027-01-04T13:48:15.753Z","runId":"2027-01-04T13-48-11-960Z-tides","branch":"harness/run-tides-7ec947"}
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{},"modified":{}}
  .git/hedera-harness/root/installs/f9339807a2c5548c.json: |
    "a5627de7b4bbcdfb720967aef885d66dda39178c3fa7ee119eb4819132c2cc27"
  .git/hedera-harness/root/processes/HARNESS_TAG_54F221AFEF8A28BC: |
    11081 00000000-0000-0000-0000-000000000000@105478
    11127 00000000-0000-0000-0000-000000000000@105567
  .git/hedera-harness/root/runs/2027-01-04T13-48-11-960Z-tides/governance/a69d4f01db69/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-48-11-960Z-tides/governance/a69d4f01db69/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-11-960Z-tides/governance/a69d4f01db69/turn: 74c2843a
  .git/hedera-harness/root/runs/2027-01-04T13-48-11-960Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T13:48:12.054Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides","agent":"custom","steps":[{"id":".harness/prd.md","title":"prd"}],"runId":"2027-01-04T13-48-11-960Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-7ec947","baseBranch":"main","baseSha":"1a5788424fd36e0a52d3e2d15de1751802efabd1"},"resume":"hedera-harness run --continue harness/run-tides-7ec947"}
    {"v":1,"at":"2027-01-04T13:48:12.069Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T13:48:12.142Z","type":"command.finished","phase":"baseline","name":"install","command":"mkdir -p node_modules/next && echo '{\"version\":\"15.5.0\"}' > node_modules/next/package.json","exitCode":0,"timedOut":false,"durationMs":36,"output":"","log":"<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides/logs/baseline-install.log"}
    {"v":1,"at":"2027-01-04T13:48:12.175Z","type":"command.finished","phase":"baseline","name":"lint","command":"test \"$HANG\" != lint || { echo $$ > \"$OUTSIDE/hanging\"; exec sleep 600; }","exitCode":0,"timedOut":false,"durationMs":16,"output":"","log":"<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides/logs/baseline-lint.log"}
    {"v":1,"at":"2027-01-04T13:48:14.248Z","type":"notice","kind":"note","message":"The baseline's build goes on in a private checkout."}
    {"v":1,"at":"2027-01-04T13:48:14.262Z","type":"step.started","step":".harness/prd.md","index":0,"title":"prd"}
    {"v":1,"at":"2027-01-04T13:48:14.262Z","type":"attempt.started","step":".harness/prd.md","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T13:48:14.263Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T13:48:14.377Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides/logs/generator-attempt-1.log"}
    {"v":1,"at":"2027-01-04T13:48:14.979Z","type":"agent.finished","role":"generator","usage":{},"total":{},"durationMs":602}
    {"v":1,"at":"2027-01-04T13:48:15.069Z","type":"stage.finished","stage":"generate","result":"fault","durationMs":806}
    {"v":1,"at":"2027-01-04T13:48:15.143Z","type":"run.finished","result":"interrupted","open":[],"next":["hedera-harness run"],"durationMs":3137}

    {"v":1,"at":"2027-01-04T13:48:15.979Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides","agent":"custom","steps":[{"id":".harness/prd.md","title":"prd"}],"runId":"2027-01-04T13-48-11-960Z-tides","cycle":1,"git":{"root":"<outside>/project","branch":"harness/run-tides-7ec947","baseBranch":"main","baseSha":"1a5788424fd36e0a52d3e2d15de1751802efabd1"},"resume":"hedera-harness run --continue harness/run-tides-7ec947"}
    {"v":1,"at":"2027-01-04T13:48:15.995Z","type":"baseline.started"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-11-960Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T13-48-11-960Z-tides","branch":"harness/run-tides-7ec947","baseBranch":"main","baseSha":"1a5788424fd36e0a52d3e2d15de1751802efabd1","baselinePassed":false,"active":true,"leftover":["README.md","old.txt","src/ports.js"],"unfinished":{"stepStart":"1a5788424fd36e0a52d3e2d15de1751802efabd1","number":1,"kind":"first","step":".harness/prd.md","briefHash":"f5879dd66d8ba4a4","anchor":"1a5788424fd36e0a52d3e2d15de1751802efabd1","startedFrom":"e96d2c477efddc5db72b328e61470dec2b1e42fa365de5205ca4ebee0db40fa4"},"shelved":{"base":"443e7602ede5bec95f084f0296752da435c6043b","tree":"985672ad101bf2f7191f1c0e6c8dd53f0aaab58d"}}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 1a5788424fd36e0a52d3e2d15de1751802efabd1 Tester <tester@example.com> 1799070491 +0000	commit (initial): Start
    1a5788424fd36e0a52d3e2d15de1751802efabd1 1a5788424fd36e0a52d3e2d15de1751802efabd1 Tester <tester@example.com> 1799070492 +0000	checkout: moving from main to harness/run-tides-7ec947
  .git/logs/refs/heads/harness/run-tides-7ec947: |
    0000000000000000000000000000000000000000 1a5788424fd36e0a52d3e2d15de1751802efabd1 Tester <tester@example.com> 1799070492 +0000	branch: Created from HEAD
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 1a5788424fd36e0a52d3e2d15de1751802efabd1 Tester <tester@example.com> 1799070491 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-7ec947: |
    1a5788424fd36e0a52d3e2d15de1751802efabd1
  .git/refs/heads/main: |
    1a5788424fd36e0a52d3e2d15de1751802efabd1
  .gitignore: |
    node_modules
  .harness/prd.md: |
    Add a tide table.
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T13-48-11-960Z-tides/layout.json: |
    {
      "schemaVersion": 1,
      "mode": "in-place-run",
      "workspacePath": "<outside>/project"
    }
  .harness/runs/2027-01-04T13-48-11-960Z-tides/logs/baseline-install.log: ""
  .harness/runs/2027-01-04T13-48-11-960Z-tides/logs/baseline-lint.log: ""
  .harness/runs/2027-01-04T13-48-11-960Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T13-48-11-960Z-tides/prompts/generator-attempt-1.txt: |-
    You are building a feature in an existing project, which is your working directory. Nobody will answer questions:
    where the brief is silent, choose what the app's users would expect. When you stop, a harness checks the project and
    decides whether the work passed. It does not read your summary.

    ## The brief

    <brief>
    Add a tide table.

    </brief>

    There is a copy at `.harness/runtime/context/prd.md`.

    ## Files that must exist

    - src/tide.js

    ## What will be checked

    - `mkdir -p node_modules/next && echo '{"version":"15.5.0"}' > node_modules/next/package.json` succeeds.
    - `sh next build` succeeds.

    ## Rules

    - Do not create `.env`. Name new settings in an `.env.example`, with no values.
    - Write no private key, mnemonic or API token into any file, not even a made-up one.
    - Leave `.harness/` alone. Edits there are undone before the checks run.
    - Do not change the package scripts that the checks call. New scripts and dependencies are fine.
    - Do not delete or skip existing tests.
    - Fix errors; do not silence the compiler or the linter.
    - Do not commit, push or switch branch. The harness commits your work, less any file that git ignores.

    ## How to work

    1. Read the project's `AGENTS.md` or `README.md`, then the code nearest to the feature. Follow its conventions and reuse
       its components, hooks and helpers.
    2. Build the whole brief. Passing the checks is necessary, not sufficient: leave no placeholder and fake no data.
    3. Pages must render without a wallet, a key or an `.env` file, and say what is missing instead of throwing.
    4. Run the quick checks yourself (types, lint, the tests near your change) and fix what they find. The harness runs the
       slow ones as soon as you stop.
    5. Stop any server or watcher that you started, and end with two or three lines on what you built.
  .harness/runs/2027-01-04T13-48-11-960Z-tides/reports/report.json: |
    {
      "specName": "tides",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides",
      "workspacePath": "<outside>/project",
      "attempts": 0,
      "maxAttempts": 3,
      "cycle": 0,
      "attemptsThisCycle": 0,
      "passed": false,
      "result": "interrupted",
      "costUsd": null,
      "openFindingIds": [],
      "fixedFindingIds": [],
      "startedAt": "2027-01-04T13:48:12.054Z",
      "finishedAt": "2027-01-04T13:48:15.143Z",
      "durationMs": 3137,
      "validation": {
        "passed": false,
        "findings": [],
        "commandResults": []
      }
    }
  .harness/runs/2027-01-04T13-48-11-960Z-tides/reports/summary.md: |
    ## ⏹️ Run INTERRUPTED: tides

    `harness/run-tides-7ec947` from `main` · 0 attempts · 3.1s · cost unknown
  .harness/runs/2027-01-04T13-48-11-960Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T13-48-11-960Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-48-11-960Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-7ec947",
      "baseBranch": "main",
      "baseSha": "1a5788424fd36e0a52d3e2d15de1751802efabd1",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T13:48:12.054Z",
      "updatedAt": "2027-01-04T13:48:15.995Z",
      "cycle": 1,
      "lastAttempt": 0,
      "lastCheckpointSha": "1a5788424fd36e0a52d3e2d15de1751802efabd1",
      "gateStatus": "pending",
      "openFindingIds": []
    }
  .harness/runs/2027-01-04T13-48-11-960Z-tides/standby/logs/baseline-build.log: ""
  .harness/runs/2027-01-04T13-48-11-960Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T13:48:16.499Z",
      "phase": "continued",
      "specName": "tides",
      "branch": "harness/run-tides-7ec947",
      "baseBranch": "main",
      "startingAttempt": 1,
      "maxAttemptsThisCycle": 3
    }
  .harness/runtime/.gitignore: |
    *
  .harness/runtime/context/prd.md: |
    Add a tide table.
  .harness/spec.yaml: |
    schemaVersion: 2
    name: tides
    generator:
      command: sh
      args:
        - -c
        - exec node "$RIG/agent.mjs" "$OUTSIDE"
    baseline:
      commands:
        - name: install
          command: mkdir -p node_modules/next && echo '{"version":"15.5.0"}' >
            node_modules/next/package.json
        - name: lint
          command: test "$HANG" != lint || { echo $$ > "$OUTSIDE/hanging"; exec sleep 600; }
        - name: build
          command: sh next build
    requiredFiles:
      - src/tide.js
  .harness/validators/yarn.json: |-
    {
      "commands": [
        {
          "name": "build",
          "command": "sh next build"
        }
      ]
    }
  README.md: |
    Tides
  build.cjs: |
    const fs = require("node:fs");
    if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
      console.error("src/tide.js:1:1 - error: the tide is not high");
      process.exit(1);
    }
  next: |
    test "$HANG" != build || exec sleep 600
    node build.cjs
  node_modules/next/package.json: |
    {"version":"15.5.0"}
  old.txt: |
    Unused
  package.json: |-
    {
      "name": "app",
      "private": true,
      "scripts": {
        "build": "node build.cjs"
      }
    }
indexes:
  .git/hedera-harness/root/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 bb3134fcfb01051cf65d040c7861a82d300a1851 0	.harness/spec.yaml
    100644 63945c6f8c91d6daee884e17897c20f3a65c26da 0	.harness/validators/yarn.json
    100644 bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc 0	README.md
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 f83e129a91dafdb0ea319006f39cc419af373f4d 0	next
    100644 ba6c16dacd23028f04cfb273ec82395889f3c5f9 0	old.txt
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
  .git/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 bb3134fcfb01051cf65d040c7861a82d300a1851 0	.harness/spec.yaml
    100644 63945c6f8c91d6daee884e17897c20f3a65c26da 0	.harness/validators/yarn.json
    100644 bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc 0	README.md
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 f83e129a91dafdb0ea319006f39cc419af373f4d 0	next
    100644 ba6c16dacd23028f04cfb273ec82395889f3c5f9 0	old.txt
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
objects:
  blob:
    0569dde7e9c8747b99126ab9d661a94952e71273: |
      // Brest
    1aa0995ba68d8ddede838f43f36674bbd591843c: |
      Tides and ports
    3c3629e647f5ddf82548912e337bea9826b434af: |
      node_modules
    43e403710e3871a407bd57e4b31091e418398792: |
      const fs = require("node:fs");
      if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
        console.error("src/tide.js:1:1 - error: the tide is not high");
        process.exit(1);
      }
    613cb8addf16332439f74675cd19592329563adf: |
      Add a tide table.
    63945c6f8c91d6daee884e17897c20f3a65c26da: |-
      {
        "commands": [
          {
            "name": "build",
            "command": "sh next build"
          }
        ]
      }
    9a039b6da47bf5c9e9260f143c15b11eb978ca50: |-
      {
        "name": "app",
        "private": true,
        "scripts": {
          "build": "node build.cjs"
        }
      }
    ba6c16dacd23028f04cfb273ec82395889f3c5f9: |
      Unused
    bb3134fcfb01051cf65d040c7861a82d300a1851: |
      schemaVersion: 2
      name: tides
      generator:
        command: sh
        args:
          - -c
          - exec node "$RIG/agent.mjs" "$OUTSIDE"
      baseline:
        commands:
          - name: install
            command: mkdir -p node_modules/next && echo '{"version":"15.5.0"}' >
              node_modules/next/package.json
          - name: lint
            command: test "$HANG" != lint || { echo $$ > "$OUTSIDE/hanging"; exec sleep 600; }
          - name: build
            command: sh next build
      requiredFiles:
        - src/tide.js
    bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc: |
      Tides
    f83e129a91dafdb0ea319006f39cc419af373f4d: |
      test "$HANG" != build || exec sleep 600
      node build.cjs
  tree:
    272cc235212e1ea31f0699471346b2ecc5609984: |
      100644 blob 63945c6f8c91d6daee884e17897c20f3a65c26da	yarn.json
    443e7602ede5bec95f084f0296752da435c6043b: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree ff05a062bd5ce63c7bffd3466b14d75dc0b23e43	.harness
      100644 blob bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc	README.md
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob f83e129a91dafdb0ea319006f39cc419af373f4d	next
      100644 blob ba6c16dacd23028f04cfb273ec82395889f3c5f9	old.txt
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
    985672ad101bf2f7191f1c0e6c8dd53f0aaab58d: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree ff05a062bd5ce63c7bffd3466b14d75dc0b23e43	.harness
      100644 blob 1aa0995ba68d8ddede838f43f36674bbd591843c	README.md
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob f83e129a91dafdb0ea319006f39cc419af373f4d	next
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
      040000 tree aa48d9eec67feb388922f31e818267ce889129ce	src
    aa48d9eec67feb388922f31e818267ce889129ce: |
      100644 blob 0569dde7e9c8747b99126ab9d661a94952e71273	ports.js
    ff05a062bd5ce63c7bffd3466b14d75dc0b23e43: |
      100644 blob 613cb8addf16332439f74675cd19592329563adf	prd.md
      100644 blob bb3134fcfb01051cf65d040c7861a82d300a1851	spec.yaml
      040000 tree 272cc235212e1ea31f0699471346b2ecc5609984	validators
  commit:
    1a5788424fd36e0a52d3e2d15de1751802efabd1: |
      tree 443e7602ede5bec95f084f0296752da435c6043b
      author Tester <tester@example.com> 1799070491 +0000
      committer Tester <tester@example.com> 1799070491 +0000

      Start
