/**
 * What a name says of the 32 bytes that it labels. `key` and `other` are sure. `holder` is a thing that has a key, such
 * as an account, and means one only where it labels the value itself. `unsure` is used for both.
 */
export type Sense = "key" | "holder" | "unsure" | "other";

const words = (list: string): Set<string> => new Set(list.split(" "));
const KEY = words("privatekey privkey pvkey secretkey pk pkey sk secret");
const HOLDER = words(
  "key priv credential account wallet signer deployer operator burner faucet payer relayer treasury",
);
/** Before "key" or "seed", these make it a secret, as a holder does. */
const SECRET_KIND = words("private secret signing admin supply owner master api encryption");
/** Before "key" or "seed", these make it none. */
const OPEN_KIND = words("public pub storage slot cache pool idempotency fuzz random");
const OTHER = words(
  "hash tx txid txn txhash transaction receipt block topic digest checksum sha integrity root salt slot role selector " +
    "signature commitment nonce proof id uid feed address pubkey publickey keccak typehash codehash hashscan event",
);

const isTelling = (word: string): boolean => KEY.has(word) || HOLDER.has(word) || OTHER.has(word) || word === "seed";

/** The last telling word of a name decides: `keyHash` is a hash, and `txSignerKey` is a key. */
export function senseOf(name: string): Sense | undefined {
  const parts = (name.match(/[A-Z]{2,40}(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((part) =>
    part.toLowerCase().replace(/(?<=sh|ss)es$|(?<=[^s])s$/, ""),
  );
  const at = parts.findLastIndex(isTelling);
  if (at < 0) return undefined;
  const [word = "", previous = ""] = [parts[at], parts[at - 1]];
  const isPrivate = parts.includes("private") && parts.includes("key");
  if (OTHER.has(word)) return isPrivate ? "unsure" : "other";
  if (word !== "key" && word !== "seed") return KEY.has(word) || isPrivate ? "key" : "holder";
  if (OPEN_KIND.has(previous) || parts[at + 1] === "public") return "other";
  if (isPrivate || SECRET_KIND.has(previous) || HOLDER.has(previous)) return "key";
  return word === "seed" || OTHER.has(previous) || parts.includes("public") ? "unsure" : "holder";
}
