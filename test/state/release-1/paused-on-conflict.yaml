# Another writer committed report.md while the agent changed it, and the run paused to ask whose version stays.
files:
  .git/HEAD: |
    ref: refs/heads/harness/run-tides-255f17
  .git/config: |
    [core]
    	repositoryformatversion = 0
    	filemode = true
    	bare = false
    	logallrefupdates = true
  .git/hedera-harness/root/gates/7894bed900f7c1a269e76c67b8abb42fd65245d08dbb8c2a913d855ff57d7cd2.json: |
    {"gate":{"id":"conflict-3a0d64c9","type":"decision","title":"Conflict: report.md changed under the run","lines":["ours, from this run: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/ours/report.md","theirs, from commit 6850b44: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/theirs/report.md","--- ours","+++ theirs","@@ -1,1 +1,1 @@","-ours","+theirs"],"options":["ours","theirs"],"commit":"55fa71e5fad61fd928a1ef6431364cfbe459107a"},"step":".planning/phases/15-reports/15-05-PLAN.md#write-the-report","spec":".harness/spec.yaml","journal":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/journal.jsonl"}
  .git/hedera-harness/root/ignored-files.json: |
    {"created":{},"modified":{}}
  .git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/governance/67c1708ac300/policy.json: |
    {"workspace":"<outside>/project","forbiddenCommands":[],"askFirst":false,"granted":[],"requests":"<outside>/project/.git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/governance/67c1708ac300/requests.jsonl"}
  .git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/governance/67c1708ac300/turn: e533bf3c
  .git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/journal.jsonl: |

    {"v":1,"at":"2027-01-04T15:03:30.920Z","type":"run.started","maxAttempts":3,"mode":"run","name":"tides","recipePath":"<outside>/project/.harness/spec.yaml","workspace":"<outside>/project","runDir":"<outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides","agent":"custom","steps":[{"id":".planning/phases/15-reports/15-05-PLAN.md#write-the-report","title":"Write the report"}],"runId":"2027-01-04T15-03-30-873Z-tides","cycle":0,"git":{"root":"<outside>/project","branch":"harness/run-tides-255f17","baseBranch":"main","baseSha":"49379be3825c678f6c8be9d51f3eeda236781373"},"resume":"hedera-harness run --continue harness/run-tides-255f17"}
    {"v":1,"at":"2027-01-04T15:03:30.926Z","type":"baseline.started"}
    {"v":1,"at":"2027-01-04T15:03:30.942Z","type":"baseline.finished","passed":true,"durationMs":16}
    {"v":1,"at":"2027-01-04T15:03:30.962Z","type":"step.started","step":".planning/phases/15-reports/15-05-PLAN.md#write-the-report","index":0,"title":"Write the report"}
    {"v":1,"at":"2027-01-04T15:03:30.962Z","type":"attempt.started","step":".planning/phases/15-reports/15-05-PLAN.md#write-the-report","attempt":1,"kind":"first","escalated":false}
    {"v":1,"at":"2027-01-04T15:03:30.963Z","type":"stage.started","stage":"generate"}
    {"v":1,"at":"2027-01-04T15:03:31.015Z","type":"agent.started","role":"generator","log":"<outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/logs/generator-attempt-1.log"}
    {"v":1,"at":"2027-01-04T15:03:31.066Z","type":"agent.finished","role":"generator","usage":{},"total":{},"durationMs":52}
    {"v":1,"at":"2027-01-04T15:03:31.080Z","type":"notice","kind":"note","message":"Commits made while the agent worked (up to 6850b44) are folded into the checkpoint."}
    {"v":1,"at":"2027-01-04T15:03:31.099Z","type":"stage.finished","stage":"generate","result":"pass","durationMs":136}
    {"v":1,"at":"2027-01-04T15:03:31.107Z","type":"stage.started","stage":"assert"}
    {"v":1,"at":"2027-01-04T15:03:31.107Z","type":"check.started","check":"submodules","stage":"assert"}
    {"v":1,"at":"2027-01-04T15:03:31.108Z","type":"check.finished","check":"submodules","stage":"assert","result":"pass","findings":[],"durationMs":0}
    {"v":1,"at":"2027-01-04T15:03:31.108Z","type":"check.started","check":"boundary","stage":"assert"}
    {"v":1,"at":"2027-01-04T15:03:31.115Z","type":"check.finished","check":"boundary","stage":"assert","result":"pass","findings":[],"durationMs":7}
    {"v":1,"at":"2027-01-04T15:03:31.116Z","type":"check.started","check":"static","stage":"assert"}
    {"v":1,"at":"2027-01-04T15:03:31.116Z","type":"check.finished","check":"static","stage":"assert","result":"pass","findings":[],"durationMs":0}
    {"v":1,"at":"2027-01-04T15:03:31.116Z","type":"check.started","check":"secrets","stage":"assert"}
    {"v":1,"at":"2027-01-04T15:03:31.118Z","type":"check.finished","check":"secrets","stage":"assert","result":"pass","findings":[],"durationMs":2}
    {"v":1,"at":"2027-01-04T15:03:31.118Z","type":"check.started","check":"integrity","stage":"assert"}
    {"v":1,"at":"2027-01-04T15:03:31.119Z","type":"check.finished","check":"integrity","stage":"assert","result":"pass","findings":[],"durationMs":1}
    {"v":1,"at":"2027-01-04T15:03:31.119Z","type":"stage.finished","stage":"assert","result":"pass","durationMs":12}
    {"v":1,"at":"2027-01-04T15:03:31.147Z","type":"attempt.finished","step":".planning/phases/15-reports/15-05-PLAN.md#write-the-report","attempt":1,"passed":true,"open":[],"fixed":[],"added":[],"commit":"55fa71e5fad61fd928a1ef6431364cfbe459107a","parent":"49379be3825c678f6c8be9d51f3eeda236781373","durationMs":185}
    {"v":1,"at":"2027-01-04T15:03:31.147Z","type":"step.finished","step":".planning/phases/15-reports/15-05-PLAN.md#write-the-report","index":0,"result":"passed"}
    {"v":1,"at":"2027-01-04T15:03:31.147Z","type":"notice","kind":"review","message":"\"Write the report\" is unverified: it has no verify command, and no evaluator judged it."}
    {"v":1,"at":"2027-01-04T15:03:31.194Z","type":"gate.opened","gate":{"id":"conflict-3a0d64c9","type":"decision","title":"Conflict: report.md changed under the run","lines":["ours, from this run: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/ours/report.md","theirs, from commit 6850b44: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/theirs/report.md","--- ours","+++ theirs","@@ -1,1 +1,1 @@","-ours","+theirs"],"options":["ours","theirs"],"commit":"55fa71e5fad61fd928a1ef6431364cfbe459107a"}}
    {"v":1,"at":"2027-01-04T15:03:31.210Z","type":"run.finished","result":"paused","gate":{"id":"conflict-3a0d64c9","type":"decision","title":"Conflict: report.md changed under the run","lines":["ours, from this run: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/ours/report.md","theirs, from commit 6850b44: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/theirs/report.md","--- ours","+++ theirs","@@ -1,1 +1,1 @@","-ours","+theirs"],"options":["ours","theirs"],"commit":"55fa71e5fad61fd928a1ef6431364cfbe459107a"},"open":[],"commit":"55fa71e5fad61fd928a1ef6431364cfbe459107a","next":["hedera-harness approve --choose <option>","hedera-harness revise \"<what to change>\"","hedera-harness reject","hedera-harness run"],"durationMs":318}
  .git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/run.json: |
    {"v":1,"runId":"2027-01-04T15-03-30-873Z-tides","branch":"harness/run-tides-255f17","baseBranch":"main","baseSha":"49379be3825c678f6c8be9d51f3eeda236781373","baselinePassed":true,"active":false,"leftover":[],"judged":"9a9ea6e880bd645170ed64c49935458612b1b5646ff8fc07481c50b5b3c3fcde"}
  .git/logs/HEAD: |
    0000000000000000000000000000000000000000 49379be3825c678f6c8be9d51f3eeda236781373 Tester <tester@example.com> 1799075010 +0000	commit (initial): Start
    49379be3825c678f6c8be9d51f3eeda236781373 49379be3825c678f6c8be9d51f3eeda236781373 Tester <tester@example.com> 1799075010 +0000	checkout: moving from main to harness/run-tides-255f17
    49379be3825c678f6c8be9d51f3eeda236781373 6850b444c03c6c7458f4f8e389315cfc396fdef2 hedera-harness agent <other@example.com> 1799075011 +0000	commit: Another writer
    6850b444c03c6c7458f4f8e389315cfc396fdef2 49379be3825c678f6c8be9d51f3eeda236781373 Tester <tester@example.com> 1799075011 +0000	hedera-harness
    49379be3825c678f6c8be9d51f3eeda236781373 55fa71e5fad61fd928a1ef6431364cfbe459107a Tester <tester@example.com> 1799075011 +0000	hedera-harness
  .git/logs/refs/heads/harness/run-tides-255f17: |
    0000000000000000000000000000000000000000 49379be3825c678f6c8be9d51f3eeda236781373 Tester <tester@example.com> 1799075010 +0000	branch: Created from HEAD
    49379be3825c678f6c8be9d51f3eeda236781373 6850b444c03c6c7458f4f8e389315cfc396fdef2 hedera-harness agent <other@example.com> 1799075011 +0000	commit: Another writer
    6850b444c03c6c7458f4f8e389315cfc396fdef2 49379be3825c678f6c8be9d51f3eeda236781373 Tester <tester@example.com> 1799075011 +0000	hedera-harness
    49379be3825c678f6c8be9d51f3eeda236781373 55fa71e5fad61fd928a1ef6431364cfbe459107a Tester <tester@example.com> 1799075011 +0000	hedera-harness
  .git/logs/refs/heads/main: |
    0000000000000000000000000000000000000000 49379be3825c678f6c8be9d51f3eeda236781373 Tester <tester@example.com> 1799075010 +0000	commit (initial): Start
  .git/refs/heads/harness/run-tides-255f17: |
    55fa71e5fad61fd928a1ef6431364cfbe459107a
  .git/refs/heads/main: |
    49379be3825c678f6c8be9d51f3eeda236781373
  .gitignore: |
    node_modules
  .harness/runs/.gitignore: |
    *
  .harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/ours/report.md: |
    ours
  .harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/theirs/report.md: |
    theirs
  .harness/runs/2027-01-04T15-03-30-873Z-tides/layout.json: |
    {
      "schemaVersion": 1,
      "mode": "in-place-run",
      "workspacePath": "<outside>/project"
    }
  .harness/runs/2027-01-04T15-03-30-873Z-tides/logs/generator-attempt-1.log: ""
  .harness/runs/2027-01-04T15-03-30-873Z-tides/prompts/generator-attempt-1.txt: |-
    You are building a feature in an existing project, which is your working directory. Nobody will answer questions:
    where the brief is silent, choose what the app's users would expect. When you stop, a harness checks the project and
    decides whether the work passed. It does not read your summary.

    ## The brief

    <brief>
    This is one task of the plan in .planning/phases/15-reports/15-05-PLAN.md. Do this task only; the harness runs the others, commits, and writes the summary.

    ## Your task

    <name>Write the report</name>
    <action>Do it: Write the report</action>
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

    - Artifacts go in report.md
    - If you need a decision that only a person can make, write the question to <outside>/project/.git/hedera-harness/root/runs/2027-01-04T15-03-30-873Z-tides/governance/67c1708ac300/question.txt, with a line "- option" for each choice, and end your turn.
  .harness/runs/2027-01-04T15-03-30-873Z-tides/reports/report.json: |
    {
      "specName": "tides",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides",
      "workspacePath": "<outside>/project",
      "attempts": 1,
      "maxAttempts": 3,
      "cycle": 0,
      "attemptsThisCycle": 1,
      "passed": false,
      "result": "paused",
      "commit": "55fa71e5fad61fd928a1ef6431364cfbe459107a",
      "costUsd": null,
      "openFindingIds": [],
      "fixedFindingIds": [],
      "startedAt": "2027-01-04T15:03:30.920Z",
      "finishedAt": "2027-01-04T15:03:31.210Z",
      "durationMs": 318,
      "validation": {
        "passed": true,
        "findings": [],
        "commandResults": []
      }
    }
  .harness/runs/2027-01-04T15-03-30-873Z-tides/reports/summary.md: |
    ## ⏸️ Run PAUSED: tides

    Commit `55fa71e` · `harness/run-tides-255f17` from `main` · 1 attempt · 318ms · cost unknown

    **Waiting for a person:** Conflict: report.md changed under the run

    ```text
    ours, from this run: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/ours/report.md
    theirs, from commit 6850b44: <outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/conflict-3a0d64c9/theirs/report.md
    --- ours
    +++ theirs
    @@ -1,1 +1,1 @@
    -ours
    +theirs
    ```

    ### Attempts

    |  | Attempt | Findings | Commit | Time | Cost |
    | --- | --- | --- | --- | --- | --- |
    | ✅ | 1 (first build) | 0 open, 0 fixed, 0 new | `55fa71e` | 185ms | unknown |

    ### Skipped, undone or for review

    - **For review:** "Write the report" is unverified: it has no verify command, and no evaluator judged it.
  .harness/runs/2027-01-04T15-03-30-873Z-tides/session.json: |
    {
      "schemaVersion": 1,
      "sessionId": "2027-01-04T15-03-30-873Z-tides",
      "runDirectory": "<outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides",
      "workspacePath": "<outside>/project",
      "specPath": "<outside>/project/.harness/spec.yaml",
      "specSlug": "tides",
      "branch": "harness/run-tides-255f17",
      "baseBranch": "main",
      "baseSha": "49379be3825c678f6c8be9d51f3eeda236781373",
      "repositoryRoot": "<outside>/project",
      "startedAt": "2027-01-04T15:03:30.920Z",
      "updatedAt": "2027-01-04T15:03:31.210Z",
      "cycle": 0,
      "lastAttempt": 1,
      "lastCheckpointSha": "55fa71e5fad61fd928a1ef6431364cfbe459107a",
      "gateStatus": "pending",
      "openFindingIds": [],
      "sliceIndex": 0,
      "baselineResult": {
        "passed": true,
        "commands": []
      }
    }
  .harness/runs/2027-01-04T15-03-30-873Z-tides/status.json: |
    {
      "updatedAt": "2027-01-04T15:03:31.211Z",
      "phase": "finished",
      "passed": false,
      "result": "paused",
      "attempts": 1,
      "reportPath": "<outside>/project/.harness/runs/2027-01-04T15-03-30-873Z-tides/reports/report.json"
    }
  .harness/runtime/.gitignore: |
    *
  .harness/runtime/context/prd.md: |-
    This is one task of the plan in .planning/phases/15-reports/15-05-PLAN.md. Do this task only; the harness runs the others, commits, and writes the summary.

    ## Your task

    <name>Write the report</name>
    <action>Do it: Write the report</action>
  .harness/spec.yaml: |
    name: tides
    generator:
      command: sh
      args:
        - -c
        - exec node "$RIG/agent.mjs" "$OUTSIDE"
    plan: .planning/phases/15-reports/15-05-PLAN.md
    artifacts:
      - report.md
  .planning/phases/15-reports/15-05-PLAN.md: |
    <task type="auto">
      <name>Write the report</name>
      <action>Do it: Write the report</action>
      
    </task>
  build.cjs: ""
  report.md: |
    ours
indexes:
  .git/hedera-harness/root/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 5ecbdb0a9bea4cd4740982b96cd27760519ab1da 0	.harness/spec.yaml
    100644 e9eecf9ccd37b6ce3260e5374a77b5cf2a5ea760 0	.planning/phases/15-reports/15-05-PLAN.md
    100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 0	build.cjs
    100644 b19a1e93bec1317dc6097229e12afaffbfa74dc2 0	report.md
  .git/index: |
    100644 3c3629e647f5ddf82548912e337bea9826b434af 0	.gitignore
    100644 5ecbdb0a9bea4cd4740982b96cd27760519ab1da 0	.harness/spec.yaml
    100644 e9eecf9ccd37b6ce3260e5374a77b5cf2a5ea760 0	.planning/phases/15-reports/15-05-PLAN.md
    100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 0	build.cjs
    100644 b19a1e93bec1317dc6097229e12afaffbfa74dc2 0	report.md
objects:
  blob:
    3c3629e647f5ddf82548912e337bea9826b434af: |
      node_modules
    5ecbdb0a9bea4cd4740982b96cd27760519ab1da: |
      name: tides
      generator:
        command: sh
        args:
          - -c
          - exec node "$RIG/agent.mjs" "$OUTSIDE"
      plan: .planning/phases/15-reports/15-05-PLAN.md
      artifacts:
        - report.md
    950b81b7eee953d050aa05a641f8e056c85dd1bd: |
      theirs
    b19a1e93bec1317dc6097229e12afaffbfa74dc2: |
      ours
    e69de29bb2d1d6434b8b29ae775ad8c2e48c5391: ""
    e9eecf9ccd37b6ce3260e5374a77b5cf2a5ea760: |
      <task type="auto">
        <name>Write the report</name>
        <action>Do it: Write the report</action>
        
      </task>
  tree:
    1393b4e6be9ffff250758358abde077b59f6b662: |
      040000 tree 91db4f11701c3627cd6d516221518360ec7f2eaa	phases
    1effc8b4a218551495a6bf09a7fa5cdff14d7bc7: |
      100644 blob 5ecbdb0a9bea4cd4740982b96cd27760519ab1da	spec.yaml
    82a8de8d0247fbc8586ee0843820eb4d42526f98: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree 1effc8b4a218551495a6bf09a7fa5cdff14d7bc7	.harness
      040000 tree 1393b4e6be9ffff250758358abde077b59f6b662	.planning
      100644 blob e69de29bb2d1d6434b8b29ae775ad8c2e48c5391	build.cjs
      100644 blob 950b81b7eee953d050aa05a641f8e056c85dd1bd	report.md
    91db4f11701c3627cd6d516221518360ec7f2eaa: |
      040000 tree da9f23d12638b216ca8052f49618ddbc0983063e	15-reports
    98e4667182a63a0690f9c28a658009395cc49c00: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree 1effc8b4a218551495a6bf09a7fa5cdff14d7bc7	.harness
      040000 tree 1393b4e6be9ffff250758358abde077b59f6b662	.planning
      100644 blob e69de29bb2d1d6434b8b29ae775ad8c2e48c5391	build.cjs
      100644 blob b19a1e93bec1317dc6097229e12afaffbfa74dc2	report.md
    a6db289c999dce190ed5830025bd9d1965157422: |
      100644 blob 3c3629e647f5ddf82548912e337bea9826b434af	.gitignore
      040000 tree 1effc8b4a218551495a6bf09a7fa5cdff14d7bc7	.harness
      040000 tree 1393b4e6be9ffff250758358abde077b59f6b662	.planning
      100644 blob e69de29bb2d1d6434b8b29ae775ad8c2e48c5391	build.cjs
    da9f23d12638b216ca8052f49618ddbc0983063e: |
      100644 blob e9eecf9ccd37b6ce3260e5374a77b5cf2a5ea760	15-05-PLAN.md
  commit:
    49379be3825c678f6c8be9d51f3eeda236781373: |
      tree a6db289c999dce190ed5830025bd9d1965157422
      author Tester <tester@example.com> 1799075010 +0000
      committer Tester <tester@example.com> 1799075010 +0000

      Start
    55fa71e5fad61fd928a1ef6431364cfbe459107a: |
      tree 98e4667182a63a0690f9c28a658009395cc49c00
      parent 49379be3825c678f6c8be9d51f3eeda236781373
      author Tester <tester@example.com> 1799075011 +0000
      committer Tester <tester@example.com> 1799075011 +0000

      feat(15-05): Write the report

      0 finding(s).

      Harness-Run: harness/run-tides-255f17
      Harness-Base: 49379be3825c678f6c8be9d51f3eeda236781373 main
      Harness-Recipe: .harness/spec.yaml
      Harness-Step: .planning/phases/15-reports/15-05-PLAN.md#write-the-report
      Harness-Attempt: 1
      Harness-Kind: first
      Harness-Verdict: passed
      Harness-Brief: a6d8239dc0b10e16
      Harness-Tree: 98e4667182a63a0690f9c28a658009395cc49c00
    6850b444c03c6c7458f4f8e389315cfc396fdef2: |
      tree 82a8de8d0247fbc8586ee0843820eb4d42526f98
      parent 49379be3825c678f6c8be9d51f3eeda236781373
      author Tester <tester@example.com> 1799075011 +0000
      committer hedera-harness agent <other@example.com> 1799075011 +0000

      Another writer
