import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withoutSecrets } from "../../src/workspace/env-files.ts";
import { tempDir, writeFiles } from "../rig/project.ts";

const KEY = "4c0883a69102937d6231471b5dbb6204fe5129617082792ae468d01a3f362318";

function forAgent(text, dir = tempDir()) {
  writeFiles(dir, { ".env": text });
  return withoutSecrets(join(dir, ".env"), []);
}

test.each([
  ["NETWORK", "testnet"],
  ["TOKEN_ID", "0.0.1234"],
  ["CONTRACT_ADDRESS", `0x${KEY.slice(0, 40)}`],
  ["HEDERA_RPC_URL", "https://testnet.hashio.io/api"],
  ["NEXTAUTH_URL", "http://localhost:3000"],
  ["DATABASE_URL", "file:./dev.db"],
  ["APP_TITLE", "Tide tables"],
  ["TOKEN_SYMBOL", "TIDE"],
  ["PRIVATE_KEY_TYPE", "ED25519"],
  ["CURVE", "secp256k1"],
  ["APP_TITLE", "Mare\u0301es & vents 🌊!"],
  ["VAULT", `${"0".repeat(34)}63a1f2`],
  ["CHAIN_ID", "0x128"],
  ["MODEL", "gpt-4o-mini"],
  ["JWT_EXPIRES_IN", "7d"],
  ["KEY_FILE", "./certs/dev.pem"],
  ["TREASURY_PUBLIC_KEY", `302a300506032b6570032100${KEY}`],
  ["ORIGINS", "http://localhost:3000,https://tides.example.com/?lang=en"],
  ["APP_TITLE", "Marées"],
  ["APP_TITLE", "潮汐表"],
  ["NEXT_PUBLIC_WALLET_CONNECT_PROJECT_ID", KEY.slice(0, 32)],
])("%s=%s is public", (name, value) => {
  expect(parseEnv(forAgent(`${name}="${value}"\n`))).toEqual({ [name]: value });
});

test.each([
  ["DEPLOYER", KEY],
  ["DB_PASSWORD", "hunter"],
  ["LOGIN", "Tr0ub4dor&3"],
  ["VITE_GITHUB", `${"ghp"}_${KEY.slice(0, 36)}`],
  ["WORDS", "test test test test test test test test test test test junk"],
  ["RPC", `https://hedera.example.com/v2/${KEY.slice(0, 20)}`],
  ["RPC", "https://example.com/api?key=abc"],
  ["DATABASE_URL", "postgres://app:hunter@localhost/app"],
  ["NEXT_PUBLIC_OPERATOR_KEY", "abc"],
  ["WALLET", "的一是在不了有和人这中大"],
  ["NEXT_PUBLIC_WALLET", `302e020100300506032b657004220420${KEY}`],
])("%s=%s is not", (name, value) => {
  expect(forAgent(`${name}="${value}"\n`)).toBe(`${name}=\n`);
});

test("a file that PowerShell wrote is read too", () => {
  expect(forAgent(Buffer.from(`\uFEFFNETWORK=testnet\r\nDEPLOYER=${KEY}\r\n`, "utf16le"))).toBe(
    "NETWORK=testnet\nDEPLOYER=\n",
  );
});

test("a link that leads in a circle holds no settings", () => {
  const file = join(tempDir(), ".env");
  symlinkSync(file, file);
  expect(withoutSecrets(file, [])).toBe("");
});

test("however a file is written, its names stay and its keys go", async () => {
  const dir = tempDir();
  const secret = fc.constantFrom(KEY, `0x${KEY}`, `"${KEY}"`, `'${KEY}' # mine`, `"-----BEGIN\n${KEY}\n-----END"`);
  const line = fc.record({ start: fc.constantFrom("", "export ", "  "), equals: fc.constantFrom("=", " = "), secret });
  const noise = fc.constantFrom("", `# OLD=${KEY}`, "   ", KEY);
  const file = fc.tuple(fc.array(fc.tuple(noise, line)), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\uFEFF"));
  await fc.assert(
    fc.property(file, ([entries, eol, mark]) => {
      const lines = entries.flatMap(([other, { start, equals, secret }], at) => [
        other,
        `${start}V${at}${equals}${secret}`,
      ]);
      const text = mark + [...lines, "NETWORK=testnet"].join("\n").replaceAll("\n", eol);
      expect(forAgent(text, dir)).toBe(`${entries.map((_, at) => `V${at}=\n`).join("")}NETWORK=testnet\n`);
    }),
    { seed: 13, numRuns: 300 },
  );
});
