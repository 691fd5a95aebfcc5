import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Tail } from "../../src/process/capture.ts";
import { Redactor } from "../../src/process/redactor.ts";
import { likelySecrets, revealsAny } from "../../src/process/secrets.ts";

import { hex, letters, mnemonic, pem } from "../stages/assert/samples.ts";

const KEY = "0123456789abcdef".repeat(4);

function redactorOf(...secrets) {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.add(secret);
  return redactor;
}

const sizesUpTo = (max) => fc.iterator(fc.integer({ min: 1, max }), { minLength: Number.POSITIVE_INFINITY });

test("a stream is redacted as the whole text is, wherever it is cut", async () => {
  const secrets = [`0x${KEY}`, "hunter2-é😀", "hunter2-é😀-and-more"];
  const redactor = redactorOf(...secrets);
  const piece = fc.oneof(fc.constantFrom(...secrets, KEY.toUpperCase(), "hunter", "\n", "😀"), fc.string());
  await fc.assert(
    fc.property(fc.array(piece), sizesUpTo(90), (pieces, sizes) => {
      const characters = [...pieces.join("")];
      const written = [];
      const stream = redactor.stream((text) => written.push(Buffer.from(text)));
      while (characters.length > 0) stream.write(characters.splice(0, sizes.next().value).join(""));
      stream.end();
      const output = Buffer.concat(written).toString();
      expect(output).toBe(redactor.redact(pieces.join("")));
      expect(output).not.toMatch(/0123456789abcdef|hunter2-é|and-more/i);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("what the rules know on sight is redacted wherever a stream is cut", async () => {
  const key = pem("ec", { namedCurve: "secp256k1" });
  const words = mnemonic(16).split(" ");
  const secrets = [hex(1), hex(2), letters("npm", 36), ...key.split("\n").slice(1, -2), words[5], words[11]];
  const piece = fc.constantFrom(
    `accounts: [\n  "0x${hex(1)}",\n  "0x${hex(2)}"\n];`,
    `npm_${letters("npm", 36)}`,
    key,
    JSON.stringify({ key, phrase: `is:\n${mnemonic(16)}` }),
    `Recovery phrase:\n${words.map((word, at) => `${at + 1}. ${word}`).join("\n")}\n;`,
    "=".repeat(47),
  );
  const redactor = redactorOf();
  await fc.assert(
    fc.property(fc.array(piece), sizesUpTo(200), (pieces, sizes) => {
      const characters = [...pieces.join("\n")];
      let output = "";
      const stream = redactor.stream((text) => (output += text));
      while (characters.length > 0) stream.write(characters.splice(0, sizes.next().value).join(""));
      stream.end();
      // The first two words of a phrase, on lines of their own, are out before they can be told from other words.
      expect(secrets.filter((secret) => output.includes(secret))).toEqual([]);
      expect(output.split("\n")).toHaveLength(pieces.join("\n").split("\n").length);
    }),
    { seed: 7, numRuns: 100 },
  );
});

test("a secret is redacted across the cut in a line that never ends", () => {
  let output = "";
  const stream = redactorOf(hex(1)).stream((text) => (output += text));
  for (let chunk = 0; chunk < 100; chunk++) stream.write(`${hex(1)};`.repeat(1000));
  expect(output).not.toBe("");
  stream.end();
  expect(output.replaceAll("[REDACTED]", "")).toBe(";".repeat(100_000));
});

test("a line of JSON is still JSON, with the same fields", async () => {
  const secrets = ["123456789012", "nothing-here", 'quo"te\\'];
  const redactor = redactorOf(...secrets);
  const text = fc.array(fc.constantFrom(...secrets, "\nothing-here", "\\", '"')).map((all) => all.join(""));
  const value = fc.oneof(text, fc.constantFrom(123456789012, 0.123456789012, null));
  await fc.assert(
    fc.property(fc.record({ a: value, b: value, list: fc.array(value) }), (event) => {
      const line = redactor.redact(JSON.stringify(event));
      expect(JSON.parse(line).list).toHaveLength(event.list.length);
      expect(Object.keys(JSON.parse(line))).toEqual(Object.keys(event));
      expect(line).not.toMatch(/123456789012|nothing-here|quo/);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("a secret is known in its other spellings", () => {
  const pem = "-----BEGIN KEY-----\nTGluZSBvbmUgb2YgYSBrZXk\nTGluZSB0d28gb2YgYSBrZXk\n-----END KEY-----";
  const redactor = redactorOf(`"302e020100300506032b657004220420${KEY}"\n`, 'pa"ss/word+1', pem);
  const base64 = Buffer.from(KEY, "hex").toString("base64").replace("=", "");
  for (const text of [KEY, base64, 'pa\\"ss/word+1', "pa%22ss%2Fword%2B1", "TGluZSB0d28gb2YgYSBrZXk"]) {
    expect(redactor.redact(`<${text}>`)).toBe("<[REDACTED]>");
  }
});

test("ordinary and short values are no secrets", () => {
  const ordinary = {
    TOKEN_ID: "0.0.123456789012345",
    HTS_TOKEN: "0.0.123456789012345",
    USDC_TOKEN: `0x${"a1".repeat(20)}`,
    API_KEY: "test",
    DB_PASSWORD: "postgres",
    STORAGE_KEY: "burnerWallet.pk",
    SSH_KEY: "/home/me/.ssh/id_ed25519",
    NEXT_PUBLIC_API_KEY: "pk_1234567890abcdef",
    KEYBOARD: "layout-1234567890",
    DATABASE_URL: "postgres://app:app@localhost/app",
  };
  expect(likelySecrets(ordinary)).toEqual([]);
  const secret = { GITHUB_TOKEN: "ghp_abc123def456", CACHE_URL: "redis://app:s3cr3t-pa55@localhost" };
  expect(likelySecrets(secret)).toEqual(["ghp_abc123def456", "s3cr3t-pa55"]);
  expect(revealsAny(["secret", "", "x"])("/opt/secret/bin")).toBe(false);
});

test("a tail holds exactly the last bytes", async () => {
  await fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[a-z]{0,40}$/)), (chunks) => {
      const tail = new Tail(16);
      for (const chunk of chunks) tail.write(Buffer.from(chunk));
      expect(tail.read().toString().split("\n").at(-1)).toBe(chunks.join("").slice(-16));
    }),
    { seed: 7 },
  );
});
