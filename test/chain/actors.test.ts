import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { page } from "../rig/app.ts";
import { contract, gradesOf, SCRIPTED_EVALUATOR, steps, withEvaluator } from "../rig/evaluation.ts";
import { dApp, tipFeature } from "../rig/evm.ts";
import { notices } from "../rig/feature.ts";
import { startHedera } from "../rig/hedera.ts";
import { tempDir } from "../rig/project.ts";
import { handler, smokeProject, validate } from "../stages/smoke/rig.ts";

/** The server pays with the key that the page found, so a payment succeeds only from that key's own account. */
const pay = ({ node }) => `(async () => {
  const sdk = require(${JSON.stringify(createRequire(import.meta.url).resolve("@hiero-ledger/sdk"))});
  const { key, from, to } = request.headers;
  const client = sdk.Client.forNetwork({ "${node.address}": "0.0.3" }, { scheduleNetworkUpdate: false });
  client.setOperator(from, sdk.PrivateKey.fromStringECDSA(key));
  const transfer = new sdk.TransferTransaction().addHbarTransfer(from, -1).addHbarTransfer(to, 1);
  await (await transfer.execute(client)).getReceipt(client);
  client.close();
  (globalThis.paid ??= []).push(from + " paid " + to);
  response.end();
})()`;

const PAYMENTS = page(`
  <label>From <input id="from"></label> <label>To <input id="to"></label> <button onclick="pay()">Pay</button>
  <button onclick="throw Error('Out of order')">Break</button> <p id="note"></p> <p id="list"></p> <p>{{not.aField}}</p>
  <script>
    note.textContent = "Stored: " + (localStorage.sent ?? "none") + ", cookie: " + (document.cookie || "none");
    fetch("/paid").then((response) => response.text()).then((text) => { list.textContent = text; });
    async function pay() {
      note.textContent = "Paying";
      await fetch("/pay", { headers: { key: localStorage["burnerWallet.pk"], from: from.value, to: to.value } });
      localStorage.sent = document.cookie = "sent=1";
      note.textContent = "Paid";
    }
  </script>`);

test("each actor of a journey has a wallet, storage and cookies of their own, and a failure says whose it was", async () => {
  const hedera = await startHedera();
  const payment = [
    { fill: "From", with: "{{alice.accountId}}" },
    { fill: "To", with: "{{Bob.accountId}}" },
    { click: "Pay", hold: true },
    { see: "Paying" },
    { release: true },
    { see: "Paid" },
    { mirror: { balanceChange: { account: "bob", by: 1 } } },
    { as: "bob" },
    { see: "{{alice.accountId}} paid {{bob.accountId}}" },
    { see: "Stored: none, cookie: none" },
    { mirror: { as: "alice", balanceChange: { by: -1 } } },
    { as: "alice", see: "Stored: sent=1, cookie: sent=1" },
    { see: "{{not.aField}}" },
  ];
  const idle = [{ as: "alice" }, { click: "Break" }, { as: "bob" }, { mirror: { transaction: "any" } }];
  const routes = [
    { name: "payment", path: "/pay-page#form", as: "alice", steps: payment },
    { name: "idle", path: "/pay-page", steps: idle },
  ];
  const pages = {
    "/pay-page": PAYMENTS,
    "/pay": handler(pay(hedera)),
    "/paid": handler("response.end(globalThis.paid?.join())"),
  };
  const recipe = { chainValidation: hedera.chainValidation() };
  const project = await smokeProject(pages, { smoke: { routes }, recipe, env: hedera.env });

  const { open } = await project.cli(["validate", "--chain", "--json"]);
  expect(open.map(({ id }) => id.replace("playwright:route:", ""))).toEqual(["idle:steps", "idle:exception"]);
  const [{ message, trace, screenshot }] = open;
  expect(message).toMatch(/step 4 \(mirror .*, as bob\) failed: .*bob.* made no transaction/);
  expect(existsSync(screenshot)).toBe(true);
  const alices = unzipSync(readFileSync(trace.replace(".trace", ".alice.trace")));
  expect(Buffer.concat(Object.values(alices)).toString()).toContain("Break");
  expect([hedera.signers().length, hedera.stranded()]).toEqual([3, 0]);

  const skipped = (await validate(project)).of("notice").filter(({ message }) => /name an actor/.test(message));
  expect(skipped).toHaveLength(2);
});

/** Recorded on Hedera, in the spelling that format 1 had before there were actors. */
const TOPIC_PROOF = `version: 1
recipe: tides
contract: .harness/contract.json
brief: sha256:5f0c1e7a9b3d2c48
assertion: { id: posted, statement: A notice is posted., executableWithTestSigner: true }
signer: true
steps:
  - goto: /board
  - mirror: { topicMessage: { contains: High water } }
  - mirror: { transaction: { type: any } }
`;

test("on the local EVM, proofs with several people start from the deploy, and replay in a fresh clone with no secret", async () => {
  const signs = (statement) => ({ statement, executableWithTestSigner: true });
  const assertions = {
    tip: signs("A tip adds to the total."),
    give: signs("The jar can be given away."),
    idle: signs("The jar takes a transaction."),
    shown: "The total is shown.",
    posted: signs("A notice is posted."),
  };
  // "Sent" and "Recipient" are only in the work's files, which spares the trial on the commit before it.
  const tip = [{ click: "Tip" }, { see: "Total: 1.0 HBAR" }, { see: "Sent" }];
  const project = withEvaluator(
    await dApp({
      steps: [{ as: "alice" }, ...tip],
      files: { ".harness/contract.json": contract(assertions), ".harness/proofs/posted.yaml": TOPIC_PROOF },
      recipe: { agent: "claude", contract: ".harness/contract.json", validator: SCRIPTED_EVALUATOR },
      turns: [{ write: tipFeature() }],
      env: { HARNESS_EVAL_PARALLEL: "2", HARNESS_CHAIN_GRACE_S: "1" },
    }),
  );
  const paid = { mirror: { balanceChange: { by: -1 } } };
  const give = [
    { as: "bob", see: "You are {{bob.evmAddress}}" },
    { fill: "Recipient", with: "{{alice.evmAddress}}" },
    { click: "Give" },
    { see: "Sent" },
    { mirror: { balanceChange: { account: "alice", by: 1 } } },
  ];
  const script = {
    tip: [steps([{ as: "alice" }, { goto: "/" }, ...tip, paid, { as: "signer" }, tip[1]], { pass: "Tipped." })],
    give: [
      steps([{ goto: "/", as: "alice" }, ...tip, paid, ...give], { fresh: true, pass: "Given." }),
      { browser_evaluate: { function: "() => document.body.innerText + localStorage.getItem('burnerWallet.pk')" } },
      steps([{ mirror: { topicMessage: {} } }]),
      steps([..."cdefgh"].map((as) => ({ as }))),
    ],
    // Another conversation's tip is neither evidence nor part of the total.
    shown: [
      steps([{ goto: "/" }, { see: "Total: 0.0 HBAR" }, { see: "Recipient" }], { pass: "Shown." }),
      steps([{ click: "Tip" }, { see: "Sent" }]),
    ],
    idle: [
      steps([{ goto: "/" }, { click: "Give" }, { see: "That did not work" }], { fresh: true, pass: "It says so." }),
      steps(tip, { pass: "Tipped." }),
    ],
  };
  project.evaluator(script);
  const run = await project.cli(["run", "--json"]);

  expect(run.code, run.output).toBe(0);
  expect(gradesOf(run)).toEqual([
    { tip: "judged pass", give: "judged pass", idle: "judged pass", shown: "judged pass" },
  ]);
  const { prompt, tools, calls } = project.evaluations()[1];
  expect(prompt).toMatch(/local EVM.*no mirror node.*\{\{alice\.evmAddress\}\}.*puts it back/s);
  expect(prompt + JSON.stringify(tools)).not.toContain("mirror_get");
  const [, given, read, refused, crowded, unsigned] = calls.map(({ text }) => text);
  const [, bob] = /bob has account \S+ and address (0x\w{40})/.exec(given);
  expect(read.toLowerCase()).toContain(`you are ${bob}`);
  expect(read).not.toMatch(/[\da-f]{64}/);
  expect(refused).toContain("Only Hedera can answer topicMessage");
  expect(crowded).toContain("8 actors at most");
  expect(unsigned).toContain("Recorded as a failure");

  const name = readdirSync(join(project.dir, ".harness/proofs")).find((each) => each.startsWith("give"));
  expect(parse(project.read(`.harness/proofs/${name}`)).steps).toEqual([
    { goto: "/", as: "alice" },
    ...tip,
    paid,
    { as: "bob" },
    { see: "You are {{bob.evmAddress}}" },
    ...give.slice(1),
    { mirror: { transaction: { type: "ANY" }, as: "bob" } },
  ]);

  const clone = join(project.outside, "clone");
  project.git("clone", "-q", ".", clone);
  const validated = await project.cli(["validate", "--json"], { cwd: clone, env: { HOME: tempDir() } });
  expect([validated.code, Object.values(gradesOf(validated)[0])]).toEqual([0, Array(4).fill("replayed pass")]);
  const skipped = { message: expect.stringMatching(/Not checked: posted.* only Hedera can answer/) };
  for (const each of [run, validated])
    expect(notices(each, "skipped")).toContainEqual(expect.objectContaining(skipped));
  expect(project.read(".harness/proofs/posted.yaml")).toBe(TOPIC_PROOF);

  const exported = join(project.outside, "proofs.spec.mjs");
  await project.cli(["report", "--playwright", exported]);
  execFileSync(process.execPath, ["--check", exported]);
  expect(readFileSync(exported, "utf8").match(/run hedera-harness validate"/g)).toHaveLength(5);
});
