// Just enough signing to keep this example free of dependencies. A real app uses ethers or viem.
import { createECDH, hash } from "node:crypto";

/** Of the curve secp256k1. */
const ORDER = 2n ** 256n - 0x14551231950b75fc4402da1732fc9bebfn;

const toNumber = (bytes) => BigInt(`0x${bytes.toString("hex")}`);

function toBytes(number) {
  const digits = BigInt(number) === 0n ? "" : BigInt(number).toString(16);
  return Buffer.from(digits.length % 2 ? `0${digits}` : digits, "hex");
}

/** Ethereum's encoding of a list of numbers and bytes, under 256 bytes in all. */
function rlp(items) {
  const encoded = items.map((item) => {
    const bytes = Buffer.isBuffer(item) ? item : toBytes(item);
    return bytes.length === 1 && bytes[0] < 0x80 ? bytes : Buffer.from([0x80 + bytes.length, ...bytes]);
  });
  const body = Buffer.concat(encoded);
  return Buffer.from([...(body.length < 56 ? [0xc0 + body.length] : [0xf8, body.length]), ...body]);
}

function power(base, exponent) {
  if (exponent === 0n) return 1n;
  return (power(base ** 2n % ORDER, exponent / 2n) * (exponent % 2n ? base : 1n)) % ORDER;
}

/** A signed EIP-155 payment. Node's own ECDSA does not give the parity that `v` needs. */
export function sign({ nonce, gasPrice, gas, to, value, chainId }, key) {
  const fields = [nonce, gasPrice, gas, Buffer.from(to.slice(2), "hex"), value, 0];
  const digest = toNumber(hash("keccak-256", rlp([...fields, chainId, 0, 0]), "buffer"));
  const oneTimeKey = createECDH("secp256k1");
  const point = oneTimeKey.generateKeys(undefined, "compressed");
  const r = toNumber(point.subarray(1));
  const s = (power(toNumber(oneTimeKey.getPrivateKey()), ORDER - 2n) * (digest + r * BigInt(key))) % ORDER;
  // Only the lower of s and its negative is valid.
  const isHigh = s > ORDER / 2n;
  const parity = BigInt((point[0] + Number(isHigh)) % 2);
  return `0x${rlp([...fields, chainId * 2n + 35n + parity, r, isHigh ? ORDER - s : s]).toString("hex")}`;
}
