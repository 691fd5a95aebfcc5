import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { page } from "../rig/app.ts";
import { go, gradedProject, report } from "../rig/evaluation.ts";
import { notices, openIds } from "../rig/feature.ts";
import { createProject, LESS_RECORDS } from "../rig/project.ts";
import { hex, letters, mnemonic, pem } from "../stages/assert/samples.ts";

const textBelow = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");
const commands = (...lines) => ({
  ".harness/validators/yarn.json": { commands: lines.map((command, at) => ({ name: `check-${at}`, command })) },
});
const leaked = (values, text) => Object.keys(values).filter((name) => text.includes(values[name]));

/** What must never show, each as it would be printed alone. */
const SECRETS = {
  testnet: hex("testnet"),
  listed: hex("second"),
  phrase: "ábaco abdomen abeja abierto abogado abono aborto abrazo abrir abuelo abuso acabar",
  jwt: `eyJhbGciOiJIUzI1NiJ9.${letters("claims", 30)}.${letters("signature", 43)}`,
  password: "Tr0ub4dor&3",
  inAddress: letters("rpc", 32),
  database: "p@ss,w0rd/x",
  commentedOut: letters("old", 24),
  afterHash: "k9#mQ2vLx7",
  worker: letters("worker", 20),
};
const ENV_FILES = {
  ".env": [
    `PRIVATE_KEY_TESTNET=0x${SECRETS.testnet}`,
    `OTHERS=0x${hex("first")},0x${SECRETS.listed}`,
    `WORDS="${SECRETS.phrase}"`,
    `SERVICE_ROLE=${SECRETS.jwt}`,
    `export LOGIN='${SECRETS.password}'`,
    `RPC=https://hedera.example.com/v2/${SECRETS.inAddress}`,
    `DATABASE_URL=postgres://app:${encodeURIComponent(SECRETS.database)}@localhost:5432/tides`,
    `# SERVICE_ROLE=${SECRETS.commentedOut}`,
    `SMTP_PASS=${SECRETS.afterHash}`,
    "DB_PASSWORD=swordfish",
    "JWT_SECRET=secret",
    "PORT=3000\nNETWORK=testnet\nACCOUNT_ID=0.0.4321\nMODEL=gpt-4o-mini\nTOKEN_NAME=Tide Token",
    `NEXT_PUBLIC_PROJECT_ID=${hex("project").slice(0, 32)}`,
    "SESSION_SECRET=k3Jd9sLq0PzX7vBn",
  ].join("\r\n"),
  "api/.dev.vars": `WORKER=${SECRETS.worker}\n`,
};
const PUBLIC = ["PORT=3000", "testnet", "0.0.4321", "gpt-4o-mini", "Tide Token", "k3Jd9sLq0PzX7vBn", "/v2/[REDACTED]"];
const USERS = { ".gitignore": ".env\n.dev.vars\n", ".env.example": "SESSION_SECRET=k3Jd9sLq0PzX7vBn\n", ...ENV_FILES };

test.each(["run", "validate"])(
  "%s prints and writes no secret of the env files, and all that is public",
  async (mode) => {
    const project = createProject({
      files: { ...USERS, ...commands('cat .env api/.dev.vars "$OUTSIDE/alone"; exit 1') },
      recipe: { maxAttempts: 2 },
      turns: [{ write: { "a.js": "" } }, { write: { "b.js": "" } }],
    });
    project.write({ "../alone": Object.values(SECRETS).join("\n"), "../out/summary.md": "" });
    const out = join(project.outside, "out");
    const result = await project.cli([mode, "--json", "--junit", join(out, "junit.xml")], {
      env: { GITHUB_STEP_SUMMARY: join(out, "summary.md") },
    });

    expect(openIds(result)).toEqual(["command:check-0"]);
    const files = textBelow(out, join(project.dir, ".harness/runs"), join(project.dir, ".git/hedera-harness"));
    const seen = [result.output, files, project.git("log", "-p", "--all"), JSON.stringify(project.calls())].join("\n");
    expect(leaked({ ...SECRETS, word: "swordfish" }, seen)).toEqual([]);
    expect(PUBLIC.filter((text) => !files.includes(text))).toEqual([]);
    expect(textBelow(out)).toContain("[REDACTED]");
  },
);

test("a secret of the env files is a finding in any file, and a value that honest work may repeat is none", async () => {
  const copies = Object.fromEntries(Object.entries(SECRETS).map(([name, value]) => [`${name}.txt`, `x = ${value};`]));
  const honest = [
    'import postgres from "postgres"; // the secret swordfish',
    'fetch("https://hedera.example.com/v2/" + key, { model: "gpt-4o-mini", name: "Tide Token", port: 3000 });',
    `const project = "${hex("project").slice(0, 32)}", fallback = "k3Jd9sLq0PzX7vBn";`,
    "JWT_SECRET=secret",
  ];
  const write = { ...copies, "compose.yml": "DB_PASSWORD: swordfish", "honest.js": honest.join("\n") };
  const project = createProject({ files: USERS, turns: [{ write }] });
  const expected = [...Object.keys(copies), "compose.yml"].map((file) => `secret-pattern:known-secret:${file}`).sort();

  const run = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(openIds(run).sort()).toEqual(expected);
  expect(run.open.map(({ category }) => category)).toContain("secret");
  expect(notices(run, "review").map(({ message }) => message)).toEqual([
    expect.stringMatching(/^honest.js:4 .*stand-in/),
  ]);
  expect(project.git("diff", "--name-only", "main", "HEAD", "--", LESS_RECORDS)).toBe("honest.js");

  project.write(write);
  const validation = await project.cli(["validate", "--json"]);
  expect(openIds(validation).sort()).toEqual(expected);
  expect(leaked(SECRETS, run.output + validation.output)).toEqual([]);
});

test("draft's agent gets no secret from any env file, ignored, unignored or tracked, and prints none", async () => {
  const names = [".dev.vars", ".dev.vars.staging", "api/prod.env", ".env.local", ".env.staged", ".env.development"];
  const values = Object.fromEntries(names.map((name) => [name, letters(name, 24)]));
  const project = createProject({
    files: { ".gitignore": ".env.local\n", ".env.development": "PORT=3000\n" },
    turns: [
      { sh: 'mkdir -p "$OUTSIDE/seen"; cp -R . "$OUTSIDE/seen"; git log -p > "$OUTSIDE/seen/log"; cat "$OUTSIDE/all"' },
    ],
  });
  project.write(Object.fromEntries(names.map((name) => [name, `PORT=3000\nVALUE=${values[name]}\n`])));
  project.write({ ".env.sample": "VALUE=<yours>\n", "../all": Object.values(values).join("\n") });
  project.git("add", ".env.staged");

  const { output } = await project.cli(["draft"]);
  expect(leaked(values, textBelow(join(project.outside, "seen")))).toEqual([]);
  expect(leaked(values, output + textBelow(join(project.dir, ".harness/runs")))).toEqual([]);
  expect(project.read("../seen/.dev.vars")).toBe("PORT=3000\nVALUE=\n");
  expect(project.read("../seen/.env.sample")).toBe("VALUE=<yours>\n");
});

test("validate-semantic's evaluator finds no secret in its files or on a page", async () => {
  const project = await gradedProject({
    assertions: { C1: "It welcomes." },
    files: { ".gitignore": ".env\npages/debug.html\n" },
  });
  project.write({ ...ENV_FILES, "pages/debug.html": page(`<p>${SECRETS.jwt} ${SECRETS.worker}</p>`) });
  project.evaluator({ C1: [{ sh: 'cp -R . "$OUTSIDE/seen"' }, go("/debug"), report()] });

  const { output } = await project.cli(["validate-semantic"]);
  const calls = JSON.stringify(project.evaluations());
  expect(calls).toContain("[REDACTED] [REDACTED]");
  const files = textBelow(join(project.outside, "seen"), join(project.dir, ".harness/runs"));
  expect(leaked(SECRETS, output + calls + files)).toEqual([]);
});

test("against a base, a secret that only the branch has committed is not public", async () => {
  const project = createProject({ files: USERS });
  const added = { "leak.js": SECRETS.password, "fallback.js": "k3Jd9sLq0PzX7vBn" };
  project.git("switch", "-qc", "feature");
  project.commit(added);
  const result = await project.cli(["validate", "--json"]);
  expect(openIds(result).filter((id) => id.startsWith("secret"))).toEqual(["secret-pattern:known-secret:leak.js"]);
  expect(result.output).not.toContain(SECRETS.password);
});

test("a key that nothing announced is redacted on sight, in pieces too, and a hash is left", async () => {
  const key = pem("rsa", { modulusLength: 1024 });
  const unknown = { named: hex(1), listed: hex(2), der: hex(3), token: `ghp_${letters("token", 36)}` };
  const printed = [
    `\u001b[1mprivateKey\u001b[22m: \u001b[32m'0x${unknown.named}'\u001b[39m`,
    `Private Keys\n============\n(0) 0x${hex(4)}\n(1) 0x${unknown.listed}`,
    JSON.stringify({ text: `302e020100300506032b657004220420${unknown.der}\n${unknown.token}\n${mnemonic(16)}` }),
    key,
    `error: transaction 0x${hex(5)} reverted\n`,
  ].join("\n");
  const drip = `const text = fs.readFileSync(process.env.OUTSIDE + "/printed", "utf8");
    for (const piece of text.match(/[^]{1,37}/g)) {
      process.stdout.write(piece);
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    process.exitCode = 1;`;
  const project = createProject({
    files: { "drip.mjs": `import fs from "node:fs";\n${drip}`, ...commands("node drip.mjs") },
    recipe: { maxAttempts: 2 },
    turns: [{ write: { "a.js": "" }, sh: 'cat "$OUTSIDE/printed"' }, { write: { "b.js": "" } }],
  });
  project.write({ "../printed": printed });

  const { output } = await project.cli(["run"]);
  const seen = [output, project.calls()[1].prompt, textBelow(project.runDir()), project.git("log")].join("\n");
  expect(leaked({ ...unknown, phrase: mnemonic(16).slice(0, 20), ...key.split("\n").slice(1, -2) }, seen)).toEqual([]);
  expect(project.calls()[1].prompt).toContain(hex(5));
});

test("no agent, install or check inherits the operator's key from the shell", async () => {
  const dump = (name) => `env > "$OUTSIDE/env/${name}"`;
  const project = createProject({
    env: { HEDERA_OPERATOR_KEY: `0x${hex("operator")}`, DEPLOYER: hex("operator") },
    files: commands(dump("build")),
    recipe: { baseline: { commands: [{ name: "install", command: dump("install") }] } },
    turns: [{ write: { "a.js": "" }, sh: dump("agent") }],
  });
  project.write({ "../env/none": "" });
  expect((await project.cli(["run"])).code).toBe(0);
  for (const name of ["agent", "install", "build"]) expect(project.read(`../env/${name}`)).toContain("OUTSIDE=");
  expect(textBelow(join(project.outside, "env"))).not.toContain(hex("operator"));
});
