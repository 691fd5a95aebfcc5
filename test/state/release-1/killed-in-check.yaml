# SIGKILL during the build of finished work, while the ignored notes.tmp was hidden from the checks.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-59e97a
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/lock/10866-cf9e39d1-c2b4-4460-8fcd-ca89012470a0.json: |
    {"pid":10866,"identity":"00000000-0000-0000-0000-000000000000@104940","startedAt":"2027-01-04T13:48:10.192Z","runId":"2027-01-04T13-48-10-275Z-tides","branch":"harness/run-tides-59e97a"}
  .git/hedera-harness/root/hidden/notes.tmp: |
    Ask about Brest
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{"notes.tmp":"16:1799070490650"},"modified":{}}
  .git/hedera-harness/root/installs/b5bea41b6c623f7c.json: |
    "dee84be188f60016b49cdba1fe296ceccd77e261366029710fd2f3c9f4a20ec5"
  .git/hedera-harness/root/processes/HARNESS_TAG_34D964F0BDFBF91B: |
    10866 00000000-0000-0000-0000-000000000000@104940
    10898 undefined
    10915 00000000-0000-0000-0000-000000000000@105019
    10939 00000000-0000-0000-0000-000000000000@105042
  .git/hedera-harness/root/runs/2027-01-04T13-48-10-275Z-tides/frozen-checks.json: |
    {"roots":["<outside>/project/.harness","<outside>/project/.harness/spec.yaml","<outside>/project/.harness/prd.md","<outside>/project/.harness/validators/yarn.json"],"except":["<outside>/project/.harness/runs","<outside>/project/.harness/runtime","<outside>/project/.harness/cache","<outside>/project/.harness/skills","<outside>/project/.skill-cache"],"entries":{"<outside>/project/.harness":{"kind":"folder"},"<outside>/project/.harness/prd.md":{"kind":"file","base64":"QWRkIGEgdGlkZSB0YWJsZS4K","mode":420},"<outside>/project/.harness/spec.yaml":{"kind":"file","base64":"c2NoZW1hVmVyc2lvbjogMgpuYW1lOiB0aWRlcwpnZW5lcmF0b3I6CiAgY29tbWFuZDogc2gKICBhcmdzOgogICAgLSAtYwogICAgLSBleGVjIG5vZGUgIiRSSUcvYWdlbnQubWpzIiAiJE9VVFNJREUiCmJhc2VsaW5lOgogIGNvbW1hbmRzOgogICAgLSBuYW1lOiBpbnN0YWxsCiAgICAgIGNvbW1hbmQ6ICJ0cnVlIgpyZXF1aXJlZEZpbGVzOgogIC0gc3JjL3RpZGUuanMK","mode":420},"<outside>/project/.harness/validators":{"kind":"folder"},"<outside>/project/.harness/validators/yarn.json":{"kind":"file","base64":"ewogICJjb21tYW5kcyI6IFsKICAgIHsKICAgICAgIm5hbWUiOiAiYnVpbGQiLAogICAgICAiY29tbWFuZCI6ICJ0ZXN0IFwiJEhBTkdcIiAhPSBidWlsZCB8fCB7IGVjaG8gJCQgPiBcIiRPVVRTSURFL2hhbmdpbmdcIjsgZXhlYyBzbGVlcCA2MDA7IH07IG5vZGUgYnVpbGQuY2pzIgogICAgfQogIF0KfQ==","mode":420}}}
  .git/hedera-harness/root/runs/2027-01-04T13-48-10-275Z-tides/governance/a69d4f01db69/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-48-10-275Z-tides/governance/a69d4f01db69/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-10-275Z-tides/governance/a69d4f01db69/turn: 68306fb1
  .git/hedera-harness/root/runs/2027-01-04T13-48-10-275Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T13:48:10.370Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-48-10-275Z-tides","agent":"custom","steps":[{"id":".harness/prd.md","title":"prd"}],"runId":"2027-01-04T13-48-10-275Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-59e97a","baseBranch":"main","baseSha":"d02a3129329c6c23a2823e3d9129de12a354a39e"},"resume":"hedera-harness run --continue harness/run-tides-59e97a"}
    {"v":1,"at":"2027-01-04T13:48:10.385Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T13:48:10.446Z","type":"command.finished","phase":"baseline","name":"install","command":"true","exitCode":0,"timedOut":false,"durationMs":28,"output":"","log":"<outside>/project/.harness/runs/2027-01-04T13-48-10-275Z-tides/logs/baseline-install.log"}
    {"v":1,"at":"2027-01-04T13:48:10.477Z","type":"baseline.finished","passed":true,"durationMs":92}
    {"v":1,"at":"2027-01-04T13:48:10.489Z","type":"step.started","step":".harness/prd.md","index":0,"title":"prd"}
    {"v":1,"at":"2027-01-04T13:48:10.490Z","type":"attempt.started","step":".harness/prd.md","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T13:48:10.490Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T13:48:10.591Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T13-48-10-275Z-tides/logs/generator-attempt-1.log"}
    {"v":1,"at":"2027-01-04T13:48:10.669Z","type":"agent.finished","role":"generator","usage":{},"total":{},"durationMs":78}
    {"v":1,"at":"2027-01-04T13:48:10.762Z","type":"stage.finished","stage":"generate","result":"pass","durationMs":272}
    {"v":1,"at":"2027-01-04T13:48:10.783Z","type":"notice","kind":"review","message":"The agent wrote files that git ignores, so no commit holds them: notes.tmp."}
    {"v":1,"at":"2027-01-04T13:48:10.789Z","type":"stage.started","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:48:10.790Z","type":"check.started","check":"submodules","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:48:10.791Z","type":"check.finished","check":"submodules","stage":"assert","result":"pass","findings":[],"durationMs":1}
    {"v":1,"at":"2027-01-04T13:48:10.791Z","type":"check.started","check":"static","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:48:10.792Z","type":"check.finished","check":"static","stage":"assert","result":"pass","findings":[],"durationMs":1}
    {"v":1,"at":"2027-01-04T13:48:10.792Z","type":"check.started","check":"secrets","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:48:10.796Z","type":"check.finished","check":"secrets","stage":"assert","result":"pass","findings":[],"durationMs":4}
    {"v":1,"at":"2027-01-04T13:48:10.796Z","type":"check.started","check":"integrity","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:48:10.817Z","type":"check.finished","check":"integrity","stage":"assert","result":"pass","findings":[],"durationMs":21}
    {"v":1,"at":"2027-01-04T13:48:10.817Z","type":"check.started","check":"command:install","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:48:10.827Z","type":"check.finished","check":"command:install","stage":"assert","result":"skipped","reason":"the dependencies have not changed","findings":[],"durationMs":10}
    {"v":1,"at":"2027-01-04T13:48:10.827Z","type":"check.started","check":"command:build","stage":"assert"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-10-275Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T13-48-10-275Z-tides","branch":"harness/run-tides-59e97a","baseBranch":"main","baseSha":"d02a3129329c6c23a2823e3d9129de12a354a39e","baselinePassed":true,"active":true,"leftover":[],"unfinished":{"stepStart":"d02a3129329c6c23a2823e3d9129de12a354a39e","number":1,"kind":"first","step":".harness/prd.md","briefHash":"f5879dd66d8ba4a4","anchor":"d02a3129329c6c23a2823e3d9129de12a354a39e","startedFrom":"8f8c889a098399c5ed1dee7cfc40a737d9f618298eb8195041cd21399d407d0a","generated":[]}}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 d02a3129329c6c23a2823e3d9129de12a354a39e Tester <tester@example.com> 1799070489 +0000	commit (initial): Start
    d02a3129329c6c23a2823e3d9129de12a354a39e d02a3129329c6c23a2823e3d9129de12a354a39e Tester <tester@example.com> 1799070490 +0000	checkout: moving from main to harness/run-tides-59e97a
  .git/logs/refs/heads/harness/run-tides-59e97a: |
    0000000000000000000000000000000000000000 d02a3129329c6c23a2823e3d9129de12a354a39e Tester <tester@example.com> 1799070490 +0000	branch: Created from HEAD
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 d02a3129329c6c23a2823e3d9129de12a354a39e Tester <tester@example.com> 1799070489 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-59e97a: |
    d02a3129329c6c23a2823e3d9129de12a354a39e
  .git/refs/heads/main: |
    d02a3129329c6c23a2823e3d9129de12a354a39e
  .gitignore: |
    *.tmp
  .harness/prd.md: |
    Add a tide table.
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T13-48-10-275Z-tides/logs/assert-build-attempt-1.log: ""
  .harness/runs/2027-01-04T13-48-10-275Z-tides/logs/baseline-install.log: ""
  .harness/runs/2027-01-04T13-48-10-275Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T13-48-10-275Z-tides/prompts/generator-attempt-1.txt: |-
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
    - `test "$HANG" != build || { echo $$ > "$OUTSIDE/hanging"; exec sleep 600; }; node build.cjs` succeeds.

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
  .harness/runs/2027-01-04T13-48-10-275Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T13-48-10-275Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-48-10-275Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-59e97a",
      "baseBranch": "main",
      "baseSha": "d02a3129329c6c23a2823e3d9129de12a354a39e",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T13:48:10.370Z",
      "updatedAt": "2027-01-04T13:48:10.827Z",
      "cycle": 0,
      "lastAttempt": 0,
      "lastCheckpointSha": "d02a3129329c6c23a2823e3d9129de12a354a39e",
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
            "durationMs": 28,
            "timedOut": false
          }
        ]
      }
    }
  .harness/runs/2027-01-04T13-48-10-275Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T13:48:10.887Z",
      "phase": "validating",
      "stage": "ASSERT",
      "attempt": 1,
      "elapsedSeconds": 0,
      "lastActivity": "command:build"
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
          "command": "test \"$HANG\" != build || { echo $$ > \"$OUTSIDE/hanging\"; exec sleep 600; }; node build.cjs"
        }
      ]
    }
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
    // high
modifiedAt:
  .git/hedera-harness/root/hidden/notes.tmp: 1799070490650
indexes:
  .git/hedera-harness/root/index: |
    100644 1944fd61e7c53bcc19e6f3eb94cc800508944a25 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 4bcbec9e8eae7bc7a980820f7c4682039a4ad82a 0	.harness/validators/yarn.json
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
    100644 3f3b0f1e8cdf9a0b4ada9fdd1a425f47466a28e8 0	src/tide.js
  .git/index: |
    100644 1944fd61e7c53bcc19e6f3eb94cc800508944a25 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 4bcbec9e8eae7bc7a980820f7c4682039a4ad82a 0	.harness/validators/yarn.json
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
objects:
  blob:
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
    1944fd61e7c53bcc19e6f3eb94cc800508944a25: |
      *.tmp
    3f3b0f1e8cdf9a0b4ada9fdd1a425f47466a28e8: |
      // high
    43e403710e3871a407bd57e4b31091e418398792: |
      const fs = require("node:fs");
      if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
        console.error("src/tide.js:1:1 - error: the tide is not high");
        process.exit(1);
      }
    4bcbec9e8eae7bc7a980820f7c4682039a4ad82a: |-
      {
        "commands": [
          {
            "name": "build",
            "command": "test \"$HANG\" != build || { echo $$ > \"$OUTSIDE/hanging\"; exec sleep 600; }; node build.cjs"
          }
        ]
      }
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
  tree:
    9d5997420b22597fcd367a681aa6acd9603e2e36: |
      100644 blob 613cb8addf16332439f74675cd19592329563adf	prd.md
      100644 blob 12b5607d7a8a44e532c3f41d9f9b738f8b13f366	spec.yaml
      040000 tree d26f5d23834f608d6ecc8ba58305ee29e352f3f8	validators
    a53d15766957476128ff5bb208ce491e8a49f0ef: |
      100644 blob 1944fd61e7c53bcc19e6f3eb94cc800508944a25	.gitignore
      040000 tree 9d5997420b22597fcd367a681aa6acd9603e2e36	.harness
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
      040000 tree d59be0d767baaa3178d9e0a0fafbaefb448acd1a	src
    ae20a0423378613ee3fd34c42ef8806c7daed14a: |
      100644 blob 1944fd61e7c53bcc19e6f3eb94cc800508944a25	.gitignore
      040000 tree 9d5997420b22597fcd367a681aa6acd9603e2e36	.harness
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
    d26f5d23834f608d6ecc8ba58305ee29e352f3f8: |
      100644 blob 4bcbec9e8eae7bc7a980820f7c4682039a4ad82a	yarn.json
    d59be0d767baaa3178d9e0a0fafbaefb448acd1a: |
      100644 blob 3f3b0f1e8cdf9a0b4ada9fdd1a425f47466a28e8	tide.js
  commit:
    d02a3129329c6c23a2823e3d9129de12a354a39e: |
      tree ae20a0423378613ee3fd34c42ef8806c7daed14a
      author Tester <tester@example.com> 1799070489 +0000
      committer Tester <tester@example.com> 1799070489 +0000

      Start
