import { readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import {
  click,
  contract,
  go,
  gradedProject,
  gradesOf,
  report,
  SCRIPTED_EVALUATOR,
  see,
  withEvaluator,
} from "../rig/evaluation.ts";
import { signerFiles, startHedera } from "../rig/hedera.ts";
import { createProject } from "../rig/project.ts";

const MESSAGE = `High water ${"≈".repeat(400)} at Brest`;

/** The app's own use of the SDK. */
const wallet = ({ node }) => `
exports.send = async (id, key, build) => {
  const sdk = require(${JSON.stringify(createRequire(import.meta.url).resolve("@hiero-ledger/sdk"))});
  const client = sdk.Client.forNetwork({ "${node.address}": "0.0.3" }, { scheduleNetworkUpdate: false });
  client.setOperator(id, sdk.PrivateKey.fromStringECDSA(key));
  await (await build(sdk).execute(client)).getReceipt(client);
  client.close();
};`;

/** It signs with the key that the page found in localStorage, and carelessly logs it. */
const SERVER = `
require("node:http").createServer(async (request, response) => {
  if (request.method === "POST") {
    console.log("signing with", request.headers.key, process.env.APP_KEY, process.env.HEDERA_OPERATOR_KEY, "through", process.env.APP_RELAY);
    if (!process.env.APP_KEY.endsWith(request.headers.key.slice(2))) return response.writeHead(500).end();
    await require("./wallet.cjs").send(process.env.APP_ID, request.headers.key, (sdk) =>
      new sdk.TopicMessageSubmitTransaction({ topicId: "0.0.77", message: "${MESSAGE}" }));
  }
  response.writeHead(200, { "content-type": "text/html" }).end(require("node:fs").readFileSync("pages/index.html"));
}).listen(process.env.PORT ?? 0, "127.0.0.1", function () { console.log("Local: http://127.0.0.1:" + this.address().port); });`;

const form = (send) =>
  page(
    `<button onclick="${send}.then(() => { toast.textContent = 'Posted on chain'; console.log(localStorage['burnerWallet.pk']) })">Post</button><p id="toast"></p>`,
  );
const LYING = form("Promise.resolve()");
const HONEST = form("fetch('/', { method: 'POST', headers: { key: localStorage['burnerWallet.pk'] } })");
const expose = { serverEnv: { APP_ID: "accountId", APP_KEY: "privateKeyDer", APP_RELAY: "rpcUrl" } };

/** Every file, trace and git object of the project, and what the scripted agents were given. */
function everythingKept(project) {
  const files = readdirSync(project.outside, { recursive: true }).map((path) => join(project.outside, path));
  const texts = files
    .filter((path) => statSync(path).isFile())
    .flatMap((path) => (path.endsWith(".zip") ? Object.values(unzipSync(readFileSync(path))) : readFileSync(path)))
    .map((bytes) => Buffer.from(bytes).toString("latin1"));
  return [...texts, project.git("cat-file", "--batch-all-objects", "--batch")].join("\n").toLowerCase();
}

/** Notes each signer's key when it is funded, as the file is gone by the end. */
function watchKeys(hedera, project) {
  const keys = new Set([hedera.operator.secret]);
  hedera.node.intercept = () => {
    for (const path of signerFiles(project.dir)) keys.add(JSON.parse(readFileSync(path)).privateKeyHex.slice(2));
  };
  return keys;
}

test("a success toast that lies fails, the repair passes, and neither key is kept anywhere", async () => {
  const hedera = await startHedera();
  const deploy = `
    console.log(process.env);
    require("./wallet.cjs").send(process.env.HEDERA_OPERATOR_ID, process.env.HEDERA_OPERATOR_KEY, (sdk) =>
      new sdk.TokenCreateTransaction({ tokenName: "Tide", tokenSymbol: "TIDE", treasuryAccountId: process.env.HARNESS_SIGNER_ACCOUNT_ID })
        .setMaxTransactionFee(5));
    require("node:fs").writeFileSync("deployed.json", JSON.stringify({ by: process.env.HARNESS_SIGNER_ACCOUNT_ID }));`;
  const app = await webApp({
    files: {
      "server.cjs": SERVER,
      "wallet.cjs": wallet(hedera),
      "deploy.cjs": deploy,
      "deployed.json": {},
      ".harness/contract.json": contract({
        C1: { statement: "Post puts the tide on chain", executableWithTestSigner: true },
      }),
    },
    recipe: {
      agent: "claude",
      contract: ".harness/contract.json",
      validator: SCRIPTED_EVALUATOR,
      chainValidation: hedera.chainValidation({
        expose: { ...expose, envVars: ["HEDERA_OPERATOR_ID", "HEDERA_OPERATOR_KEY"] },
        deploy: { commands: [{ name: "token", command: "node deploy.cjs" }] },
        assertions: [{ tokenCreated: { symbol: "TIDE" } }, { topicMessage: { contains: MESSAGE } }],
      }),
    },
  });
  const turns = [LYING, HONEST].map((html) => ({ write: { "pages/index.html": html } }));
  const project = withEvaluator(createProject({ ...app, turns, env: hedera.env }));
  const lookUp = { mirror_get: { path: "/api/v1/topics/0.0.77/messages" } };
  project.evaluator({ C1: [go("/"), click("Post"), see("Posted on chain"), lookUp, report({ passed: true })] });
  const keys = watchKeys(hedera, project);
  const run = await project.cli(["run", "--json"]);

  expect(run.code, run.output).toBe(0);
  expect(gradesOf(run)).toEqual([{ C1: "judged fail" }, { C1: "judged pass" }]);
  expect(project.calls()[1].prompt).toContain("no transaction");
  expect(project.evaluations()[1].calls.find(({ name }) => name === "mirror_get").text).toContain("High water");

  const [signer] = hedera.signers();
  expect(JSON.parse(project.git("show", "HEAD:deployed.json"))).toEqual({ by: signer.id });
  expect(project.git("status", "--porcelain")).toBe("");
  expect(run.output).toMatch(/Topped up.*left behind, because it is a token's treasury/s);
  expect([hedera.signers().length, signer.balance, hedera.stranded()]).toEqual([1, 0n, 0]);

  const kept = everythingKept(project) + run.output.toLowerCase();
  expect(kept).toContain("signing with");
  expect(kept).toContain(`through ${hedera.chainValidation().local.relay}`);
  expect([...keys].map((key) => kept.includes(key))).toEqual([false, false]);
});

test("a journey's mirror step needs a transaction of its own, and its trace holds no key", async () => {
  const hedera = await startHedera();
  const posted = { mirror: { topicMessage: { matches: "^High water .* at Brest$" } } };
  const routes = [{ name: "post", path: "/", steps: [{ click: "Post" }, { see: "Posted on chain" }, posted] }];
  const app = await webApp({
    smoke: { routes },
    files: { "server.cjs": SERVER, "wallet.cjs": wallet(hedera), "pages/index.html": HONEST },
    recipe: { chainValidation: hedera.chainValidation({ expose, sweepBack: false }) },
  });
  const project = createProject({ ...app, env: hedera.env });
  const keys = watchKeys(hedera, project);
  hedera.mirror.lagMs = 300;
  const honest = await project.cli(["validate", "--chain"]);
  expect(honest.code, honest.output).toBe(0);

  project.write({ "pages/index.html": LYING });
  const lying = await project.cli(["validate", "--chain", "--json"]);
  expect(hedera.signers()).toHaveLength(1);
  expect(lying.open).toMatchObject([{ route: "/", message: expect.stringContaining("Expected a topic message") }]);

  expect((await project.cli(["sweep"])).code).toBe(0);
  expect(lying.open[0].trace).toMatch(/\.zip$/);
  const kept = everythingKept(project);
  expect([...keys].map((key) => kept.includes(key))).toEqual([false, false]);
});

test("validate-semantic deploys and sweeps too", async () => {
  const hedera = await startHedera();
  const deploy = { commands: [{ name: "contracts", command: 'echo "no gas for $HARNESS_SIGNER_ACCOUNT_ID"; exit 1' }] };
  const project = await gradedProject({
    assertions: { C1: "The tide is shown" },
    recipe: { chainValidation: hedera.chainValidation({ deploy }) },
    env: hedera.env,
  });
  const { open } = await project.cli(["validate-semantic", "--json"]);

  const [signer] = hedera.signers();
  expect(open).toMatchObject([{ id: "chain-deploy:contracts", details: expect.stringContaining(signer.id) }]);
  expect([signer.deleted, hedera.stranded()]).toEqual([true, 0]);
});
