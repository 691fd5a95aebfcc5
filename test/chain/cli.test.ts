import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { HBAR } from "../rig/hedera/ledger.ts";
import { newKey, signerFiles, startHedera } from "../rig/hedera.ts";
import { createProject, ROOT, tempDir, until } from "../rig/project.ts";

const projectOn = (hedera, { chain, recipe, ...rest } = {}) =>
  createProject({ env: hedera.env, recipe: { chainValidation: hedera.chainValidation(chain), ...recipe }, ...rest });

test("doctor checks the operator's variables, account, key and balance, and never shows a key", async () => {
  const hedera = await startHedera({ curve: "ED25519" });
  const project = projectOn(hedera);
  const doctor = async (env) => {
    const { code, output } = await project.cli(["doctor", "--no-browser"], { env });
    expect(output).not.toContain((env.HEDERA_OPERATOR_KEY ?? hedera.operator.secret).slice(-40));
    return `${code} ${output}`;
  };
  expect(await doctor({ HEDERA_OPERATOR_KEY: newKey().key.hex })).toMatch(
    /^1 .*HEDERA_OPERATOR_KEY holds a public key/s,
  );
  expect(hedera.mirror.requests).toEqual([]);

  const poor = hedera.addAccount({ balance: 10n * HBAR, hollow: true });
  expect(await doctor({})).toMatch(/^0 .*ED25519.*1000 HBAR/s);
  expect(await doctor({ HEDERA_OPERATOR_ID: "0.0.9" })).toMatch(/^1 .*0\.0\.9 in HEDERA_OPERATOR_ID does not exist/s);
  expect(await doctor({ HEDERA_OPERATOR_KEY: poor.secret })).toMatch(/^1 .*does not match the account/s);
  expect(await doctor({ HEDERA_OPERATOR_ID: poor.id, HEDERA_OPERATOR_KEY: poor.secret })).toMatch(
    /^1 .*needs 11 HBAR/s,
  );
  expect(hedera.node.submissions).toEqual([]);
});

test("mainnet, and a key in place of its variable's name, are refused", async () => {
  const hedera = await startHedera();
  const operator = { accountIdEnv: "HEDERA_OPERATOR_ID", privateKeyEnv: `0x${hedera.operator.secret}` };
  const project = projectOn(hedera, { chain: { network: "mainnet", operator } });
  const { code, output } = await project.cli(["validate"]);
  expect(code).toBe(2);
  expect(output).toMatch(/mainnet is refused.*and not its value/s);
  expect(output).not.toContain(hedera.operator.secret);
});

test("validate --chain works from the package's own files alone and prints only JSON, and plain validate needs no SDK", async () => {
  const hedera = await startHedera();
  const project = projectOn(hedera, {
    chain: {
      assertions: [{ name: "minted", tokenMinted: { token: "TIDE" } }],
    },
  });
  const installed = tempDir();
  for (const part of ["dist", "prompts", "package.json"])
    cpSync(join(ROOT, part), join(installed, part), { recursive: true });
  const validate = (...flags) =>
    execa(process.execPath, [join(installed, "dist/cli.js"), "validate", ...flags], {
      cwd: project.dir,
      env: project.env,
      extendEnv: false,
      reject: false,
    });

  const onChain = await validate("--chain", "--json");
  expect([onChain.exitCode, onChain.stderr]).toEqual([1, ""]);
  // With no packages beside it, the SDK cannot find an optional one, which must not make it print.
  const events = onChain.stdout.split("\n").map((line) => JSON.parse(line));
  expect(events.at(-1).open).toMatchObject([
    { message: expect.stringMatching(/"minted" failed.*made no transaction/) },
  ]);
  expect([hedera.signers()[0].deleted, hedera.stranded()]).toEqual([true, 0]);

  const chunks = readdirSync(join(installed, "dist")).map((name) => join(installed, "dist", name));
  const sdk = chunks.filter((path) => statSync(path).isFile() && readFileSync(path, "utf8").includes("CryptoService"));
  expect(sdk).toHaveLength(1);
  rmSync(sdk[0]);
  const plain = await validate();
  expect(plain).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/skipped.*--chain/) });
  expect(hedera.signers()).toHaveLength(1);
});

test("Ctrl-C sweeps the signer, and sweep is refused while the run is active", async () => {
  const hedera = await startHedera();
  const project = projectOn(hedera, { turns: [{ hang: true }] });
  const run = project.start(["run"]);
  await until(() => existsSync(join(project.outside, "hanging")), "the agent");
  expect(await project.cli(["sweep"])).toMatchObject({ code: 2, stderr: expect.stringContaining("A run is active") });
  expect(hedera.stranded()).toBe(100);

  run.child.kill("SIGINT");
  expect((await run.done).code).toBe(130);
  expect([hedera.signers()[0].deleted, hedera.stranded(), signerFiles(project.dir)]).toEqual([true, 0, []]);
});

test("sweep recovers a signer whose id a crash hid, and those of earlier releases", async () => {
  const hedera = await startHedera();
  const project = projectOn(hedera);
  hedera.node.intercept = () => "hang";
  const run = project.start(["run"]);
  await until(() => hedera.signers().length > 0, "the funding");
  run.child.kill("SIGKILL");
  await run.done;
  project.git("clean", "-fdx");
  expect(JSON.parse(readFileSync(signerFiles(project.dir)[0]))).not.toHaveProperty("accountId");

  const older = hedera.addAccount({ balance: 5n * HBAR });
  const fileOf = ({ id, secret, evmAddress }) => ({
    accountId: id,
    privateKeyHex: `0x${secret}`,
    evmAddress,
    network: "local",
  });
  const damaged = JSON.stringify(fileOf(older)).slice(0, -1);
  project.write({
    ".harness/runs/1-old/chain-signer.json": `\ufeff${JSON.stringify(fileOf(older))}\r\n`,
    ".harness/runs/2-before-a-reset/chain-signer.json": fileOf({ ...newKey(), id: hedera.operator.id }),
    ".harness/runs/3-damaged/chain-signer.json": damaged,
    ".harness/runs/4-newer/chain-signer.json": { ...fileOf(older), version: 2 },
    ".harness/runs/5-elsewhere/chain-signer.json": { ...fileOf(older), network: "previewnet" },
  });
  hedera.node.intercept = () => undefined;
  hedera.mirror.lagMs = 300;
  const { code, output } = await project.cli(["sweep"]);

  expect(code, output).toBe(1);
  expect(output.match(/^Swept/gm)).toHaveLength(2);
  expect(output).not.toContain(older.secret);
  expect(hedera.stranded()).toBe(-5);
  expect(
    signerFiles(project.dir)
      .map((path) => /\d-[a-z]+(?=.chain)/.exec(path)?.[0])
      .sort(),
  ).toEqual(["3-damaged", "4-newer", "5-elsewhere"]);
});

test("a mirror outage stops the run with no repair, and the next run reuses a signer that was kept", async () => {
  const hedera = await startHedera();
  const project = projectOn(hedera, {
    chain: { sweepBack: false, assertions: [{ transaction: "TOKENASSOCIATE" }] },
    turns: [{ write: { "tides.txt": "high" } }],
  });
  hedera.mirror.intercept = (path) => path.endsWith("/contracts/results") && 503;
  const outage = await project.cli(["run"], { env: { HARNESS_CHAIN_TIMEOUT_S: "3" } });
  expect(outage).toMatchObject({ code: 3, output: expect.stringContaining("HTTP 503") });

  const { id } = hedera.signers()[0];
  hedera.mirror.intercept = (path) =>
    void (path.endsWith("/contracts/results") && hedera.ledger.transact({ payer: id, name: "TOKENASSOCIATE" }));
  const again = await project.cli(["run"]);
  expect(again).toMatchObject({ code: 0, output: expect.stringContaining(`Reusing the signer ${id}`) });
  expect([project.calls().length, hedera.stranded()]).toEqual([1, 100]);

  expect((await project.cli(["sweep"])).code).toBe(0);
  expect([hedera.stranded(), signerFiles(project.dir)]).toEqual([0, []]);
});

test("a BUSY node and a lagging mirror are waited out, and a signer that fees have drained is a fault", async () => {
  const hedera = await startHedera();
  const project = projectOn(hedera, {
    chain: { fundingHbar: 0.002, assertions: [{ transaction: { type: "TOKENASSOCIATE", atLeast: 3 } }] },
    turns: [{ write: { "tides.txt": "high" } }],
  });
  let [busy, affordable] = [2, 2];
  hedera.node.intercept = () => (busy-- > 0 ? "BUSY" : undefined);
  hedera.mirror.lagMs = 200;
  hedera.mirror.intercept = (path) => {
    if (path.endsWith("/contracts/results"))
      for (; affordable > 0; affordable--)
        hedera.ledger.transact({ payer: hedera.signers()[0].id, name: "TOKENASSOCIATE" });
  };
  const { code, output } = await project.cli(["run"]);
  expect([code, project.calls().length], output).toEqual([3, 1]);
  expect(output).toMatch(/ran out of funds: fees took 0.002 HBAR.*fundingHbar/s);

  hedera.node.intercept = () => "BUSY";
  const stuck = await project.cli(["run"], { env: { HARNESS_CHAIN_TIMEOUT_S: "1" } });
  expect(stuck).toMatchObject({ code: 3, output: expect.stringContaining("stayed BUSY") });
  expect([project.calls().length, hedera.stranded()]).toEqual([1, 0]);
});
