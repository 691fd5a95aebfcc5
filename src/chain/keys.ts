import { createECDH, createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { unquote } from "../process/secrets.ts";

// The SDK's parsers guess the curve, take public keys for private ones and can abort the process,
// so they are only ever given the 32 bytes that this file has picked out.

/** Hex in lower case, without `0x`. An ECDSA public key is compressed, as the mirror node shows it. */
export interface KeyPair {
  curve: "ECDSA" | "ED25519";
  privateKey: string;
  publicKey: string;
}

export const ECDSA_DER_PREFIX = "3030020100300706052b8104000a04220420";
const ED25519_DER_PREFIX = "302e020100300506032b657004220420";
const PUBLIC_KEY = /^(302a3005|302d3007|30363010|30563010)[0-9a-f]{64,}$|^0[23][0-9a-f]{64}$/;

/** Every key that the text could mean (32 bare bytes fit both curves), or what is wrong with it. Never quotes it. */
export function parsePrivateKey(pasted: string): { keys: KeyPair[] } | { problem: string } {
  const text = unquote(pasted);
  const hex = text.replace(/^0x/i, "").toLowerCase();
  const keys = readings(text, hex).filter((key) => key !== undefined);
  return keys.length > 0 ? { keys } : { problem: whatItIs(text, hex) };
}

export function generateKey(): KeyPair {
  const ecdh = createECDH("secp256k1");
  const publicKey = ecdh.generateKeys("hex", "compressed");
  return { curve: "ECDSA", privateKey: ecdh.getPrivateKey("hex").padStart(64, "0"), publicKey };
}

function readings(text: string, hex: string): (KeyPair | undefined)[] {
  if (text.includes("-----BEGIN")) return [decoded(() => createPrivateKey(text.replaceAll("\\n", "\n")))];
  if (!/^([0-9a-f]{2})+$/.test(hex)) return [];
  if (hex.length === 64) return [ecdsa(hex), ed25519(hex)];
  if (hex.length === 100 && hex.startsWith(ECDSA_DER_PREFIX)) return [ecdsa(hex.slice(-64))];
  if (hex.length === 128) {
    // Some wallets export an ED25519 key followed by its public key.
    return [ed25519(hex.slice(0, 64))].filter((key) => key?.publicKey === hex.slice(64));
  }
  const key = Buffer.from(hex, "hex");
  const der = (type: "pkcs8" | "sec1") => decoded(() => createPrivateKey({ key, format: "der", type }));
  return [der("pkcs8") ?? der("sec1")];
}

function decoded(decode: () => KeyObject): KeyPair | undefined {
  try {
    const { crv, d = "" } = decode().export({ format: "jwk" });
    const privateKey = Buffer.from(d, "base64url").toString("hex");
    return crv === "secp256k1" ? ecdsa(privateKey) : crv === "Ed25519" ? ed25519(privateKey) : undefined;
  } catch {
    return undefined;
  }
}

function ecdsa(privateKey: string): KeyPair | undefined {
  const ecdh = createECDH("secp256k1");
  try {
    ecdh.setPrivateKey(privateKey, "hex");
  } catch {
    return undefined; // Zero, or beyond the order of the curve.
  }
  return { curve: "ECDSA", privateKey, publicKey: ecdh.getPublicKey("hex", "compressed") };
}

function ed25519(privateKey: string): KeyPair {
  const key = createPrivateKey({
    key: Buffer.from(ED25519_DER_PREFIX + privateKey, "hex"),
    format: "der",
    type: "pkcs8",
  });
  const publicKey = createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32).toString("hex");
  return { curve: "ED25519", privateKey, publicKey };
}

function whatItIs(text: string, hex: string): string {
  if (PUBLIC_KEY.test(hex) || text.includes("PUBLIC KEY")) return "holds a public key, not a private key";
  if (/^[0-9a-f]{40}$/.test(hex)) return "holds an EVM address, not a private key";
  if (/^\d+\.\d+\.\d+/.test(text)) return "holds an account id, not a private key";
  if (/^[a-z]+(\s+[a-z]+){11,}$/i.test(text)) return "holds a recovery phrase, not a private key";
  if (text.includes("ENCRYPTED")) return "holds a key that is encrypted with a password";
  return `is not an ECDSA or ED25519 private key in hex, DER or PEM (it has ${text.length} characters)`;
}
