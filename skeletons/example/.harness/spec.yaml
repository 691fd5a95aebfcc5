schemaVersion: 2
name: tide-lookup
description: Look up the next tides at a port.

agent: claude

# These two commands replay prepared work in place of that agent.
generator:
  command: node
  args: [.harness/replay/generator.js]
validator:
  command: node
  args: [.harness/replay/evaluator.js]

contract: .harness/acceptance-contract.json
validators:
  static: .harness/validators/static.json
  commands: .harness/validators/commands.json
  playwright: .harness/validators/smoke.yaml

# The server gets a funded account on a local EVM, which is not Hedera.
chainValidation:
  network: evm
  expose:
    serverEnv: { RELAY_URL: rpcUrl, PAYER_ADDRESS: evmAddress, PAYER_KEY: privateKey }

constraints:
  packageManager: npm

baseline:
  commands:
    - name: install
      command: npm install --offline --no-audit --no-fund --no-package-lock
    - name: test
      command: node --test api.test.js
