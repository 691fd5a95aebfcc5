# SIGKILL during GENERATE. The agent had committed src/committed.js, left src/uncommitted.js, emptied
# .harness/validators/yarn.json and deleted the user's .env.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-7a27c8
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/lock/10777-58467c50-3129-456b-b239-7f6fbaa8bd34.json: |
    {"pid":10777,"identity":"00000000-0000-0000-0000-000000000000@104779","startedAt":"2027-01-04T13:48:08.584Z","runId":"2027-01-04T13-48-08-674Z-tides","branch":"harness/run-tides-7a27c8"}
  .git/hedera-harness/root/hidden/.env: |
    NETWORK=testnet
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{},"modified":{},"before":{".env":"16:1799070488165"}}
  .git/hedera-harness/root/installs/b5bea41b6c623f7c.json: |
    "9626513cce5adcb40059307ee97993c8d957d07c26b872387dd1d01abd261910"
  .git/hedera-harness/root/processes/HARNESS_TAG_8E2B18265DD27EE2: |
    10777 00000000-0000-0000-0000-000000000000@104779
    10809 undefined
    10829 00000000-0000-0000-0000-000000000000@104862
  .git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/frozen-checks.json: |
    {"roots":["<outside>/project/.harness","<outside>/project/.harness/spec.yaml","<outside>/project/.harness/prd.md","<outside>/project/.harness/validators/yarn.json"],"except":["<outside>/project/.harness/runs","<outside>/project/.harness/runtime","<outside>/project/.harness/cache","<outside>/project/.harness/skills","<outside>/project/.skill-cache"],"entries":{"<outside>/project/.harness":{"kind":"folder"},"<outside>/project/.harness/prd.md":{"kind":"file","base64":"QWRkIGEgdGlkZSB0YWJsZS4K","mode":420},"<outside>/project/.harness/spec.yaml":{"kind":"file","base64":"c2NoZW1hVmVyc2lvbjogMgpuYW1lOiB0aWRlcwpnZW5lcmF0b3I6CiAgY29tbWFuZDogc2gKICBhcmdzOgogICAgLSAtYwogICAgLSBleGVjIG5vZGUgIiRSSUcvYWdlbnQubWpzIiAiJE9VVFNJREUiCmJhc2VsaW5lOgogIGNvbW1hbmRzOgogICAgLSBuYW1lOiBpbnN0YWxsCiAgICAgIGNvbW1hbmQ6ICJ0cnVlIgpyZXF1aXJlZEZpbGVzOgogIC0gc3JjL3RpZGUuanMK","mode":420},"<outside>/project/.harness/validators":{"kind":"folder"},"<outside>/project/.harness/validators/yarn.json":{"kind":"file","base64":"ewogICJjb21tYW5kcyI6IFsKICAgIHsKICAgICAgIm5hbWUiOiAiYnVpbGQiLAogICAgICAiY29tbWFuZCI6ICJub2RlIGJ1aWxkLmNqcyIKICAgIH0KICBdCn0=","mode":420}}}
  .git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/git-settings.json: |
    {"roots":["<outside>/project/.git/config","<outside>/project/.git/hooks","<outside>/project/.git/info/attributes","<outside>/project/.git/info/sparse-checkout","<outside>/project/.git/config.worktree"],"except":[],"entries":{"<outside>/project/.git/config":{"kind":"file","base64":"W2NvcmVdCglyZXBvc2l0b3J5Zm9ybWF0dmVyc2lvbiA9IDAKCWZpbGVtb2RlID0gdHJ1ZQoJYmFyZSA9IGZhbHNlCglsb2dhbGxyZWZ1cGRhdGVzID0gdHJ1ZQo=","mode":420}}}
  .git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/governance/a69d4f01db69/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/governance/a69d4f01db69/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/governance/a69d4f01db69/turn: 3e39fe85
  .git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T13:48:08.767Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-48-08-674Z-tides","agent":"custom","steps":[{"id":".harness/prd.md","title":"prd"}],"runId":"2027-01-04T13-48-08-674Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-7a27c8","baseBranch":"main","baseSha":"9580130f2181950414e35b181ca834bfe6440992"},"resume":"hedera-harness run --continue harness/run-tides-7a27c8"}
    {"v":1,"at":"2027-01-04T13:48:08.783Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T13:48:08.850Z","type":"command.finished","phase":"baseline","name":"install","command":"true","exitCode":0,"timedOut":false,"durationMs":29,"output":"","log":"<outside>/project/.harness/runs/2027-01-04T13-48-08-674Z-tides/logs/baseline-install.log"}
    {"v":1,"at":"2027-01-04T13:48:08.877Z","type":"baseline.finished","passed":true,"durationMs":94}
    {"v":1,"at":"2027-01-04T13:48:08.896Z","type":"step.started","step":".harness/prd.md","index":0,"title":"prd"}
    {"v":1,"at":"2027-01-04T13:48:08.896Z","type":"attempt.started","step":".harness/prd.md","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T13:48:08.897Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T13:48:09.020Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T13-48-08-674Z-tides/logs/generator-attempt-1.log"}
  .git/hedera-harness/root/runs/2027-01-04T13-48-08-674Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T13-48-08-674Z-tides","branch":"harness/run-tides-7a27c8","baseBranch":"main","baseSha":"9580130f2181950414e35b181ca834bfe6440992","baselinePassed":true,"active":true,"leftover":[],"unfinished":{"stepStart":"9580130f2181950414e35b181ca834bfe6440992","number":1,"kind":"first","step":".harness/prd.md","briefHash":"f5879dd66d8ba4a4","anchor":"9580130f2181950414e35b181ca834bfe6440992","startedFrom":"e2f8e48da6e3de299bfdcec87bb4aef409688e935f6b518b90e1d5ba4be25488"}}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 9580130f2181950414e35b181ca834bfe6440992 Tester <tester@example.com> 1799070488 +0000	commit (initial): Start
    9580130f2181950414e35b181ca834bfe6440992 9580130f2181950414e35b181ca834bfe6440992 Tester <tester@example.com> 1799070488 +0000	checkout: moving from main to harness/run-tides-7a27c8
    9580130f2181950414e35b181ca834bfe6440992 d5d55fba3539daa5c178af2d73cd70b7393117b0 hedera-harness agent <agent@hedera-harness.invalid> 1799070489 +0000	commit: A commit by the agent
  .git/logs/refs/heads/harness/run-tides-7a27c8: |
    0000000000000000000000000000000000000000 9580130f2181950414e35b181ca834bfe6440992 Tester <tester@example.com> 1799070488 +0000	branch: Created from HEAD
    9580130f2181950414e35b181ca834bfe6440992 d5d55fba3539daa5c178af2d73cd70b7393117b0 hedera-harness agent <agent@hedera-harness.invalid> 1799070489 +0000	commit: A commit by the agent
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 9580130f2181950414e35b181ca834bfe6440992 Tester <tester@example.com> 1799070488 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-7a27c8: |
    d5d55fba3539daa5c178af2d73cd70b7393117b0
  .git/refs/heads/main: |
    9580130f2181950414e35b181ca834bfe6440992
  .gitignore: |
    .env
  .harness/prd.md: |
    Add a tide table.
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T13-48-08-674Z-tides/logs/baseline-install.log: ""
  .harness/runs/2027-01-04T13-48-08-674Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T13-48-08-674Z-tides/prompts/generator-attempt-1.txt: |-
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
  .harness/runs/2027-01-04T13-48-08-674Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T13-48-08-674Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-48-08-674Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-7a27c8",
      "baseBranch": "main",
      "baseSha": "9580130f2181950414e35b181ca834bfe6440992",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T13:48:08.767Z",
      "updatedAt": "2027-01-04T13:48:09.020Z",
      "cycle": 0,
      "lastAttempt": 0,
      "lastCheckpointSha": "9580130f2181950414e35b181ca834bfe6440992",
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
            "durationMs": 29,
            "timedOut": false
          }
        ]
      }
    }
  .harness/runs/2027-01-04T13-48-08-674Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T13:48:09.291Z",
      "phase": "generator_running",
      "stage": "GENERATE",
      "attempt": 1,
      "elapsedSeconds": 0,
      "toolCallsStarted": 0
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
  .harness/validators/yarn.json: |
    { "commands": [] }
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
  src/committed.js: |
    // committed
  src/uncommitted.js: |
    // uncommitted
modifiedAt:
  .git/hedera-harness/root/hidden/.env: 1799070488165
indexes:
  .git/hedera-harness/root/index: |
    100644 4c49bd78f1d08f2bc09fa0bd8191ed38b7dce5e3 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a 0	.harness/validators/yarn.json
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
  .git/index: |
    100644 4c49bd78f1d08f2bc09fa0bd8191ed38b7dce5e3 0	.gitignore
    100644 613cb8addf16332439f74675cd19592329563adf 0	.harness/prd.md
    100644 12b5607d7a8a44e532c3f41d9f9b738f8b13f366 0	.harness/spec.yaml
    100644 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a 0	.harness/validators/yarn.json
    100644 43e403710e3871a407bd57e4b31091e418398792 0	build.cjs
    100644 9a039b6da47bf5c9e9260f143c15b11eb978ca50 0	package.json
    100644 a9995493e9ae30d4004b25664dfe5e2b9cfc2224 0	src/committed.js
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
    43e403710e3871a407bd57e4b31091e418398792: |
      const fs = require("node:fs");
      if (fs.existsSync("src/tide.js") && !fs.readFileSync("src/tide.js", "utf8").includes("high")) {
        console.error("src/tide.js:1:1 - error: the tide is not high");
        process.exit(1);
      }
    4c49bd78f1d08f2bc09fa0bd8191ed38b7dce5e3: |
      .env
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
    a9995493e9ae30d4004b25664dfe5e2b9cfc2224: |
      // committed
  tree:
    5d5cc8d87ed5780e225d33421517a97027de0206: |
      100644 blob 4c49bd78f1d08f2bc09fa0bd8191ed38b7dce5e3	.gitignore
      040000 tree f4032c1962b6136c384a1e8c56b8f5b29dda1bfb	.harness
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
      040000 tree 679e20e38e92bc30e945a78c2a8da052f9b8ff77	src
    679e20e38e92bc30e945a78c2a8da052f9b8ff77: |
      100644 blob a9995493e9ae30d4004b25664dfe5e2b9cfc2224	committed.js
    8088a9f90b72e9ac75c63fc38b517ef29f0f9423: |
      100644 blob 06f39df36fdda9d964a6a0b956fdf0da5a0fbb0a	yarn.json
    f116950c299fc583a002bb923e1d9e9964f54826: |
      100644 blob 4c49bd78f1d08f2bc09fa0bd8191ed38b7dce5e3	.gitignore
      040000 tree f4032c1962b6136c384a1e8c56b8f5b29dda1bfb	.harness
      100644 blob 43e403710e3871a407bd57e4b31091e418398792	build.cjs
      100644 blob 9a039b6da47bf5c9e9260f143c15b11eb978ca50	package.json
    f4032c1962b6136c384a1e8c56b8f5b29dda1bfb: |
      100644 blob 613cb8addf16332439f74675cd19592329563adf	prd.md
      100644 blob 12b5607d7a8a44e532c3f41d9f9b738f8b13f366	spec.yaml
      040000 tree 8088a9f90b72e9ac75c63fc38b517ef29f0f9423	validators
  commit:
    9580130f2181950414e35b181ca834bfe6440992: |
      tree f116950c299fc583a002bb923e1d9e9964f54826
      author Tester <tester@example.com> 1799070488 +0000
      committer Tester <tester@example.com> 1799070488 +0000

      Start
    d5d55fba3539daa5c178af2d73cd70b7393117b0: |
      tree 5d5cc8d87ed5780e225d33421517a97027de0206
      parent 9580130f2181950414e35b181ca834bfe6440992
      author Tester <tester@example.com> 1799070489 +0000
      committer hedera-harness agent <agent@hedera-harness.invalid> 1799070489 +0000

      A commit by the agent
