# yaml-language-server: $schema=cache/schemas/spec.json
schemaVersion: 2

# Features from `hedera-harness new` share the settings in this file, and have names of their own.
# This one names the run branch of a brief that you write in .harness/prd.md.
name: my-feature

# claude, cursor or codex. The default is cursor.
agent: claude

# These must pass before the agent starts. One must be named install.
baseline:
  commands:
    - name: install
      command: yarn install

# The checks after each attempt. playwright turns SMOKE on.
# Defaults: static: .harness/validators/static.json, commands: .harness/validators/yarn.json
validators:
  static: .harness/validators/static.json
  commands: .harness/validators/yarn.json
  playwright: .harness/validators/playwright-smoke.yaml

skills: []

## Defaults. Remove the "# " from a block to change it.
#
# prd: .harness/prd.md  # or a list, delivered in order
# maxAttempts: 3  # for each increment, counting the first
# requiredFiles: []
# unchangedFiles: []
# forbiddenFiles: {{envFiles}}
# secretScan:
#   failOnFiles: {{envFiles}}
#   patterns:  # beside the built-in rules
#     - name: {{secretName}}
#       pattern: '{{secretPattern}}'
# allow:
#   scriptChanges: []  # scripts of the checks that the agent may change without your approval
#   testRemovals: []  # tests that it may change or delete without it
# constraints:
#   packageManager: {{packageManager}}
#   workspaces: {{workspaces}}
#   forbiddenWorkspaces: []
#   forbiddenCommands: {{forbiddenCommands}}
#
## Logging is not configurable: logs and reports go to .harness/runs/.
#
## Off by default.
#
## EVALUATE: an agent grades the running app. It is on for features from `new`, and `draft` turns it on here.
# contract: .harness/acceptance-contract.json
# validator:
#   enabled: true
#
## A funded test account for the checks.
# chainValidation:
#   network: testnet
#   operator:
#     accountIdEnv: HEDERA_OPERATOR_ID
#     privateKeyEnv: HEDERA_OPERATOR_KEY
#
## A command line of your own, in place of the agent's.
# generator:
#   command: my-agent
#   args: ["{prompt}"]
