# A plan whose first task wrote draft.md, paused at the review before its last task.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-c91a3b
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/root/gates/9b8ee78ef95b73ef1750ff33730808c72ebb4cb8a825f045e1f33bd429ae2507.json: |
    {"gate":{"id":"15-05/read-the-draft","type":"human-verify","title":"Read the draft","lines":["Done: Draft (ba83a46, unverified): draft.md","Awaiting: Approval or revisions"],"commit":"ba83a4601d3ccb94fddc982969dfee93420ea147"},"step":".planning/phases/15-reports/15-05-PLAN.md#draft","spec":".harness/spec.yaml","journal":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/journal.jsonl"}
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{},"modified":{}}
  .git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/governance/70b20cc5e755/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/governance/70b20cc5e755/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/governance/70b20cc5e755/turn: 2eefe95d
  .git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T13:47:55.678Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T13-47-55-597Z-tides","agent":"custom","steps":[{"id":".planning/phases/15-reports/15-05-PLAN.md#draft","title":"Draft"},{"id":".planning/phases/15-reports/15-05-PLAN.md#publish","title":"Publish"}],"runId":"2027-01-04T13-47-55-597Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-c91a3b","baseBranch":"main","baseSha":"f350c9161f435d5eb1219433afa2ee297aa8f297"},"resume":"hedera-harness run --continue harness/run-tides-c91a3b"}
    {"v":1,"at":"2027-01-04T13:47:55.689Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T13:47:55.725Z","type":"baseline.finished","passed":true,"durationMs":36}
    {"v":1,"at":"2027-01-04T13:47:55.746Z","type":"step.started","step":".planning/phases/15-reports/15-05-PLAN.md#draft","index":0,"title":"Draft"}
    {"v":1,"at":"2027-01-04T13:47:55.747Z","type":"attempt.started","step":".planning/phases/15-reports/15-05-PLAN.md#draft","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T13:47:55.748Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T13:47:55.849Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T13-47-55-597Z-tides/logs/generator-attempt-1.log"}
    {"v":1,"at":"2027-01-04T13:47:55.915Z","type":"agent.finished","role":"generator","usage":{},"total":{},"durationMs":66}
    {"v":1,"at":"2027-01-04T13:47:55.971Z","type":"stage.finished","stage":"generate","result":"pass","durationMs":223}
    {"v":1,"at":"2027-01-04T13:47:55.990Z","type":"stage.started","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:55.990Z","type":"check.started","check":"submodules","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:55.991Z","type":"check.finished","check":"submodules","stage":"assert","result":"pass","findings":[],"durationMs":1}
    {"v":1,"at":"2027-01-04T13:47:55.992Z","type":"check.started","check":"boundary","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:56.012Z","type":"check.finished","check":"boundary","stage":"assert","result":"pass","findings":[],"durationMs":20}
    {"v":1,"at":"2027-01-04T13:47:56.013Z","type":"check.started","check":"static","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:56.014Z","type":"check.finished","check":"static","stage":"assert","result":"pass","findings":[],"durationMs":1}
    {"v":1,"at":"2027-01-04T13:47:56.014Z","type":"check.started","check":"secrets","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:56.017Z","type":"check.finished","check":"secrets","stage":"assert","result":"pass","findings":[],"durationMs":3}
    {"v":1,"at":"2027-01-04T13:47:56.018Z","type":"check.started","check":"integrity","stage":"assert"}
    {"v":1,"at":"2027-01-04T13:47:56.018Z","type":"check.finished","check":"integrity","stage":"assert","result":"pass","findings":[],"durationMs":0}
    {"v":1,"at":"2027-01-04T13:47:56.018Z","type":"stage.finished","stage":"assert","result":"pass","durationMs":28}
    {"v":1,"at":"2027-01-04T13:47:56.072Z","type":"attempt.finished","step":".planning/phases/15-reports/15-05-PLAN.md#draft","attempt":1,"passed":true,"open":[],"fixed":[],"added":[],"commit":"ba83a4601d3ccb94fddc982969dfee93420ea147","parent":"f350c9161f435d5eb1219433afa2ee297aa8f297","durationMs":324}
    {"v":1,"at":"2027-01-04T13:47:56.072Z","type":"step.finished","step":".planning/phases/15-reports/15-05-PLAN.md#draft","index":0,"result":"passed"}
    {"v":1,"at":"2027-01-04T13:47:56.073Z","type":"notice","kind":"review","message":"\"Draft\" is unverified: it has no verify command, and no evaluator judged it."}
    {"v":1,"at":"2027-01-04T13:47:56.097Z","type":"gate.opened","gate":{"id":"15-05/read-the-draft","type":"human-verify","title":"Read the draft","lines":["Done: Draft (ba83a46, unverified): draft.md","Awaiting: Approval or revisions"],"commit":"ba83a4601d3ccb94fddc982969dfee93420ea147"}}
    {"v":1,"at":"2027-01-04T13:47:56.125Z","type":"run.finished","result":"paused","gate":{"id":"15-05/read-the-draft","type":"human-verify","title":"Read the draft","lines":["Done: Draft (ba83a46, unverified): draft.md","Awaiting: Approval or revisions"],"commit":"ba83a4601d3ccb94fddc982969dfee93420ea147"},"open":[],"commit":"ba83a4601d3ccb94fddc982969dfee93420ea147","next":["hedera-harness approve","hedera-harness revise \"<what to change>\"","hedera-harness reject","hedera-harness run"],"durationMs":493}
  .git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T13-47-55-597Z-tides","branch":"harness/run-tides-c91a3b","baseBranch":"main","baseSha":"f350c9161f435d5eb1219433afa2ee297aa8f297","baselinePassed":true,"active":false,"leftover":[],"judged":"4dc1b7df3c059bf4d807f78ae29d334255a7a40b79e7a585c835564e01ae75e9"}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 f350c9161f435d5eb1219433afa2ee297aa8f297 Tester <tester@example.com> 1799070475 +0000	commit (initial): Start
    f350c9161f435d5eb1219433afa2ee297aa8f297 f350c9161f435d5eb1219433afa2ee297aa8f297 Tester <tester@example.com> 1799070475 +0000	checkout: moving from main to harness/run-tides-c91a3b
    f350c9161f435d5eb1219433afa2ee297aa8f297 ba83a4601d3ccb94fddc982969dfee93420ea147 Tester <tester@example.com> 1799070476 +0000	hedera-harness
  .git/logs/refs/heads/harness/run-tides-c91a3b: |
    0000000000000000000000000000000000000000 f350c9161f435d5eb1219433afa2ee297aa8f297 Tester <tester@example.com> 1799070475 +0000	branch: Created from HEAD
    f350c9161f435d5eb1219433afa2ee297aa8f297 ba83a4601d3ccb94fddc982969dfee93420ea147 Tester <tester@example.com> 1799070476 +0000	hedera-harness
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 f350c9161f435d5eb1219433afa2ee297aa8f297 Tester <tester@example.com> 1799070475 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-c91a3b: |
    ba83a4601d3ccb94fddc982969dfee93420ea147
  .git/refs/heads/main: |
    f350c9161f435d5eb1219433afa2ee297aa8f297
  .gitignore: |
    node_modules
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T13-47-55-597Z-tides/layout.json: |
    {
      "schemaVersion": 1,
      "mode": "in-place-run",
      "workspacePath": "<outside>/project"
    }
  .harness/runs/2027-01-04T13-47-55-597Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T13-47-55-597Z-tides/prompts/generator-attempt-1.txt: |-
    You are building a feature in an existing project, which is your working directory. Nobody will answer questions:
    where the brief is silent, choose what the app's users would expect. When you stop, a harness checks the project and
    decides whether the work passed. It does not read your summary.

    This is increment 1 of 2. Build this one only.

    ## The brief

    <brief>
    This is one task of the plan in .planning/phases/15-reports/15-05-PLAN.md. Do this task only; the harness runs the others, commits, and writes the summary.

    ## Your task

    <name>Draft</name>
    <action>Do it: Draft</action>
    </brief>

    There is a copy at `.harness/runtime/context/prd.md`.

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

    ## Rules of this run

    - If you need a decision that only a person can make, write the question to <outside>/project/.git/hedera-harness/root/runs/2027-01-04T13-47-55-597Z-tides/governance/70b20cc5e755/question.txt, with a line "- option" for each choice, and end your turn.
  .harness/runs/2027-01-04T13-47-55-597Z-tides/reports/report.json: |
    {
      "specName": "tides",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-47-55-597Z-tides",
      "workspacePath": "<outside>/project",
      "attempts": 1,
      "maxAttempts": 3,
      "cycle": 0,
      "attemptsThisCycle": 1,
      "passed": false,
      "result": "paused",
      "commit": "ba83a4601d3ccb94fddc982969dfee93420ea147",
      "costUsd": null,
      "openFindingIds": [],
      "fixedFindingIds": [],
      "startedAt": "2027-01-04T13:47:55.678Z",
      "finishedAt": "2027-01-04T13:47:56.125Z",
      "durationMs": 493,
      "validation": {
        "passed": true,
        "findings": [],
        "commandResults": []
      }
    }
  .harness/runs/2027-01-04T13-47-55-597Z-tides/reports/summary.md: |
    ## ⏸️ Run PAUSED: tides

    Commit `ba83a46` · `harness/run-tides-c91a3b` from `main` · 1 attempt · 493ms · cost unknown

    **Waiting for a person:** Read the draft

    ```text
    Done: Draft (ba83a46, unverified): draft.md
    Awaiting: Approval or revisions
    ```

    ### Attempts

    |  | Attempt | Findings | Commit | Time | Cost |
    | --- | --- | --- | --- | --- | --- |
    | ✅ | 1 (.planning/phases/15-reports/15-05-PLAN.md#draft, first build) | 0 open, 0 fixed, 0 new | `ba83a46` | 324ms | unknown |

    ### Skipped, undone or for review

    - **For review:** "Draft" is unverified: it has no verify command, and no evaluator judged it.
  .harness/runs/2027-01-04T13-47-55-597Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T13-47-55-597Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T13-47-55-597Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-c91a3b",
      "baseBranch": "main",
      "baseSha": "f350c9161f435d5eb1219433afa2ee297aa8f297",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T13:47:55.678Z",
      "updatedAt": "2027-01-04T13:47:56.125Z",
      "cycle": 0,
      "lastAttempt": 1,
      "lastCheckpointSha": "ba83a4601d3ccb94fddc982969dfee93420ea147",
      "gateStatus": "pending",
      "openFindingIds": [],
      "sliceIndex": 0,
      "baselineResult": {
        "passed": true,
        "commands": []
      }
    }
  .harness/runs/2027-01-04T13-47-55-597Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T13:47:56.128Z",
      "phase": "finished",
      "passed": false,
      "result": "paused",
      "attempts": 1,
      "reportPath": "<outside>/project/.harness/runs/2027-01-04T13-47-55-597Z-tides/reports/report.json"
    }
  .harness/runtime/.gitignore: |
    *
  .harness/runtime/context/prd.md: |-
    This is one task of the plan in .planning/phases/15-reports/15-05-PLAN.md. Do this task only; the harness runs the others, commits, and writes the summary.

    ## Your task

    <name>Draft</name>
    <action>Do it: Draft</action>
  .harness/spec.yaml: |
    name: tides
    generator:
      command: sh
      args:
        - -c
        - exec node "$RIG/agent.mjs" "$OUTSIDE"
    plan: .planning/phases/15-reports/15-05-PLAN.md
  .planning/phases/15-reports/15-05-PLAN.md: |
    <task type="auto">
      <name>Draft</name>
      <action>Do it: Draft</action>
      
    </task>
    <task type="checkpoint:human-verify"><name>Read the draft</name><await>Approval or revisions</await></task>
    <task type="auto">
      <name>Publish</name>
      <action>Do it: Publish</action>
      
    </task>
  build.cjs: ""
  draft.md: |
    Tides
indexes:
  .git/hedera-harness/root/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 73e478ee654b439ca1c6917d91e5685f96020189 0	.harness/spec.yaml
    100644 e5d561aebc4e85c158bbd8cd8919191e5395a9bc 0	.planning/phases/15-reports/15-05-PLAN.md
    100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 0	build.cjs
    100644 bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc 0	draft.md
  .git/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 73e478ee654b439ca1c6917d91e5685f96020189 0	.harness/spec.yaml
    100644 e5d561aebc4e85c158bbd8cd8919191e5395a9bc 0	.planning/phases/15-reports/15-05-PLAN.md
    100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 0	build.cjs
    100644 bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc 0	draft.md
objects:
  blob:
    3c3629e647f5ddf82548912e337bea9826b434af: |
      node_modules
    73e478ee654b439ca1c6917d91e5685f96020189: |
      name: tides
      generator:
        command: sh
        args:
          - -c
          - exec node "$RIG/agent.mjs" "$OUTSIDE"
      plan: .planning/phases/15-reports/15-05-PLAN.md
    bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc: |
      Tides
    e5d561aebc4e85c158bbd8cd8919191e5395a9bc: |
      <task type="auto">
        <name>Draft</name>
        <action>Do it: Draft</action>
        
      </task>
      <task type="checkpoint:human-verify"><name>Read the draft</name><await>Approval or revisions</await></task>
      <task type="auto">
        <name>Publish</name>
        <action>Do it: Publish</action>
        
      </task>
    e69de29bb2d1d6434b8b29ae775ad8c2e48c5391: ""
  tree:
    08f0cad857fce58ceed116570bb12fe35a33af34: |
      100644 blob 73e478ee654b439ca1c6917d91e5685f96020189	spec.yaml
    11f273e3a48a917b5980aed79c0b49b7fa8ac7e9: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree 08f0cad857fce58ceed116570bb12fe35a33af34	.harness
      040000 tree 1efabc067dd9d3ae12080a84474bd13f5494b215	.planning
      100644 blob e69de29bb2d1d6434b8b29ae775ad8c2e48c5391	build.cjs
    1efabc067dd9d3ae12080a84474bd13f5494b215: |
      040000 tree 2a9d9547fde2df079129f7c16dedf731bcdced51	phases
    2a9d9547fde2df079129f7c16dedf731bcdced51: |
      040000 tree 32b6e7026d8f88524c4666bac0a245f5b14b7ba8	15-reports
    32b6e7026d8f88524c4666bac0a245f5b14b7ba8: |
      100644 blob e5d561aebc4e85c158bbd8cd8919191e5395a9bc	15-05-PLAN.md
    686f4ac938d37a33a5875c3d45222e570d85206f: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree 08f0cad857fce58ceed116570bb12fe35a33af34	.harness
      040000 tree 1efabc067dd9d3ae12080a84474bd13f5494b215	.planning
      100644 blob e69de29bb2d1d6434b8b29ae775ad8c2e48c5391	build.cjs
      100644 blob bc5fc2080d2800cd0f0ab85a9c25a96b5faaffbc	draft.md
  commit:
    ba83a4601d3ccb94fddc982969dfee93420ea147: |
      tree 686f4ac938d37a33a5875c3d45222e570d85206f
      parent f350c9161f435d5eb1219433afa2ee297aa8f297
      author Tester <tester@example.com> 1799070476 +0000
      committer Tester <tester@example.com> 1799070476 +0000

      feat(15-05): Draft

      0 finding(s).

      Harness-Run: harness/run-tides-c91a3b
      Harness-Base: f350c9161f435d5eb1219433afa2ee297aa8f297 main
      Harness-Recipe: .harness/spec.yaml
      Harness-Step: .planning/phases/15-reports/15-05-PLAN.md#draft
      Harness-Attempt: 1
      Harness-Kind: first
      Harness-Verdict: passed
      Harness-Brief: cbc469c74d1545d4
      Harness-Tree: 686f4ac938d37a33a5875c3d45222e570d85206f
    f350c9161f435d5eb1219433afa2ee297aa8f297: |
      tree 11f273e3a48a917b5980aed79c0b49b7fa8ac7e9
      author Tester <tester@example.com> 1799070475 +0000
      committer Tester <tester@example.com> 1799070475 +0000

      Start
