import { createHash, generateKeyPairSync } from "node:crypto";
import { entropyToMnemonic } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english";

// Values that look like secrets are made when the tests run, so that this repository holds none.
export const hex = (seed) => createHash("sha256").update(String(seed)).digest("hex");
export const letters = (seed, length) =>
  createHash("sha512").update(seed).digest("base64").replace(/\W/g, "").slice(0, length);
export const mnemonic = (bytes) => entropyToMnemonic(Buffer.from(hex("words"), "hex").subarray(0, bytes), wordlist);
export const pem = (type = "ed25519", options = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: "pkcs8", format: "pem" });

/** The SDK derives it independently of the code under test. */
export async function hardhatKey(index) {
  const { Mnemonic } = await import("@hiero-ledger/sdk");
  const words = await Mnemonic.fromString(`${"test ".repeat(11)}junk`);
  return (
    await words.toStandardECDSAsecp256k1PrivateKeyCustomDerivationPath("", `m/44'/60'/0'/0/${index}`)
  ).toStringRaw();
}
