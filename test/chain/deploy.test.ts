import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { notices, ofType } from "../rig/feature.ts";
import { REVERTS } from "../rig/hedera/relay.ts";
import { startHedera } from "../rig/hedera.ts";
import { createProject } from "../rig/project.ts";

const deploy = { commands: [{ name: "contracts", command: "node deploy.cjs" }] };

/** Creates a contract through either relay. Like the usual tools, it fails on a refusal and not on a revert. */
const deployScript = ({ data = "0x00", hbar = 0 } = {}) => `
const { Wallet } = require(${JSON.stringify(createRequire(import.meta.url).resolve("ethers/wallet"))});
const { HARNESS_RPC_URL, HARNESS_SIGNER_PRIVATE_KEY, HARNESS_SIGNER_ACCOUNT_ID } = process.env;
const creation = { type: 0, chainId: 296, gasLimit: 100000, gasPrice: 1e12, data: "${data}", value: ${hbar}n * 10n ** 18n };
new Wallet(HARNESS_SIGNER_PRIVATE_KEY).signTransaction(creation).then(async (signed) => {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "eth_sendRawTransaction", params: [signed] });
  const { error } = await (await fetch(HARNESS_RPC_URL, { method: "POST", body })).json();
  if (error) throw new Error(error.message);
  require("node:fs").writeFileSync("deployed.txt", HARNESS_SIGNER_ACCOUNT_ID);
});`;

const messagesOf = (run) => ofType(run, "attempt.finished").map(({ open }) => open.map(({ message }) => message));

test("a deploy on Hedera is judged by its receipts, and may send nothing once an earlier attempt has deployed", async () => {
  const hedera = await startHedera();
  const build = { name: "build", command: "test -f built.txt" };
  const project = createProject({
    env: hedera.env,
    files: { ".harness/validators/yarn.json": { commands: [build] } },
    recipe: { maxAttempts: 4, chainValidation: hedera.chainValidation({ deploy: { ...deploy, after: "install" } }) },
    turns: [
      { write: { "deploy.cjs": "// Nothing to deploy" } },
      { write: { "deploy.cjs": deployScript({ data: REVERTS }) } },
      { write: { "deploy.cjs": deployScript() } },
      { write: { "deploy.cjs": "// Already deployed", "built.txt": "" } },
    ],
  });
  const run = await project.cli(["run", "--json"]);

  expect(messagesOf(run), run.output).toEqual([
    ["The deploy exited with 0, but the signer made no transaction"],
    ["The deploy exited with 0, but 1 of its 1 transaction reverted"],
    [expect.stringContaining("build")],
    [],
  ]);
  expect(notices(run, "review").map(({ message }) => message)).toContain(
    "The deploy sent nothing, so the app uses an earlier attempt's contracts.",
  );
});

test("a deploy that lacks funds is a fault and costs no attempt, but one that sends 10^10 times too much does", async () => {
  const hedera = await startHedera();
  const recipeWith = (fundingHbar) => ({ chainValidation: hedera.chainValidation({ deploy, fundingHbar }) });
  const project = createProject({
    env: hedera.env,
    recipe: recipeWith(5),
    turns: [{ write: { "deploy.cjs": deployScript({ hbar: 8 }) } }],
  });
  const short = await project.cli(["run", "--json"]);
  expect([short.code, messagesOf(short), project.calls().length], short.output).toEqual([3, [], 1]);
  expect(short.output).toMatch(/ran out of funds: the deploy.*fundingHbar/);

  const wild = createProject({
    env: hedera.env,
    recipe: recipeWith(undefined),
    files: { "deploy.cjs": deployScript({ hbar: 8e10 }) },
  });
  expect(await wild.cli(["validate", "--chain", "--json"])).toMatchObject({
    code: 1,
    open: [{ id: "chain-deploy:contracts", details: expect.stringContaining("Insufficient funds") }],
  });
  expect(hedera.stranded()).toBe(0);
});

test("what passed on the local EVM is judged again on Hedera with no agent, and the addresses are committed", async () => {
  const hedera = await startHedera();
  const build = { name: "build", command: "grep -q 0.0. deployed.txt" };
  const project = createProject({
    env: hedera.env,
    files: { "deployed.txt": "none", ".harness/validators/yarn.json": { commands: [build] } },
    recipe: { chainValidation: hedera.chainValidation({ network: "evm", operator: undefined, deploy }) },
    turns: [{ write: { "deploy.cjs": deployScript() } }],
  });
  const local = await project.cli(["run"]);
  expect([local.code, project.read("deployed.txt"), hedera.signers()], local.output).toEqual([0, "none", []]);

  const run = await project.cli(["run", "--network", "local", "--json"]);
  expect([run.code, project.calls().length], run.output).toEqual([0, 1]);
  const ran = ofType(run, "command.finished").map(({ name }) => name);
  expect(ran.filter((name) => name !== "install")).toEqual(["contracts", "build"]);
  expect(project.git("show", "HEAD:deployed.txt")).toBe(hedera.signers()[0].id);
  expect(project.git("log", "-1", "--format=%B")).toContain("Harness-Network: local");
  expect([project.git("status", "--porcelain"), hedera.stranded()]).toEqual(["", 0]);
});
