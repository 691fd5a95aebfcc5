// Runs `validate --chain` against the real Hedera testnet, in a throwaway project. It costs the operator a few fees.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const cli = join(root, "dist/cli.js");

if (!process.env.HEDERA_OPERATOR_ID || !process.env.HEDERA_OPERATOR_KEY) {
  console.error("Set HEDERA_OPERATOR_ID and HEDERA_OPERATOR_KEY to a testnet account that holds at least 45 HBAR.");
  process.exit(2);
}

// The message needs three chunks, and the token makes the signer a treasury, so the sweep has to fall back.
const DEPLOY = `
import * as sdk from ${JSON.stringify(import.meta.resolve("@hiero-ledger/sdk"))};
const id = process.env.HARNESS_SIGNER_ACCOUNT_ID;
const key = sdk.PrivateKey.fromStringECDSA(process.env.HARNESS_SIGNER_PRIVATE_KEY);
const client = sdk.Client.forTestnet({ scheduleNetworkUpdate: false }).setOperator(id, key);
const send = async (transaction) => (await transaction.execute(client)).getReceipt(client);
if (process.argv[2] === "topic") {
  const { topicId } = await send(new sdk.TopicCreateTransaction());
  await new sdk.TopicMessageSubmitTransaction({ topicId, message: "first " + "é".repeat(1100) + " last" }).executeAll(client);
  await send(new sdk.TransferTransaction().addHbarTransfer(id, -1).addHbarTransfer(process.env.HEDERA_OPERATOR_ID, 1));
} else {
  const token = { tokenName: "Harness", tokenSymbol: "HRN", decimals: 2, treasuryAccountId: id, supplyKey: key.publicKey };
  const { tokenId } = await send(new sdk.TokenCreateTransaction(token));
  await send(new sdk.TokenMintTransaction({ tokenId, amount: 250 }));
}
client.close();
`;

const SCENARIOS = {
  topic: [{ topicMessage: { matches: "^first é{1100} last$" } }, { balanceChange: { by: -1 } }],
  token: [{ tokenCreated: { symbol: "HRN" } }, { tokenMinted: { token: "HRN", amount: 2.5 } }],
};

const project = mkdtempSync(join(tmpdir(), "harness-testnet-"));
const harness = (...args) => spawnSync(process.execPath, [cli, ...args], { cwd: project, stdio: "inherit" }).status;
execFileSync(process.execPath, [join(root, "scripts/build.mjs")], { stdio: "inherit" });
mkdirSync(join(project, ".harness"));
writeFileSync(join(project, "package.json"), "{}");
writeFileSync(join(project, "deploy.mjs"), DEPLOY);
writeFileSync(join(project, ".harness/prd.md"), "Nothing to build.");

for (const [name, assertions] of Object.entries(SCENARIOS)) {
  const recipe = {
    schemaVersion: 2,
    name,
    baseline: { commands: [{ name: "install", command: "node --version" }] },
    chainValidation: {
      network: "testnet",
      operator: { accountIdEnv: "HEDERA_OPERATOR_ID", privateKeyEnv: "HEDERA_OPERATOR_KEY" },
      fundingHbar: 40,
      deploy: { commands: [{ name, command: `node deploy.mjs ${name}` }] },
      assertions,
    },
  };
  writeFileSync(join(project, ".harness/spec.yaml"), JSON.stringify(recipe));
  if (harness("validate", "--chain") !== 0) process.exitCode = 1;
}

if (harness("sweep") !== 0) process.exitCode = 1;
if (process.exitCode) console.error(`Failed. The logs, and any key that was not swept, are in ${project}`);
else rmSync(project, { recursive: true });
