import { hexMeaning } from "./hex-context.ts";
import { findMnemonics } from "./mnemonics.ts";
import { isPublicTestKey } from "./published-keys.ts";

export interface SecretMatch {
  rule: string;
  /** For a message: "a private key". */
  what: string;
  /** The same however the file is wrapped or quoted. */
  value: string;
  index: number;
}

/** The rule for what may as well be a hash. Its matches are for a person to look at, and are no findings. */
export const DOUBTFUL = "unnamed-hex";

// Every quantifier here has an upper bound, so matching takes time in proportion to the text.
const HEX = /(?<![0-9a-z]{2}|(?<!\\)[0-9a-z])(?:0x)?([0-9a-f]{64}(?:[0-9a-f]{64})?)(?![0-9a-z])/gi;
/** The ASN.1 that precedes the key: Ed25519, Hedera's own ECDSA form, and SEC 1 (alone or inside PKCS #8). */
const DER = /(?:06032b657004220420|06052b8104000a04220420|30[0-7][0-9a-f]0201010420)([0-9a-f]{64})/gi;
const DER_BASE64 = /(?:MC4CAQAwBQYDK2VwBCIEI|MDACAQAwBwYFK4EEAAoEIgQg)[A-Za-z0-9+/]{43}/g;
const PEM_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const PEM_CHARS = 8192;

const TOKENS: Record<string, string> = {
  github: String.raw`gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255}`,
  gitlab: String.raw`glpat-[\w-]{20,128}`,
  aws: "(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9+/])",
  anthropic: String.raw`sk-ant-[\w-]{32,255}`,
  openai: String.raw`sk-(?:proj|svcacct|admin|or-v1)-[\w-]{32,255}|sk-[A-Za-z0-9]{32,255}`,
  stripe: "[sr]k_live_[A-Za-z0-9]{20,255}|whsec_[A-Za-z0-9]{32,255}",
  slack: String.raw`xox[abeprs]-[\w-]{20,255}|hooks\.slack\.com/services/[\w/]{40,100}`,
  google: String.raw`AIza[\w-]{35}(?![\w+/-])|GOCSPX-[\w-]{28}`,
  npm: "npm_[A-Za-z0-9]{36}(?![A-Za-z0-9])",
  huggingface: "hf_[A-Za-z0-9]{34,40}(?![A-Za-z0-9])",
  sendgrid: String.raw`SG\.[\w-]{22}\.[\w-]{43}`,
};
const TOKEN = new RegExp(
  `(?<![A-Za-z0-9+])(?:${Object.entries(TOKENS)
    .map(([service, pattern]) => `(?<${service}>${pattern})`)
    .join("|")})`,
  "g",
);
const AWS_SECRET = /aws_?secret_?access_?key["' ]{0,3}[=:]["' ]{0,3}([A-Za-z0-9+/]{40})(?![A-Za-z0-9+/])/gi;

/** Hex that only looks like a key: a public test key, a small number, or a short pattern repeated. */
export function isHarmlessHex(hex: string): boolean {
  const repeats = hex.indexOf(hex.slice(0, -16), 1) > 0;
  return repeats || /^0{40}/.test(hex) || isPublicTestKey(hex);
}

export function isPlaceholder(token: string): boolean {
  return /example|your[_-]|placeholder|changeme|redacted|x{6}/i.test(token) || new Set(token.slice(-16)).size < 4;
}

/** Every match of the built-in rules. */
export function* findSecrets(text: string, path: string): Generator<SecretMatch> {
  for (const { 1: value = "", index } of text.matchAll(DER)) {
    if (!isHarmlessHex(value)) yield { rule: "der-private-key", what: "a DER private key", value, index };
  }
  for (const { 0: whole, 1: value = "", index } of text.matchAll(HEX)) {
    const meaning = hexMeaning(text, index, index + whole.length, path);
    if (meaning === "other" || isHarmlessHex(value)) continue;
    if (meaning === "key") yield { rule: "hex-private-key", what: "a private key", value, index };
    else if (whole.length === 66) yield { rule: DOUBTFUL, what: "32 bytes of hex that could be a key", value, index };
  }
  yield* findPemKeys(text);
  for (const { 0: value, index } of text.matchAll(DER_BASE64)) {
    yield { rule: "pem-private-key", what: "a private key", value, index };
  }
  for (const found of findMnemonics(text)) yield { rule: "mnemonic", what: "a recovery phrase", ...found };
  for (const { 0: value, groups = {}, index } of text.matchAll(TOKEN)) {
    const service = Object.keys(groups).find((name) => groups[name]);
    if (!isPlaceholder(value)) yield { rule: `${service}-token`, what: `an API token (${service})`, value, index };
  }
  for (const { 1: value = "", index } of text.matchAll(AWS_SECRET)) {
    if (!isPlaceholder(value)) yield { rule: "aws-token", what: "an API token (aws)", value, index };
  }
}

/** A header alone is code that handles keys, or a placeholder. A key has a body, in whatever way it is quoted. */
function* findPemKeys(text: string): Generator<SecretMatch> {
  for (const { 0: header, index } of text.matchAll(PEM_HEADER)) {
    const start = index + header.length;
    const end = text.indexOf("-----", start);
    const body = text.slice(start, Math.min(end < 0 ? text.length : end, start + PEM_CHARS)).replace(/\\[rn]/g, "\n");
    const lines = (body.match(/[A-Za-z0-9+/]+/g) ?? []).filter((line) => line.length >= 40 && !isPlaceholder(line));
    const beginsAtOnce = lines[0] !== undefined && body.indexOf(lines[0]) < 160;
    if (beginsAtOnce) yield { rule: "pem-private-key", what: "a PEM private key", value: lines.join("\n"), index };
  }
}
