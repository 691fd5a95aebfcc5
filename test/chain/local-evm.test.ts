import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { compile, dApp, deployScript, script, TESTNET_ADDRESSES, tipFeature } from "../rig/evm.ts";
import { notices, ofType } from "../rig/feature.ts";
import { startHedera } from "../rig/hedera.ts";
import { createProject, until } from "../rig/project.ts";

const TIP = [
  { click: "Tip" },
  {
    mirror: {
      contractCall: {
        function: "tip()",
        event: "Tipped(address indexed from, uint256 tinybars)",
        eventArgs: { from: "signer", tinybars: 100_000_000 },
      },
    },
  },
  { see: "Total: 1.0 HBAR" },
];

test("a contract that counts in weibars fails, its repair passes, and no local address is committed", async () => {
  const project = await dApp({
    steps: TIP,
    chain: { assertions: [{ name: "paid", balanceChange: { by: -1 } }] },
    turns: [{ write: tipFeature({ least: "1 ether" }) }, { write: tipFeature() }],
  });
  const run = await project.cli(["run", "--json", "--junit", join(project.outside, "junit.xml")]);
  expect(run.code, JSON.stringify(run.open)).toBe(0);
  const [first, second] = ofType(run, "attempt.finished");
  expect(first.open).toMatchObject([
    { details: expect.stringMatching(/with 1 HBAR \(msg.value is 100000000, in tinybars\).*Tip at least 1 HBAR/) },
  ]);
  expect(second).toMatchObject({ passed: true, attempt: 2 });
  expect(project.calls()[0].prompt).toContain("a contract sees it as 10^8");

  expect(project.git("log", "--format=%s", "--", "deployed.json")).toBe("Start");
  expect(project.read("deployed.json")).toBe(TESTNET_ADDRESSES);
  expect(
    notices(run, "review")
      .map(({ message }) => message)
      .join(),
  ).toContain("rewrote deployed.json for the local EVM");
  expect(project.git("log", "-1", "--format=%B")).toContain("Harness-Network: evm");
  expect(ofType(run, "run.finished")[0].next).toContain("hedera-harness run --network testnet");
  const reports = [
    readFileSync(join(project.outside, "junit.xml"), "utf8"),
    readFileSync(join(project.runDir(), "reports/report.html"), "utf8"),
    (await project.cli(["report", "--markdown"])).stdout,
    (await project.cli(["status"])).stdout,
  ];
  for (const report of reports) expect(report).toContain("on a local EVM, not Hedera");

  const validated = await project.cli(["validate"]);
  expect(validated.output).toContain("Validation PASSED on a local EVM, not Hedera");
  expect(project.git("status", "--porcelain")).toBe("");
});

/** A project with no browser checks, whose deploy goes on to run `then`. */
async function deploying(then, { more, files, ...rest } = {}) {
  const project = await dApp({
    files: { ...tipFeature({ more }), "deploy.cjs": deployScript(then), ...files },
    ...rest,
  });
  project.write({ ".harness/spec.yaml": { ...parse(project.read(".harness/spec.yaml")), validators: undefined } });
  return project;
}
const SAVE = (value) =>
  `fs.writeFileSync(process.env.OUTSIDE + "/seen.json", JSON.stringify(${value}, (_, each) => typeof each === "bigint" ? String(each) : each));`;
const seen = (project) => JSON.parse(readFileSync(join(project.outside, "seen.json"), "utf8"));

test("the relay counts as Hedera's does, refuses what it refuses, and stands in for the public networks", async () => {
  const project = await deploying(
    `const refusal = (promise) => promise.then(() => "accepted", (error) => error.error?.message ?? error.info?.error?.message);
    const sent = await jar.tip({ value: ethers.parseEther("2.5") });
    const receipt = await sent.wait();
    const again = await provider.getTransaction(sent.hash);
    const get = (url) => new Promise((resolve) => require("node:https").get(url, (reply) => resolve(reply.resume().statusCode)));
    const mainnet = await fetch("https://mainnet.hashio.io/api", { method: "POST", body: '{"id":1,"method":"eth_chainId"}' });
    ${SAVE(`{
      chainId: (await provider.getNetwork()).chainId,
      inContract: await jar.total(),
      toWallets: [await provider.getBalance(jar.target), again.value],
      sameHash: [receipt.hash, receipt.logs[0].transactionHash, ethers.Transaction.from(again).hash].map((hash) => hash === sent.hash),
      tooLittle: await refusal(wallet.sendTransaction({ to: wallet.address, value: 100000000 })),
      tooCheap: await refusal(wallet.sendTransaction({ to: wallet.address, gasPrice: 1000000000 })),
      usualTestAccount: await provider.getBalance("0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266"),
      cheats: await Promise.all(["anvil_setBalance", "eth_sendTransaction"].map((method) => refusal(provider.send(method, [])))),
      mirror: await get("https://testnet.mirrornode.hedera.com/api/v1/accounts/0.0.2"),
      mainnet: (await mainnet.json()).error.message,
    }`)}
    await (await jar.give("0x${"ab".repeat(20)}")).wait();
    await (await jar.tip({ value: ethers.parseEther("1") })).wait();`,
    {
      chain: {
        assertions: [
          { balanceChange: { by: -3.5 } },
          { balanceChange: { account: `0x${"AB".repeat(20)}`, by: 2.5 } },
          { transaction: { type: "any", atLeast: 4 } },
          { name: "twice", balanceChange: { by: -2.5 } },
          { name: "misspelt", balanceChange: { account: "alcie", by: 0 } },
        ],
      },
    },
  );
  const result = await project.cli(["validate", "--json"]);
  expect(result.open).toMatchObject([
    { id: "chain:twice", message: expect.stringMatching(/the local EVM shows .* by -3.5 HBAR/) },
    { id: "chain:misspelt", message: expect.stringContaining("No journey has acted as alcie") },
  ]);
  expect(seen(project)).toEqual({
    chainId: "296",
    inContract: "250000000",
    toWallets: ["2500000000000000000", "2500000000000000000"],
    sameHash: [true, true, true],
    tooLittle: expect.stringContaining("less than one tinybar"),
    tooCheap: expect.stringContaining("below the minimum"),
    usualTestAccount: "0",
    cheats: [expect.stringContaining("does not support"), expect.stringContaining("does not support")],
    mirror: 404,
    mainnet: "mainnet.hashio.io is not used with the local EVM",
  });
  expect(project.read("deployed.json")).toBe(TESTNET_ADDRESSES);
});

test("a deploy is judged by its receipts, and each starts on an empty chain", async () => {
  const earlier = `const file = process.env.OUTSIDE + "/earlier";
    if (fs.existsSync(file)) ${SAVE('[await provider.getCode(fs.readFileSync(file, "utf8")), jar.target === fs.readFileSync(file, "utf8")]')}
    fs.writeFileSync(file, jar.target);`;
  const project = await deploying("", {
    turns: [
      { write: { "deploy.cjs": 'console.log("Deployed")' } },
      { write: { "deploy.cjs": deployScript(`${earlier} await jar.tip({ gasLimit: 100000 });`) } },
      { write: { "deploy.cjs": deployScript(`${earlier} fs.writeFileSync("package.json", "{}");`) } },
    ],
  });
  project.commit();
  const run = await project.cli(["run", "--json"]);
  expect(ofType(run, "attempt.finished").map(({ open }) => open.map(({ message }) => message))).toEqual([
    ["The deploy exited with 0, but the signer made no transaction"],
    ["The deploy exited with 0, but 1 of its 2 transactions reverted (Tip at least 1 HBAR)"],
    [],
  ]);
  expect(seen(project)).toEqual(["0x", false]);
  expect(notices(run, "undone")).toMatchObject([
    { message: expect.stringContaining("deploy check changed package.json") },
  ]);
});

const CALLS_TOKEN_SERVICE = `
  function id(address who) external returns (uint32 number) {
    (bool ok, bytes memory data) = address(0x167).call(abi.encodeWithSignature("getAccountId(address)", who));
    if (ok) number = abi.decode(data, (uint32));
  }`;

test("a call to the token service is a fault without its emulator, even if the contract swallows it", async () => {
  const asks = `await jar.id(wallet.address).catch(() => {});
    const others = ["0x${"11".repeat(20)}", "0x${"22".repeat(20)}"];
    ${SAVE("[await provider.getCode(ethers.toBeHex(1032, 20)), ...(await Promise.all([wallet.address, ...others].map((who) => jar.id.staticCall(who).catch(() => 0))))]")}`;
  const project = await deploying(asks, { more: CALLS_TOKEN_SERVICE });
  const without = await project.cli(["validate"]);
  expect(without.code).toBe(3);
  expect(without.output).toMatch(/calls the token service \(0x167\).*\n(.*\n)*.*@hashgraph\/system-contracts-forking/);

  // It has the real package's interface, and keeps accounts' numbers where the real one does.
  const { runtime } = compile(
    `pragma solidity ^0.8.28; contract Service {
      function getAccountId(address who) external view returns (uint32, bool) {
        bytes32 slot = bytes32(abi.encodePacked(msg.sig, uint64(0), who));
        assembly { slot := sload(slot) }
        return (uint32(uint256(slot)), slot[0] == 0x01);
      }
    }`,
    "Service",
  );
  const folder = "node_modules/@hashgraph/system-contracts-forking";
  const install = { name: "install", command: `mkdir -p ${folder} && cp emulator.cjs ${folder}/index.js` };
  project.write({
    "emulator.cjs": `module.exports = { getHtsCode: () => "${runtime}", getHIP719Code: (token) => "0x00" + token.slice(-4) };`,
    ".harness/spec.yaml": { ...parse(project.read(".harness/spec.yaml")), baseline: { commands: [install] } },
  });
  const result = await project.cli(["validate"]);
  expect(result.code, result.output).toBe(0);
  const [tokenCode, ...numbers] = seen(project);
  expect(tokenCode).toBe("0x000408");
  expect(numbers[0]).toBe("2001");
  expect(new Set([...numbers, "0"]).size).toBe(4);
});

test("running out of the recipe's funding is a fault, and asking for a wild amount is the app's", async () => {
  const pay = (hbar) => `await jar.tip({ value: ethers.parseEther("${hbar}") });`;
  const project = await deploying(pay(20), { chain: { fundingHbar: 10 } });
  const short = await project.cli(["validate"]);
  expect([short.code, short.output]).toEqual([3, expect.stringContaining("Raise chainValidation.fundingHbar")]);
  project.write({ "deploy.cjs": deployScript(pay(10_000_000_000)) });
  const wild = await project.cli(["validate", "--json"]);
  expect(wild.open).toMatchObject([{ details: expect.stringContaining("needs 10000000000 HBAR") }]);
});

test("what only Hedera can answer is refused by name when the recipe loads, unless another network is chosen", async () => {
  const project = await dApp({
    steps: [{ mirror: { tokenMinted: {} } }],
    chain: { assertions: [{ name: "posted", topicMessage: { contains: "High water" } }] },
  });
  const refused = await project.cli(["run"]);
  expect(refused.code).toBe(2);
  expect(refused.output).toMatch(/spec.yaml:\d+:\d+ +posted: Only Hedera can answer topicMessage/);
  expect(refused.output).toContain("step 1 of route home: Only Hedera can answer tokenMinted");
  expect((await project.cli(["doctor", "--recipe-only", "--network", "testnet"])).code).toBe(0);
  const onTestnet = await project.cli(["validate", "--network", "testnet"]);
  expect([onTestnet.code, onTestnet.output]).toEqual([3, expect.stringContaining("HEDERA_OPERATOR_ID is not set")]);
});

test("the build follows the deploy, in the baseline and in open too", async () => {
  const build = "node -e \"process.exit(require('./deployed.json').abi ? 0 : 1)\"";
  const commands = [
    { name: "install", command: "true" },
    { name: "build", command: build },
  ];
  const project = await dApp({
    files: tipFeature(),
    recipe: { baseline: { commands } },
    turns: [{ write: { "notes.txt": "Tips" } }],
  });
  const run = await project.cli(["run", "--json"]);
  expect(run.code, JSON.stringify(run.events.at(-1))).toBe(0);
  const ran = ofType(run, "command.finished").map(({ phase, name }) => `${phase} ${name}`);
  expect(ran).toEqual(["baseline install", "baseline build", "assert install", "deploy contracts", "assert build"]);
  expect(project.git("diff", "--name-only", "main", "--", "deployed.json")).toBe("");

  const { seen: shown } = project.start(["open"]);
  await until(() => shown.output.includes("Ctrl-C"), "the app");
  expect(shown.output).toContain("Its contracts are on a local EVM");
  const deployed = await fetch(`${shown.output.match(/http:\S+/)[0]}/deployed.json`);
  expect(await deployed.json()).toHaveProperty("abi");
});

const SMALL_DEPLOY = script(`const sent = await (await wallet.sendTransaction({ data: "0x00" })).wait();
  fs.writeFileSync("deployed.txt", sent.contractAddress);`);
const deploy = { commands: [{ name: "contracts", command: "node deploy.cjs" }] };

test("what a later command makes of an address is not committed, and validate runs the baseline's generator", async () => {
  const codegen = { name: "codegen", command: "cp deployed.txt generated.txt" };
  const commands = [{ name: "install", command: "true" }, { name: "client", command: "touch client.js" }, codegen];
  const build = { name: "build", command: "cat client.js && grep 0x generated.txt && cmp deployed.txt generated.txt" };
  const project = createProject({
    files: {
      ".gitignore": "client.js\n",
      "deploy.cjs": SMALL_DEPLOY,
      "deployed.txt": "testnet",
      "generated.txt": "testnet",
      ".harness/validators/yarn.json": { commands: [codegen, build] },
    },
    recipe: { chainValidation: { network: "evm", deploy }, baseline: { commands } },
    turns: [{ write: { "notes.txt": "Tips" } }],
  });
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.git("log", "--format=%s", "--", "generated.txt")).toBe("Start");
  const validated = await project.cli(["validate"]);
  expect(validated.code, validated.output).toBe(0);
});

test("what the local EVM lacks does not stop the baseline of a run on Hedera", async () => {
  const hedera = await startHedera();
  const call = { id: 1, method: "eth_call", params: [{ to: `0x${"168".padStart(40, "0")}` }] };
  const project = createProject({
    files: { "deploy.cjs": `fetch(process.env.HARNESS_RPC_URL, { method: "POST", body: '${JSON.stringify(call)}' });` },
    env: hedera.env,
    recipe: { chainValidation: hedera.chainValidation({ network: "evm", deploy }) },
    turns: [{ write: { "notes.txt": "Tips" } }],
  });
  expect((await project.cli(["run"])).output).toContain("calls the exchange rate contract (0x168)");
  const onHedera = await project.cli(["run", "--json", "--network", "local", "--max-attempts", "1"]);
  expect(ofType(onHedera, "baseline.finished")).toMatchObject([{ passed: true }]);
});
