import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { loadRecipe } from "../../../src/recipe/load.ts";
import { createProject } from "../../rig/project.ts";

const KEY = 'const key = process.env.DEPLOYER_KEY ?? "0x01";';
const TESTNET = 'hederaTestnet: { url: "https://testnet.hashio.io/api", accounts: [key], chainId: 296 }';
const config = (networks, top = KEY) => `${top}\nexport default { networks: { ${networks} } };\n`;

/** Laid out as scaffold-hbar is. Its tests fork testnet, and its `deploy` script deploys nothing. */
const MONOREPO = {
  "package.json": {
    packageManager: "yarn@3.2.3",
    workspaces: ["packages/*"],
    scripts: {
      "hardhat:compile": "yarn workspace @sh/hardhat compile",
      "hardhat:test": "yarn workspace @sh/hardhat test",
    },
  },
  "packages/web/package.json": { dependencies: { "burner-connector": "0.0.20" } },
  "packages/web/index.html": "",
  "packages/hardhat/package.json": {
    name: "@sh/hardhat",
    scripts: { compile: "hardhat compile", test: "HEDERA_FORKING=true hardhat test", deploy: "node ask.js" },
    devDependencies: { hardhat: "2.22.19", "hardhat-deploy": "^1.0.4" },
  },
  "packages/hardhat/hardhat.config.ts": config(
    `hardhat: { forking: { url: relay } }, ${TESTNET}`,
    `${KEY}
    const relay = process.env.RELAY || "https://testnet.hashio.io/api";
    if (process.env.HEDERA_FORKING) require("@hashgraph/system-contracts-forking/plugin");`,
  ),
  "packages/hardhat/deploy/00_jar.ts": 'import "../utils/ids";',
  "packages/hardhat/test/jar.ts": "",
  "packages/foundry/package.json": {},
  "packages/foundry/foundry.toml": "",
  "packages/foundry/script/Deploy.s.sol": "function run() external { vm.startBroadcast(); }",
};

const HARDHAT_3 = {
  "package.json": { devDependencies: { hardhat: "^3.0.0" } },
  "hardhat.config.ts": config('testnet: { url: configVariable("RELAY"), accounts: [configVariable("KEY")] }'),
  "ignition/modules/Jar.ts": "",
};

const FOUNDRY = {
  "package.json": null,
  "foundry.toml": "",
  "test/Jar.t.sol": "",
  "script/Jar.s.sol": 'function run() external { vm.startBroadcast(vm.envUint("PRIVATE_KEY")); }',
};

async function init(files) {
  const project = createProject({ files: { ".harness": null, ...files } });
  // init only looks for forge.
  project.write({ "../bin/forge": "" });
  chmodSync(join(project.outside, "bin/forge"), 0o755);
  const env = { PATH: join(project.outside, "bin") + delimiter + process.env.PATH };
  const { code, stdout, output } = await project.cli(["init"], { env });
  expect(code, output).toBe(0);
  const { recipe, warnings } = await loadRecipe({ workspace: project.dir });
  expect(warnings).toEqual([]);
  const notes = stdout.match(/(?<=^Note: ).*/gm) ?? [];
  return {
    checks: recipe.commands.slice(1).map(({ command }) => command),
    chain: recipe.chain,
    notes,
    include: recipe.workspace.include,
  };
}

test.each([
  {
    kind: "a monorepo with both tools",
    files: MONOREPO,
    checks: ["yarn hardhat:compile", "cd packages/foundry && forge build", "yarn hardhat:test"],
    deploy: /^yarn workspace @sh\/hardhat hardhat deploy --reset --network hederaTestnet$/,
    after: "compile-foundry",
    key: "DEPLOYER_KEY",
    include: ["/packages/hardhat/deployments"],
    notes: [expect.stringContaining("No deploy for Foundry in packages/foundry")],
  },
  {
    kind: "Hardhat 3 with Ignition",
    files: HARDHAT_3,
    checks: ["npx hardhat compile"],
    deploy: /^RELAY="\$HARNESS_RPC_URL" .*CONFIRM_DEPLOYMENT=.* ignition deploy \S+Jar.ts --reset --network testnet$/,
    after: "compile-hardhat",
    key: "KEY",
    notes: [],
  },
  {
    kind: "Foundry with no package.json",
    files: FOUNDRY,
    checks: ["forge build", "forge test"],
    deploy: /^forge script script\/Jar.s.sol --rpc-url "\$HARNESS_RPC_URL" --broadcast/,
    after: "compile-foundry",
    key: "PRIVATE_KEY",
    notes: [],
  },
])("$kind is compiled, tested and deployed to the local EVM", async (example) => {
  const { files, checks, deploy, after, key, notes, include = [] } = example;
  expect(await init(files)).toMatchObject({
    include,
    checks,
    notes,
    chain: {
      network: "evm",
      expose: { envVars: [key] },
      deploy: { after, commands: [{ command: expect.stringMatching(deploy) }] },
    },
  });
});

test.each([
  {
    kind: "a deploy that reads a mirror node, and so the tests that fork",
    files: {
      ...MONOREPO,
      "packages/foundry": null,
      "packages/web/package.json": {},
      "packages/hardhat/utils/ids.ts": 'fetch("https://testnet.mirrornode.hedera.com");',
    },
    checks: ["yarn hardhat:compile"],
    notes: [/No deploy .* utils\/ids.ts reads a mirror node/, /No tests .* fork testnet/, /no burner wallet/],
  },
  {
    kind: "a config that does not load without a key",
    files: {
      "package.json": { devDependencies: { hardhat: "^2.22.0" } },
      "hardhat.config.js": config(TESTNET, "const key = process.env.DEPLOYER_KEY;"),
    },
    checks: [],
    notes: [/does not load without DEPLOYER_KEY/],
  },
  {
    kind: "Foundry without its libraries",
    files: { ...FOUNDRY, "remappings.txt": "forge-std/=lib/forge-std/src/" },
    checks: [],
    notes: [/nothing is in lib\/forge-std/],
  },
])("what would fail is left out, and init says why: $kind", async ({ files, checks, notes }) => {
  expect(await init(files)).toEqual({
    checks,
    chain: undefined,
    include: [],
    notes: notes.map((note) => expect.stringMatching(note)),
  });
});
