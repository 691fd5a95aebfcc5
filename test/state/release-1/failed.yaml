# Attempt 1 wrote src/ports.js and a src/tide.js that fails the build, and the budget ran out.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-96eb52
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{},"modified":{}}
  .git/hedera-harness/root/installs/b5bea41b6c623f7c.json: |
    "d6460977ac25ad7aae3f2c7deb8c7e9a54697f7be1c7483af362fb61de1eac8b"
  .git/hedera-harness/root/runs/2027-01-04T13-47-54-343Z-tides/governance/a69d4f01db69/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-47-54-343Z-tides/governance/a69d4f01db69/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T13-47-54-343Z-tides/governance/a69d4f01db69/turn: 128a3063
  .git/hedera-harness/root/runs/2027-01-04T13-47-54-343Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T13:47:54.417Z","type":"run.started","maxAttempts":1,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides","agent":"custom","steps":[{"id":".harness/prd.md","title":"prd"}],"runId":"2027-01-04T13-47-54-343Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-96eb52","baseBranch":"main","baseSha":"2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e"},"resume":"hedera-harness run --continue harness/run-tides-96eb52"}
    {"v":1,"at":"2027-01-04T13:47:54.431Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T13:47:54.483Z","type":"command.finished","phase":"baseline","name":"install","command":"true","exitCode":0,"timedOut":false,"durationMs":22,"output":"","log":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/baseline-install.log"}
    {"v":1,"at":"2027-01-04T13:47:54.504Z","type":"baseline.finished","passed":true,"durationMs":73}
    {"v":1,"at":"2027-01-04T13:47:54.513Z","type":"step.started","step":".harness/prd.md","index":0,"title":"prd"}
    {"v":1,"at":"2027-01-04T13:47:54.514Z","type":"attempt.started","step":".harness/prd.md","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T13:47:54.514Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T13:47:54.593Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/generator-attempt-1.log"}
    {"v":1,"at":"2027-01-04T13:47:54.652Z","type":"agent.finished","role":"generator","usage":{},"total":{},"durationMs":59}
    {"v":1,"at":"2027-01-04T13:47:54.719Z","type":"stage.finished","stage":"generate","result":"pass","durationMs":205}
    {"v":1,"at":"2027-01-04T13:47:54.738Z","type":"stage.started","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.739Z","type":"check.started","check":"submodules","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.740Z","type":"check.finished","check":"submodules","stage":"assert","result":"pass","findings":[],"durationMs":1}
    {"v":1,"at":"2027-01-04T13:47:54.741Z","type":"check.started","check":"static","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.741Z","type":"check.finished","check":"static","stage":"assert","result":"pass","findings":[],"durationMs":0}
    {"v":1,"at":"2027-01-04T13:47:54.742Z","type":"check.started","check":"secrets","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.746Z","type":"check.finished","check":"secrets","stage":"assert","result":"pass","findings":[],"durationMs":4}
    {"v":1,"at":"2027-01-04T13:47:54.746Z","type":"check.started","check":"integrity","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.764Z","type":"check.finished","check":"integrity","stage":"assert","result":"pass","findings":[],"durationMs":18}
    {"v":1,"at":"2027-01-04T13:47:54.764Z","type":"check.started","check":"command:install","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.773Z","type":"check.finished","check":"command:install","stage":"assert","result":"skipped","reason":"the dependencies have not changed","findings":[],"durationMs":9}
    {"v":1,"at":"2027-01-04T13:47:54.774Z","type":"check.started","check":"command:build","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:54.831Z","type":"command.finished","phase":"assert","name":"build","command":"node build.cjs","exitCode":1,"timedOut":false,"durationMs":56,"output":"src/tide.js:1:1 - error: the tide is not high","log":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/assert-build-attempt-1.log"}
    {"v":1,"at":"2027-01-04T13:47:54.842Z","type":"check.finished","check":"command:build","stage":"assert","result":"findings","findings":[{"id":"command:build","category":"commands","message":"The command \"build\" (node build.cjs) failed with exit code 1","details":"src/tide.js:1:1 - error: the tide is not high","file":"src/tide.js","line":1,"log":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/assert-build-attempt-1.log"}],"durationMs":68}
    {"v":1,"at":"2027-01-04T13:47:54.853Z","type":"stage.finished","stage":"assert","result":"findings","durationMs":115}
    {"v":1,"at":"2027-01-04T13:47:54.889Z","type":"attempt.finished","step":".harness/prd.md","attempt":1,"passed":false,"open":[{"id":"command:build","category":"commands","message":"The command \"build\" (node build.cjs) failed with exit code 1","details":"src/tide.js:1:1 - error: the tide is not high","file":"src/tide.js","line":1,"log":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/assert-build-attempt-1.log","check":"command:build"}],"fixed":[],"added":["command:build"],"commit":"81567b57c606b4169d05cc0fea1f2de5a5cb8829","parent":"2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e","durationMs":375}
    {"v":1,"at":"2027-01-04T13:47:54.890Z","type":"step.finished","step":".harness/prd.md","index":0,"result":"failed"}
    {"v":1,"at":"2027-01-04T13:47:54.918Z","type":"run.finished","result":"failed","reason":"The budget of 1 attempt is spent.","open":[{"id":"command:build","category":"commands","message":"The command \"build\" (node build.cjs) failed with exit code 1","details":"src/tide.js:1:1 - error: the tide is not high","file":"src/tide.js","line":1,"log":"<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/assert-build-attempt-1.log","check":"command:build"}],"commit":"81567b57c606b4169d05cc0fea1f2de5a5cb8829","next":["hedera-harness report --open","hedera-harness run"],"durationMs":537}
  .git/hedera-harness/root/runs/2027-01-04T13-47-54-343Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T13-47-54-343Z-tides","branch":"harness/run-tides-96eb52","baseBranch":"main","baseSha":"2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e","baselinePassed":true,"active":false,"leftover":[],"judged":"fe0d153c8613f6c3e0c09a243caea60a98ae63dfd3872316b15331efd20e745d"}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e Tester <tester@example.com> 1799070473 +0000	commit (initial): Start
    2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e 2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e Tester <tester@example.com> 1799070474 +0000	checkout: moving from main to harness/run-tides-96eb52
    2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e 81567b57c606b4169d05cc0fea1f2de5a5cb8829 Tester <tester@example.com> 1799070474 +0000	hedera-harness
  .git/logs/refs/heads/harness/run-tides-96eb52: |
    0000000000000000000000000000000000000000 2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e Tester <tester@example.com> 1799070474 +0000	branch: Created from HEAD
    2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e 81567b57c606b4169d05cc0fea1f2de5a5cb8829 Tester <tester@example.com> 1799070474 +0000	hedera-harness
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e Tester <tester@example.com> 1799070473 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-96eb52: |
    81567b57c606b4169d05cc0fea1f2de5a5cb8829
  .git/refs/heads/main: |
    2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e
  .gitignore: |
    node_modules
  .harness/prd.md: |
    Add a tide table.
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T13-47-54-343Z-tides/layout.json: |
    {
      "schemaVersion": 1,
      "mode": "in-place-run",
      "workspacePath": "<outside>/project"
    }
  .harness/runs/2027-01-04T13-47-54-343Z-tides/logs/assert-build-attempt-1.log: |
    src/tide.js:1:1 - error: the tide is not high
  .harness/runs/2027-01-04T13-47-54-343Z-tides/logs/baseline-install.log: ""
  .harness/runs/2027-01-04T13-47-54-343Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T13-47-54-343Z-tides/prompts/generator-attempt-1.txt: |-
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
  .harness/runs/2027-01-04T13-47-54-343Z-tides/reports/report.json: |
    {
      "specName": "tides",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides",
      "workspacePath": "<outside>/project",
      "attempts": 1,
      "maxAttempts": 1,
      "cycle": 0,
      "attemptsThisCycle": 1,
      "passed": false,
      "result": "failed",
      "reason": "The budget of 1 attempt is spent.",
      "commit": "81567b57c606b4169d05cc0fea1f2de5a5cb8829",
      "costUsd": null,
      "openFindingIds": [
        "command:build"
      ],
      "fixedFindingIds": [],
      "startedAt": "2027-01-04T13:47:54.417Z",
      "finishedAt": "2027-01-04T13:47:54.918Z",
      "durationMs": 537,
      "validation": {
        "passed": false,
        "findings": [
          {
            "id": "command:build",
            "category": "commands",
            "message": "The command \"build\" (node build.cjs) failed with exit code 1",
            "details": "src/tide.js:1:1 - error: the tide is not high",
            "status": "open",
            "file": "src/tide.js",
            "line": 1
          }
        ],
        "commandResults": [
          {
            "name": "build",
            "command": "node build.cjs",
            "args": [],
            "exitCode": 1,
            "stdout": "src/tide.js:1:1 - error: the tide is not high",
            "stderr": "",
            "durationMs": 56,
            "timedOut": false,
            "log": "<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/logs/assert-build-attempt-1.log"
          }
        ]
      }
    }
  .harness/runs/2027-01-04T13-47-54-343Z-tides/reports/summary.md: |
    ## ❌ Run FAILED: tides

    Commit `81567b5` · `harness/run-tides-96eb52` from `main` · 1 attempt · 537ms · cost unknown

    **Why:** The budget of 1 attempt is spent.

    ### Open findings (1)

    - `command:build` The command "build" (node build.cjs) failed with exit code 1 (src/tide.js:1)

      ```text
      src/tide.js:1:1 - error: the tide is not high
      ```

    ### Attempts

    |  | Attempt | Findings | Commit | Time | Cost |
    | --- | --- | --- | --- | --- | --- |
    | ❌ | 1 (first build) | 1 open, 0 fixed, 1 new | `81567b5` | 375ms | unknown |

    ### Skipped, undone or for review

    - **Skipped:** command:install: the dependencies have not changed
  .harness/runs/2027-01-04T13-47-54-343Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T13-47-54-343Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-96eb52",
      "baseBranch": "main",
      "baseSha": "2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T13:47:54.417Z",
      "updatedAt": "2027-01-04T13:47:54.918Z",
      "cycle": 0,
      "lastAttempt": 1,
      "lastCheckpointSha": "81567b57c606b4169d05cc0fea1f2de5a5cb8829",
      "gateStatus": "failed",
      "openFindingIds": [
        "command:build"
      ],
      "sliceIndex": 0,
      "baselineResult": {
        "passed": true,
        "commands": [
          {
            "name": "install",
            "command": "true",
            "exitCode": 0,
            "durationMs": 22,
            "timedOut": false
          }
        ]
      }
    }
  .harness/runs/2027-01-04T13-47-54-343Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T13:47:54.921Z",
      "phase": "finished",
      "passed": false,
      "result": "failed",
      "attempts": 1,
      "reportPath": "<outside>/project/.harness/runs/2027-01-04T13-47-54-343Z-tides/reports/report.json"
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
  src/ports.js: |
    // Brest
  src/tide.js: |
    // low
indexes:
  .git/hedera-harness/root/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a 0	.harness/validators/yarn.json
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
    100644 0569dde7e9c8747b99126ab9d661a94952e71273 0	src/ports.js
    100644 d247ac1b8724e5b559140d9c365fa800f5086c66 0	src/tide.js
  .git/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a 0	.harness/validators/yarn.json
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
    100644 0569dde7e9c8747b99126ab9d661a94952e71273 0	src/ports.js
    100644 d247ac1b8724e5b559140d9c365fa800f5086c66 0	src/tide.js
objects:
  blob:
    0569dde7e9c8747b99126ab9d661a94952e71273: |
      // Brest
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
    d247ac1b8724e5b559140d9c365fa800f5086c66: |
      // low
  tree:
    64439c077f50727798c2ff18cebd90c1c29b7d4c: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree f4032c1962b6136c384a1e8c56b8f5b29dda1bfb	.harness
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
    8088a9f90b72e9ac75c63fc38b517ef29f0f9423: |
      100644 blob 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a	yarn.json
    a261731bea16a6284989636cedba0a983a340d7c: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree f4032c1962b6136c384a1e8c56b8f5b29dda1bfb	.harness
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
      040000 tree f213b4dbe9a3616f32d21496b34b19214e4ef232	src
    f213b4dbe9a3616f32d21496b34b19214e4ef232: |
      100644 blob 0569dde7e9c8747b99126ab9d661a94952e71273	ports.js
      100644 blob d247ac1b8724e5b559140d9c365fa800f5086c66	tide.js
    f4032c1962b6136c384a1e8c56b8f5b29dda1bfb: |
      100644 blob 613cb8addf16332439f74675cd19592329563adf	prd.md
      100644 blob 12b5607d7a8a44e532c3f41d9f9b738f8b13f366	spec.yaml
      040000 tree 8088a9f90b72e9ac75c63fc38b517ef29f0f9423	validators
  commit:
    2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e: |
      tree 64439c077f50727798c2ff18cebd90c1c29b7d4c
      author Tester <tester@example.com> 1799070473 +0000
      committer Tester <tester@example.com> 1799070473 +0000

      Start
    81567b57c606b4169d05cc0fea1f2de5a5cb8829: |
      tree a261731bea16a6284989636cedba0a983a340d7c
      parent 2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e
      author Tester <tester@example.com> 1799070474 +0000
      committer Tester <tester@example.com> 1799070474 +0000

      harness: run attempt 1 failed

      1 finding(s).
      Finding IDs: command:build

      Harness-Run: harness/run-tides-96eb52
      Harness-Base: 2cac1bc0ce8ebd7a7d00a162c8721a3654bc1e2e main
      Harness-Recipe: .harness/spec.yaml
      Harness-Step: .harness/prd.md
      Harness-Attempt: 1
      Harness-Kind: first
      Harness-Verdict: failed
      Harness-Brief: f5879dd66d8ba4a4
      Harness-Tree: a261731bea16a6284989636cedba0a983a340d7c
