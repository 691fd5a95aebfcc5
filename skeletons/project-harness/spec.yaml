# yaml-language-server: $schema=cache/schemas/spec.json
schemaVersion: 2

# Features from `hedera-harness new` share the settings in this file, and have names of their own.
# This one names the run branch of a brief that you write in .harness/prd.md.
name: my-feature

# The coding agent: see docs/agents.md. The default is cursor.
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

# Each attempt deploys to a new local EVM, which needs no account and is not Hedera.
# `hedera-harness run --network testnet` does the same on testnet, paid for by the account
# in HEDERA_OPERATOR_ID and HEDERA_OPERATOR_KEY.
chainValidation:
  network: evm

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
#{{^deploys}}
## A chain and a funded account for the checks. evm is a local EVM, which needs no account of yours.
## Topics and the native SDK need testnet, paid for by HEDERA_OPERATOR_ID and HEDERA_OPERATOR_KEY.
# chainValidation:
#   network: evm  # or testnet
#   deploy:
#     commands:
#       - name: contracts
#         command: node deploy.js  # gets HARNESS_RPC_URL and HARNESS_SIGNER_PRIVATE_KEY
#{{/deploys}}
## A command line of your own, in place of the agent's.
# generator:
#   command: my-agent
#   args: ["{prompt}"]
