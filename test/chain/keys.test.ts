import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePrivateKey } from "../../src/chain/keys.ts";
import { readCredentials } from "../../src/chain/operator.ts";
import { fromUnits, toUnits } from "../../src/chain/units.ts";
import { newKey } from "../rig/hedera.ts";

const ecdsa = newKey("ECDSA");
const ed25519 = newKey("ED25519");
const der = (key, type) => key.export({ format: "der", type }).toString("hex");
const pem = (key, type, more) => key.export({ format: "pem", type, ...more });
const publicKeys = (text) => parsePrivateKey(text).keys?.map(({ publicKey }) => publicKey);

describe("a private key", () => {
  test.each([
    ["Hedera's ECDSA DER", `3030020100300706052b8104000a04220420${ecdsa.secret}`, ecdsa],
    ["SEC1", der(ecdsa.privateKey, "sec1"), ecdsa],
    ["short SEC1", `30540201010420${ecdsa.secret}a00706052b8104000aa124032200${ecdsa.key.hex}`, ecdsa],
    ["PKCS#8", der(ecdsa.privateKey, "pkcs8"), ecdsa],
    ["PEM", pem(ecdsa.privateKey, "sec1"), ecdsa],
    ["PEM on one line", pem(ed25519.privateKey, "pkcs8").replaceAll("\n", "\\n"), ed25519],
    ["ED25519 DER", der(ed25519.privateKey, "pkcs8"), ed25519],
    ["ED25519 DER with 0x, in capitals", `0x${der(ed25519.privateKey, "pkcs8").toUpperCase()}`, ed25519],
    ["ED25519 followed by its public key", ed25519.secret + ed25519.key.hex, ed25519],
  ])("is read from %s", (_, text, { key }) => {
    expect(publicKeys(text)).toEqual([key.hex]);
  });

  test("in bare hex may be of either curve, however it is wrapped", () => {
    for (const { secret, key } of [ecdsa, ed25519]) {
      for (const text of [
        secret,
        `0x${secret}`,
        ` 0X${secret.toUpperCase()}\r\n`,
        `"0x${secret}"`,
        `\ufeff'${secret}'`,
      ]) {
        expect(publicKeys(text)).toContain(key.hex);
      }
    }
  });

  test.each([
    ["an ED25519 public key", der(ed25519.publicKey, "spki"), "public key"],
    ["an ECDSA public key", `302d300706052b8104000a032200${ecdsa.key.hex}`, "public key"],
    ["a bare ECDSA public key", ecdsa.key.hex, "public key"],
    ["an EVM address", ecdsa.evmAddress, "EVM address"],
    ["an account id", "0.0.1234", "account id"],
    ["a phrase", "tide ".repeat(24), "recovery phrase"],
    ["a locked PEM", pem(ecdsa.privateKey, "pkcs8", { cipher: "aes-128-cbc", passphrase: "x" }), "encrypted"],
    ["a key cut short", ecdsa.secret.slice(2), "62 characters"],
    ["a key pasted twice", ecdsa.secret.repeat(2), "128 characters"],
  ])("is refused when it is %s", (_, text, problem) => {
    expect(parsePrivateKey(text)).toEqual({ problem: expect.stringContaining(problem) });
  });

  test("parser survives any bytes after a DER prefix, and never repeats them", async () => {
    const prefix = fc.constantFrom("", "30", "302e020100", "30540201010420", "3030020100300706052b8104000a04220420");
    await fc.assert(
      fc.property(prefix, fc.uint8Array({ minLength: 8, maxLength: 120, size: "max" }), (start, bytes) => {
        const hex = Buffer.from(bytes).toString("hex");
        const parsed = parsePrivateKey(start + hex);
        if (parsed.keys) expect(start + hex).toContain(parsed.keys[0].privateKey);
        else expect(parsed.problem).not.toContain(hex.slice(0, 12));
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});

test("swapped variables are both named, and neither value is shown", () => {
  const problems = readCredentials({ accountIdEnv: "ID", privateKeyEnv: "KEY" }, { ID: ecdsa.secret, KEY: "0.0.4321" });
  expect(problems.map(({ variable }) => variable)).toEqual(["ID", "KEY"]);
  expect(JSON.stringify(problems)).not.toMatch(new RegExp(`${ecdsa.secret}|4321`));
});

test("an account id may carry a checksum", () => {
  const env = { ID: " 0.0.4321-vfmkw\r", KEY: ecdsa.secret };
  expect(readCredentials({ accountIdEnv: "ID", privateKeyEnv: "KEY" }, env).accountId).toBe("0.0.4321");
});

test("64-bit amounts survive being written and read as decimals", async () => {
  await fc.assert(
    fc.property(fc.bigInt(-(2n ** 63n), 2n ** 63n), fc.nat(18), (units, decimals) => {
      expect(toUnits(fromUnits(units, decimals), decimals)).toBe(units);
    }),
    { seed: 5 },
  );
  expect([toUnits(0.1, 8), toUnits(1e-8, 8), toUnits(-0.5, 8)]).toEqual([10_000_000n, 1n, -50_000_000n]);
});
