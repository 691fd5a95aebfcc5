# Ctrl-C during GENERATE, with a new src/tide.js and an edited README.md left uncommitted.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-6ad84d
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{},"modified":{}}
  .git/hedera-harness/root/installs/b5bea41b6c623f7c.json: |
    "2b434bdf00db74b2fc6137954eacde0872830036447367e50833fd8cdecb5985"
  .git/hedera-harness/root/runs/2027-01-04T13-48-22-892Z-tides/governance/a69d4f01db69/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-48-22-892Z-tides/governance/a69d4f01db69/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-22-892Z-tides/governance/a69d4f01db69/turn: a4daa638
  .git/hedera-harness/root/runs/2027-01-04T13-48-22-892Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T13:48:22.977Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-48-22-892Z-tides","agent":"custom","steps":[{"id":".harness/prd.md","title":"prd"}],"runId":"2027-01-04T13-48-22-892Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-6ad84d","baseBranch":"main","baseSha":"7d391de575500ccb1942d5669c14ff2ab3c976f3"},"resume":"hedera-harness run --continue harness/run-tides-6ad84d"}
    {"v":1,"at":"2027-01-04T13:48:22.993Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T13:48:23.124Z","type":"command.finished","phase":"baseline","name":"install","command":"true","exitCode":0,"timedOut":false,"durationMs":95,"output":"","log":"<outside>/project/.harness/runs/2027-01-04T13-48-22-892Z-tides/logs/baseline-install.log"}
    {"v":1,"at":"2027-01-04T13:48:23.217Z","type":"baseline.finished","passed":true,"durationMs":224}
    {"v":1,"at":"2027-01-04T13:48:23.251Z","type":"step.started","step":".harness/prd.md","index":0,"title":"prd"}
    {"v":1,"at":"2027-01-04T13:48:23.252Z","type":"attempt.started","step":".harness/prd.md","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T13:48:23.253Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T13:48:23.538Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T13-48-22-892Z-tides/logs/generator-attempt-1.log"}
    {"v":1,"at":"2027-01-04T13:48:24.354Z","type":"agent.finished","role":"generator","usage":{},"total":{},"durationMs":815}
    {"v":1,"at":"2027-01-04T13:48:24.531Z","type":"stage.finished","stage":"generate","result":"fault","durationMs":1278}
    {"v":1,"at":"2027-01-04T13:48:24.639Z","type":"run.finished","result":"interrupted","open":[],"next":["hedera-harness run"],"durationMs":1702}
  .git/hedera-harness/root/runs/2027-01-04T13-48-22-892Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T13-48-22-892Z-tides","branch":"harness/run-tides-6ad84d","baseBranch":"main","baseSha":"7d391de575500ccb1942d5669c14ff2ab3c976f3","baselinePassed":true,"active":false,"leftover":["README.md","src/tide.js"],"unfinished":{"stepStart":"7d391de575500ccb1942d5669c14ff2ab3c976f3","number":1,"kind":"first","step":".harness/prd.md","briefHash":"f5879dd66d8ba4a4","anchor":"7d391de575500ccb1942d5669c14ff2ab3c976f3","startedFrom":"4662545aaf6b77a72ab43856b3a0827ffc7035f9803af474e7f1a24d8a507ebf"}}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 7d391de575500ccb1942d5669c14ff2ab3c976f3 Tester <tester@example.com> 1799070502 +0000	commit (initial): Start
    7d391de575500ccb1942d5669c14ff2ab3c976f3 7d391de575500ccb1942d5669c14ff2ab3c976f3 Tester <tester@example.com> 1799070502 +0000	checkout: moving from main to harness/run-tides-6ad84d
  .git/logs/refs/heads/harness/run-tides-6ad84d: |
    0000000000000000000000000000000000000000 7d391de575500ccb1942d5669c14ff2ab3c976f3 Tester <tester@example.com> 1799070502 +0000	branch: Created from HEAD
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 7d391de575500ccb1942d5669c14ff2ab3c976f3 Tester <tester@example.com> 1799070502 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-6ad84d: |
    7d391de575500ccb1942d5669c14ff2ab3c976f3
  .git/refs/heads/main: |
    7d391de575500ccb1942d5669c14ff2ab3c976f3
  .gitignore: |
    node_modules
  .harness/prd.md: |
    Add a tide table.
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T13-48-22-892Z-tides/layout.json: |
    {
      "schemaVersion": 1,
      "mode": "in-place-run",
      "workspacePath": "<outside>/project"
    }
  .harness/runs/2027-01-04T13-48-22-892Z-tides/logs/baseline-install.log: ""
  .harness/runs/2027-01-04T13-48-22-892Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T13-48-22-892Z-tides/prompts/generator-attempt-1.txt: |-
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

    - `true` succeeds.
    - `node build.cjs` succeeds.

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
  .harness/runs/2027-01-04T13-48-22-892Z-tides/reports/report.json: |
    {
      "specName": "tides",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-48-22-892Z-tides",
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
      "startedAt": "2027-01-04T13:48:22.977Z",
      "finishedAt": "2027-01-04T13:48:24.639Z",
      "durationMs": 1702,
      "validation": {
        "passed": false,
        "findings": [],
        "commandResults": []
      }
    }
  .harness/runs/2027-01-04T13-48-22-892Z-tides/reports/summary.md: |
    ## ⏹️ Run INTERRUPTED: tides

    `harness/run-tides-6ad84d` from `main` · 0 attempts · 1.7s · cost unknown
  .harness/runs/2027-01-04T13-48-22-892Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T13-48-22-892Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-48-22-892Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-6ad84d",
      "baseBranch": "main",
      "baseSha": "7d391de575500ccb1942d5669c14ff2ab3c976f3",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T13:48:22.977Z",
      "updatedAt": "2027-01-04T13:48:24.639Z",
      "cycle": 0,
      "lastAttempt": 0,
      "lastCheckpointSha": "7d391de575500ccb1942d5669c14ff2ab3c976f3",
      "gateStatus": "pending",
      "openFindingIds": [],
      "sliceIndex": 0,
      "baselineResult": {
        "passed": true,
        "commands": [
          {
            "name": "install",
            "command": "true",
            "exitCode": 0,
            "durationMs": 95,
            "timedOut": false
          }
        ]
      }
    }
  .harness/runs/2027-01-04T13-48-22-892Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T13:48:24.649Z",
      "phase": "finished",
      "passed": false,
      "result": "interrupted",
      "attempts": 0,
      "reportPath": "<outside>/project/.harness/runs/2027-01-04T13-48-22-892Z-tides/reports/report.json"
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
          command: "true"
    requiredFiles:
      - src/tide.js
  .harness/validators/yarn.json: |-
    {
      "commands": [
        {
          "name": "build",
          "command": "node build.cjs"
        }
      ]
    }
  README.md: |
    Tides
    first half
  build.cjs: |
    const fs = require("node:fs");
    if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
      console.error("src/tide.js:1:1 - error: the tide is not high");
      process.exit(1);
    }
  package.json: |-
    {
      "name": "app",
      "private": true,
      "scripts": {
        "build": "node build.cjs"
      }
    }
  src/tide.js: |
    // first half
indexes:
  .git/hedera-harness/root/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a 0	.harness/validators/yarn.json
    100644 bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc 0	README.md
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
  .git/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a 0	.harness/validators/yarn.json
    100644 bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc 0	README.md
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
objects:
  blob:
    06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a: |-
      {
        "commands": [
          {
            "name": "build",
            "command": "node build.cjs"
          }
        ]
      }
    12b5607d7a8a44e532c3f41d9f9b738f8b13f366: |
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
            command: "true"
      requiredFiles:
        - src/tide.js
    3c3629e647f5ddf82548912e337bea9826b434af: |
      node_modules
    43e403710e3871a407bd57e4b31091e418398792: |
      const fs = require("node:fs");
      if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
        console.error("src/tide.js:1:1 - error: the tide is not high");
        process.exit(1);
      }
    5d9958b9b3308bde2d0ae36ebbc88ed6e854f1f0: |
      Tides
      first half
    613cb8addf16332439f74675cd19592329563adf: |
      Add a tide table.
    9a039b6da47bf5c9e9260f143c15b11eb978ca50: |-
      {
        "name": "app",
        "private": true,
        "scripts": {
          "build": "node build.cjs"
        }
      }
    bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc: |
      Tides
    e0a30930dbe059520b0662dd25659f74f41963cd: |
      // first half
  tree:
    16a72bc7d3732d1cbc57a9d9520dfdb1a647201d: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree f4032c1962b6136c384a1e8c56b8f5b29dda1bfb	.harness
      100644 blob bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc	README.md
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
    428e71632db03d2a29271438fd52e2c50b22296c: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree f4032c1962b6136c384a1e8c56b8f5b29dda1bfb	.harness
      100644 blob 5d9958b9b3308bde2d0ae36ebbc88ed6e854f1f0	README.md
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
      040000 tree 6eb2e4d7789afe1e002c370ca13e0d2d17efe8d4	src
    6eb2e4d7789afe1e002c370ca13e0d2d17efe8d4: |
      100644 blob e0a30930dbe059520b0662dd25659f74f41963cd	tide.js
    8088a9f90b72e9ac75c63fc38b517ef29f0f9423: |
      100644 blob 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a	yarn.json
    f4032c1962b6136c384a1e8c56b8f5b29dda1bfb: |
      100644 blob 613cb8addf16332439f74675cd19592329563adf	prd.md
      100644 blob 12b5607d7a8a44e532c3f41d9f9b738f8b13f366	spec.yaml
      040000 tree 8088a9f90b72e9ac75c63fc38b517ef29f0f9423	validators
  commit:
    7d391de575500ccb1942d5669c14ff2ab3c976f3: |
      tree 16a72bc7d3732d1cbc57a9d9520dfdb1a647201d
      author Tester <tester@example.com> 1799070502 +0000
      committer Tester <tester@example.com> 1799070502 +0000

      Start
