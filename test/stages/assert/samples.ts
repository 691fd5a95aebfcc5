import { createHash, generateKeyPairSync } from "node:crypto";
import { entropyToMnemonic } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english.js";

// Values that look like secrets are made when the tests run, so that this repository holds none.
export const hex = (seed) => createHash("sha256").update(String(seed)).digest("hex");
export const letters = (seed, length) =>
  createHash("sha512").update(seed).digest("base64").replace(/\W/g, "").slice(0, length);
export const mnemonic = (bytes) => entropyToMnemonic(Buffer.from(hex("words"), "hex").subarray(0, bytes), wordlist);
export const pem = (type = "ed25519", options = {}) =>
  generateKeyPairSync(type, options).privateKey.export({ type: "pkcs8", format: "pem" });

// These two are published, for local networks.
export const GANACHE_PHRASE = "myth like bonus scare over problem client lizard pioneer submit female collect";
export const LOCAL_NODE_KEYS = [
  "302e020100300506032b65700422042091132178e72057a1d7528025956fe39b0b847f200ab59b2fdd367017f3087137",
  "0x105d050185ccb907fba04dd92d8de9e32c18305e097ab41dadda21489a211524",
];

/** The SDK derives it independently of the code under test. */
export async function derivedKey(index, phrase = `${"test ".repeat(11)}junk`) {
  const { Mnemonic } = await import("@hiero-ledger/sdk");
  const words = await Mnemonic.fromString(phrase);
  return (
    await words.toStandardECDSAsecp256k1PrivateKeyCustomDerivationPath("", `m/44'/60'/0'/0/${index}`)
  ).toStringRaw();
}
