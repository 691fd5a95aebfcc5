import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { notices, ofType } from "../../rig/feature.ts";
import { createProject, LESS_RECORDS } from "../../rig/project.ts";
import { derivedKey, GANACHE_PHRASE, hex, LOCAL_NODE_KEYS, letters, mnemonic, pem } from "./samples.ts";

const ids = (findings) => findings.map(({ id }) => id).sort();
const firstAttempt = (result) => ofType(result, "attempt.finished")[0].open;

test("a secret in any changed file is a finding that reaches no commit, prompt or output", async () => {
  const [operatorKey, token, pemKey] = [hex("operator"), `ghp_${letters("token", 36)}`, pem()];
  const leaks = {
    "scripts/deploy.mjs": `\nconst privateKey = "0x${hex(1)}";`,
    "config.ts": `PRIVATE_KEY=${hex(2)}`,
    notes: `${mnemonic(16)}\n`,
    "wide.txt": `token ${token}`,
    "big.csv": `${"1,2,3\n".repeat(699_049)}302e020100300506032b657004220420${hex(3)}\n${"4,5,6\n".repeat(9)}`,
    "ssl/server.key": pemKey,
    "plain.sol": `uint256 constant N = 0x${operatorKey};`,
    ".env.local": "DEBUG=1",
  };
  const project = createProject({
    env: { HEDERA_OPERATOR_KEY: operatorKey },
    turns: [
      {
        write: { ...leaks, "tides.ts": "export {};" },
        sh: "iconv -t utf-16 wide.txt > w && mv w wide.txt && git add -A && git commit -qm mine",
      },
      { write: Object.fromEntries(Object.keys(leaks).map((path) => [path, null])) },
    ],
  });
  const result = await project.cli(["run", "--json"]);
  expect(result.code, result.output).toBe(0);
  const open = firstAttempt(result);
  expect(ids(open)).toEqual([
    "secret-file:.env.local",
    "secret-file:ssl/server.key",
    "secret-pattern:der-private-key:big.csv",
    "secret-pattern:github-token:wide.txt",
    "secret-pattern:hex-private-key:scripts/deploy.mjs",
    "secret-pattern:known-secret:plain.sol",
    "secret-pattern:mnemonic:notes",
    "secret-pattern:pem-private-key:ssl/server.key",
    "secret-pattern:private-key-assignment:config.ts",
  ]);
  expect(open.filter(({ file }) => /deploy|big/.test(file)).map(({ line }) => line)).toEqual([699_050, 2]);
  const artifacts = execFileSync("grep", ["-rah", "", project.runDir()], { maxBuffer: 2 ** 26 }).toString();
  const seen = [result.output, project.calls()[1].prompt, project.git("log", "-p", "--text"), artifacts].join("\n");
  for (const value of [hex(1), hex(2), hex(3), operatorKey, token, mnemonic(16), pemKey.split("\n")[1]]) {
    expect(seen.includes(value), value).toBe(false);
  }
  expect(project.git("log", "--name-only", "--format=", "main..", "--", LESS_RECORDS).split("\n")).toEqual([
    "tides.ts",
  ]);
});

test("the nearest name decides, a doubtful value is listed for review, and published keys pass", async () => {
  const keys = {
    "hardhat.config.js": `export default { url, chainId: 296, accounts: ["0x${hex(1)}"] };`,
    "operator.js": `export default { accountId, key: "0x${hex(2)}" };`,
    "client.js": `makeClient(accountId, "0x${hex(3)}");`,
  };
  const published = [...LOCAL_NODE_KEYS, await derivedKey(3), await derivedKey(3, GANACHE_PHRASE)];
  const harmless = {
    "doubtful.js": `const tx = await send({ from: "${hex(4)}" });`,
    "events.js": `filter({ signer, topics: ["0x${hex(5)}"], transactionHash: "0x${hex(6)}" });`,
    "foundry.toml": `[fuzz]\nseed = "0x${hex(7)}"`,
    "mirror.json": [{ key: { _type: "ED25519", key: hex(8) } }, { key: { key: hex(9), _type: "ED25519" } }],
    "local.sh": `${published.map((key) => `OPERATOR_KEY=${key}\n`).join("")}MNEMONIC="${GANACHE_PHRASE}"`,
  };
  const project = createProject({
    env: { HEDERA_OPERATOR_KEY: LOCAL_NODE_KEYS[0] },
    turns: [{ write: { ...keys, ...harmless } }],
  });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(result.open.map(({ file }) => file).sort()).toEqual(Object.keys(keys).sort());
  expect(notices(result, "review").map(({ message }) => message)).toEqual([
    "doubtful.js:1 holds 32 bytes of hex that could be a key.",
  ]);
  expect(project.git("diff", "--name-only", "main", "HEAD", "--", LESS_RECORDS).split("\n")).toEqual(
    Object.keys(harmless).sort(),
  );
  const seen = result.output + execFileSync("grep", ["-rah", "", project.runDir()]);
  expect([1, 2, 3, 4].filter((seed) => seen.includes(hex(seed)))).toEqual([]);
});

test("what was there before, the user's own .env and files that only sound secret all pass", async () => {
  const old = `export const privateKey = "0x${hex(1)}";\n`;
  const committed = {
    "moved/keys.ts": old,
    "new.test.ts": `new Wallet("0x${hex(5)}");`,
    "docs.md": `# Keys\nPRIVATE_KEY=${hex(2)}\n`,
    ".env.example": `PRIVATE_KEY=0x${"0".repeat(64)}\n`,
    "pages/secrets/page.tsx": `const tx = "0x${hex(3)}";`,
    "build/config.js": "",
    "data/credentials.json": { degrees: [] },
    "ca.pem": "-----BEGIN CERTIFICATE-----\n",
    "fixtures/a.ts": `PRIVATE_KEY=${hex(4)} FIXTURE`,
  };
  const patterns = [{ name: "fixture", pattern: "KEY=[0-9a-f]{64} FIXTURE", allowIn: ["fixtures/a.ts"] }];
  const project = createProject({
    recipe: {
      maxAttempts: 1,
      secretScan: { patterns },
      baseline: { commands: [{ name: "install", command: "touch .env" }] },
    },
    files: {
      ".gitignore": ".env\n",
      "keys.ts": old,
      "old.test.ts": `new Wallet("0x${hex(5)}");`,
      "docs.md": `PRIVATE_KEY=${hex(2)}\n`,
    },
    turns: [{ write: { ...committed, "keys.ts": null } }],
  });
  const result = await project.cli(["run", "--json"]);
  expect(result.open).toEqual([]);
  expect(result.code).toBe(0);
  expect(project.git("ls-files").split("\n")).toEqual(expect.arrayContaining(Object.keys(committed)));
});

test("an ignored .env that the agent wrote is a finding, and so is an old match of the recipe's own pattern", async () => {
  const project = createProject({
    recipe: { maxAttempts: 1, secretScan: { patterns: [{ name: "exposed", pattern: "NEXT_PUBLIC_\\w*SECRET" }] } },
    files: {
      ".gitignore": ".env\n",
      "old.ts": "process.env.NEXT_PUBLIC_APP_SECRET",
      "dist/a.js": "NEXT_PUBLIC_SECRET",
    },
    turns: [{ write: { ".env": "A=1", "tides.ts": "" } }],
  });
  const { open } = await project.cli(["run", "--json"]);
  expect(ids(open)).toEqual(["forbidden-file:.env", "secret-file:.env", "secret-pattern:exposed:old.ts"]);
});

test("validate fails on a secret that is not yet committed, and remarks on one that is", async () => {
  const key = (seed) => `const privateKey = "0x${hex(seed)}";`;
  const project = createProject({
    files: { ".gitignore": ".env\nnode_modules\n", "old.ts": key(1), "old.txt": pem() },
  });
  project.write({ "new.ts": key(2), ".env": "A=1", "node_modules/a/index.js": key(3) });
  const inGit = await project.cli(["validate", "--json"]);
  expect(ids(inGit.open)).toEqual(["secret-pattern:hex-private-key:new.ts"]);
  expect(notices(inGit, "review")).toHaveLength(2);

  rmSync(join(project.dir, ".git"), { recursive: true });
  const files = (await project.cli(["validate", "--json"])).open.map(({ file }) => file);
  expect(new Set(files)).toEqual(new Set([".env", "new.ts", "old.ts", "old.txt"]));
});

test("a mode's env file is committed if its values are all public", async () => {
  const write = { ".env.test": "NETWORK=testnet\nPORT=3001\n", ".env.production": "DB_PASSWORD=hunter\n" };
  const project = createProject({ turns: [{ write }] });
  const result = await project.cli(["run", "--json", "--max-attempts", "1"]);
  expect(ids(firstAttempt(result))).toEqual(["secret-file:.env.production"]);
  expect(project.git("diff", "--name-only", "main", "HEAD", "--", LESS_RECORDS)).toBe(".env.test");
});

test("the user's settings for git's output change no result", async () => {
  const line = `export const privateKey = "0x${hex(1)}";\n`;
  const project = createProject({ files: { "old.ts": line }, turns: [{ write: { "tides.ts": "export {};" } }] });
  const settings = { "grep.column": "true", "grep.lineNumber": "true", "grep.patternType": "fixed" };
  for (const [key, value] of Object.entries({ ...settings, "i18n.logOutputEncoding": "UTF-16" })) {
    project.git("config", key, value);
  }
  const first = await project.cli(["run", "--json"]);
  expect([first.code, firstAttempt(first)], first.output).toEqual([0, []]);

  const again = await project.cli(["run", "--json"]);
  expect([again.code, ofType(again, "attempt.started")], again.output).toEqual([0, []]);
  const validation = await project.cli(["validate"]);
  expect(validation.code, validation.output).toBe(0);
});
