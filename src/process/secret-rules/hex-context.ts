import { posix } from "node:path";

// A private key and a transaction hash are both 32 bytes of hex. Only the words around them tell them apart.

type Sense = "key" | "maybe" | "other";

const words = (list: string): Set<string> => new Set(list.split(" "));
const KEY = words("privatekey privkey secretkey pk pkey sk secret seed");
const KEY_OWNER = words(
  "private priv secret operator signer signing deployer wallet account admin treasury supply owner",
);
const MAYBE = words("key priv credential account wallet signer deployer operator burner faucet payer relayer treasury");
const OTHER = words(
  "hash tx txid txn txhash transaction receipt block topic digest checksum sha integrity root salt slot role selector " +
    "signature commitment nonce proof id uid feed address public pub pubkey publickey bytes keccak typehash codehash " +
    "hashscan storage cache pool idempotency",
);
/** Calls that take a key, whatever their other arguments are named. */
const TAKES_A_KEY = /\b(setOperator|startBroadcast|broadcast|rememberKey|vm\.addr)\([^()]{0,120}$/;
/** How a mirror node shows an account's public key. */
const MIRROR_KEY = /_type["']?: ?["'](ED25519|ECDSA_SECP256K1)["'],\s{0,40}["']?key["']?: ?["']$/;
const LOOK_BACK = { chars: 240, names: 6 };

/** What the 32 bytes at `start`..`end` are named as, or `undefined` if nothing near them says. */
export function hexMeaning(text: string, start: number, end: number, path: string): "key" | "other" | undefined {
  const before = text.slice(Math.max(start - LOOK_BACK.chars, 0), start);
  if (TAKES_A_KEY.test(before)) return "key";
  if (MIRROR_KEY.test(before)) return "other";
  const senses = namesBefore(before).map(senseOf);
  const nearest = senses.find(Boolean);
  if (nearest === "maybe") return senses.includes("other") ? "other" : "key";
  if (nearest) return nearest;
  const comment = /^[^\n]{0,8}(?:\/\/|#)([^\n]*)/.exec(text.slice(end, end + 80))?.[1] ?? "";
  if (/(private|secret|operator|deployer|signer)[ _-]?key/i.test(comment)) return "key";
  const ofFile = senseOf(posix.basename(path));
  if (ofFile === "maybe") return senses.length === 0 ? "key" : undefined;
  const aloneInFile = text.length < 80 && text.trim().length === end - start;
  return ofFile ?? (aloneInFile ? "key" : undefined);
}

/** The names that lead up to a value, nearest first. They come from its own line, or from the one that opens it. */
function namesBefore(before: string): string[] {
  const unescaped = before.replace(/\\[nrt]|```\w{0,12}|\b(0x)?[0-9a-f]{64}\b|^[0-9a-fx]{1,66}(?=["'])/gi, (found) =>
    found.length >= 64 ? "\0" : " ",
  );
  const names: string[] = [];
  for (const part of unescaped.split(/[\n\0;]/).reverse()) {
    const own = (part.match(/[A-Za-z_][\w-]*/g) ?? []).filter((name) => name.length < 60).reverse();
    const opensValue = /(\?\?|\|\||[=([{:])$/.test(part.trimEnd());
    if (names.length > 0 && !(opensValue && names.length <= 3)) break;
    names.push(...own);
  }
  return names.slice(0, LOOK_BACK.names);
}

/** The last telling word of a name decides: `keyHash` is a hash, and `txSignerKey` is a key. */
function senseOf(name: string): Sense | undefined {
  const parts = (name.match(/[A-Z]{2,40}(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((part) =>
    part.toLowerCase().replace(/(?<=sh)es$|(?<=[^se])s$/, ""),
  );
  const at = parts.findLastIndex((part) => KEY.has(part) || MAYBE.has(part) || OTHER.has(part));
  const [word = "", previous = ""] = [parts[at], parts[at - 1]];
  if (at < 0) return undefined;
  if (KEY.has(word) || (word === "key" && KEY_OWNER.has(previous))) return "key";
  if (parts.includes("private") && parts.includes("key") && !OTHER.has(word)) return "key";
  return OTHER.has(word) || OTHER.has(previous) ? "other" : "maybe";
}
