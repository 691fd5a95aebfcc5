import { createECDH, createHmac, pbkdf2Sync } from "node:crypto";

const TEST_MNEMONIC = `${"test ".repeat(11)}junk`;
const TEST_ACCOUNTS = 20;
const CURVE_ORDER = 2n ** 256n - 0x14551231950b75fc4402da1732fc9bebfn;
const HARDENED = 2 ** 31;

let keys: Set<string> | undefined;

/** Whether this is the key of one of the accounts that Hardhat and Anvil publish. */
export function isPublicTestKey(hex: string): boolean {
  keys ??= deriveTestKeys();
  return keys.has(hex.toLowerCase());
}

/** BIP-32 along m/44'/60'/0'/0/n. A node is its 32-byte key followed by its chain code. */
function deriveTestKeys(): Set<string> {
  const seed = pbkdf2Sync(TEST_MNEMONIC, "mnemonic", 2048, 64, "sha512");
  const master: Buffer = createHmac("sha512", "Bitcoin seed").update(seed).digest();
  const parent = [44 + HARDENED, 60 + HARDENED, HARDENED, 0].reduce(childOf, master);
  return new Set(Array.from({ length: TEST_ACCOUNTS }, (_, index) => childOf(parent, index).toString("hex", 0, 32)));
}

function childOf(node: Buffer, index: number): Buffer {
  const curve = createECDH("secp256k1");
  curve.setPrivateKey(node.subarray(0, 32));
  const prefix = index >= HARDENED ? `00${node.toString("hex", 0, 32)}` : curve.getPublicKey("hex", "compressed");
  const data = prefix + index.toString(16).padStart(8, "0");
  const digest = createHmac("sha512", node.subarray(32)).update(data, "hex").digest();
  const key = (BigInt(`0x${digest.toString("hex", 0, 32)}`) + BigInt(`0x${node.toString("hex", 0, 32)}`)) % CURVE_ORDER;
  return Buffer.concat([Buffer.from(key.toString(16).padStart(64, "0"), "hex"), digest.subarray(32)]);
}
