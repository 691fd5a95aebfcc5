import { hexMeaning, type Meaning } from "./hex-context.ts";
import { findMnemonics } from "./mnemonics.ts";
import { isPublished } from "./published-keys.ts";

/** Where a stretch of a text starts and ends. */
export type Span = [start: number, end: number];

export interface SecretMatch {
  rule: string;
  /** For a message: "a private key". */
  what: string;
  /** The same however the file is wrapped or quoted. */
  value: string;
  /** What to hide. No span holds a line break. */
  spans: Span[];
}

/** The rule for what may as well be a hash. Its matches are for a person to look at, and are no findings. */
export const DOUBTFUL = "unnamed-hex";
/** No secret is further than this from the start of what shows it to be one. */
export const REACH = 8192;

// All output passes through here, so matching must take time in proportion to the text, and little of it.
/** The ASN.1 that precedes the key: Ed25519, Hedera's own ECDSA form, and SEC 1 (alone or inside PKCS #8). */
const DER = /(?:06032b657004220420|06052b8104000a04220420|30[0-7][0-9a-f]0201010420)([0-9a-f]{64})/gi;
const DER_BASE64 = /(?:MC4CAQAwBQYDK2VwBCIEI|MDACAQAwBwYFK4EEAAoEIgQg)[A-Za-z0-9+/]{43}/g;
const PEM_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** The end of a longer word. A line break in JSON, an escape in an address and a terminal's colour are none. */
const IN_WORD = /(?<!\\|%[0-9A-F]|\[[\d;]{0,8})[A-Za-z0-9]$/;
/** What parts the items of a list, numbered or not. */
const BETWEEN_ITEMS = /^(?:\\[nrt"]|\(\d+\)|[\s"'`,\d.-]){1,40}$/;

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
  Object.values(TOKENS)
    .map((pattern) => `(${pattern})`)
    .join("|"),
  "g",
);
const AWS_SECRET = /aws_?secret_?access_?key[\\"' ]{0,3}[=:][\\"' ]{0,3}([A-Za-z0-9+/]{40})(?![A-Za-z0-9+/])/gi;

/** Hex that only looks like a key: a published test key, a padded number or a mask, or a short pattern repeated. */
export function isHarmlessHex(hex: string): boolean {
  return hex.indexOf(hex.slice(0, -16), 1) > 0 || /0{16}|f{16}/i.test(hex) || isPublished(hex);
}

export function isPlaceholder(token: string): boolean {
  return /example|your[_-]|placeholder|changeme|redacted|x{6}/i.test(token) || new Set(token.slice(-16)).size < 4;
}

/** Every match of the built-in rules in a file, or in output, which has no `path` and no doubtful matches. */
export function* findSecrets(text: string, path?: string): Generator<SecretMatch> {
  yield* findHexKeys(text, path);
  yield* findPemKeys(text);
  for (const { 0: value, index } of text.matchAll(DER_BASE64)) {
    yield matchOf("pem-private-key", "a private key", value, index);
  }
  for (const found of findMnemonics(text)) yield { rule: "mnemonic", what: "a recovery phrase", ...found };
  for (const { 0: value, index, ...groups } of text.matchAll(TOKEN)) {
    if (continuesWord(text, index) || text[index - 1] === "+" || isPlaceholder(value)) continue;
    const service = Object.keys(TOKENS).find((_, at) => groups[at + 1]);
    yield matchOf(`${service}-token`, `an API token (${service})`, value, index);
  }
  for (const { 0: whole, 1: value = "", index } of text.matchAll(AWS_SECRET)) {
    if (!isPlaceholder(value)) yield matchOf("aws-token", "an API token (aws)", value, index + whole.length - 40);
  }
}

function matchOf(rule: string, what: string, value: string, index: number): SecretMatch {
  return { rule, what, value, spans: [[index, index + value.length]] };
}

const continuesWord = (text: string, at: number): boolean => IN_WORD.test(text.slice(Math.max(at - 12, 0), at));

function* findHexKeys(text: string, path: string | undefined): Generator<SecretMatch> {
  let previous: { end: number; meaning: Meaning } | undefined;
  for (const [digits, end] of longHexRuns(text)) {
    const value = text.slice(digits, end);
    for (const { 0: whole, 1: key = "", index } of value.length > 64 && value.includes("42")
      ? value.matchAll(DER)
      : []) {
      if (!isHarmlessHex(key))
        yield matchOf("der-private-key", "a DER private key", key, digits + index + whole.length - 64);
    }
    if (value.length !== 64 && value.length !== 128) continue;
    const start = /^0x$/i.test(text.slice(digits - 2, digits)) ? digits - 2 : digits;
    if (continuesWord(text, start) || /^(?!n\b)[a-z]/i.test(text.slice(end, end + 2))) continue;
    // A long list takes its name from its first item.
    const listed = previous && BETWEEN_ITEMS.test(text.slice(previous.end, start)) ? previous : undefined;
    const meaning: Meaning =
      listed && (listed.meaning || path === undefined) ? listed.meaning : hexMeaning(text, start, end, path);
    previous = { end, meaning };
    const isDoubtful = !meaning && path !== undefined && value.length === 64;
    if ((meaning !== "key" && !isDoubtful) || isHarmlessHex(value)) continue;
    yield isDoubtful
      ? matchOf(DOUBTFUL, "32 bytes of hex that could be a key", value, digits)
      : matchOf("hex-private-key", "a private key", value, digits);
  }
}

const HEX_RUN = /(?<=([0-9a-f]{0,64}))[0-9a-f]+/iy;

/** The runs of 64 hex digits or more. Each covers a multiple of 64, so only those places are looked at. */
function* longHexRuns(text: string): Generator<Span> {
  for (let at = 63; at < text.length; at += 64) {
    HEX_RUN.lastIndex = at;
    const [rest, lead = ""] = HEX_RUN.exec(text) ?? [];
    if (rest === undefined) continue;
    if (lead.length + rest.length >= 64) yield [at - lead.length, at + rest.length];
    at += rest.length;
  }
}

/** A header alone is code that handles keys, or a placeholder. A key has a body, in whatever way it is quoted. */
function* findPemKeys(text: string): Generator<SecretMatch> {
  for (const { 0: header, index } of text.matchAll(PEM_HEADER)) {
    const start = index + header.length;
    const [body = ""] = text.slice(start, index + REACH).split("-----", 1);
    const pieces = [...body.replace(/\\[rn]/g, "  ").matchAll(/[A-Za-z0-9+/]+=*/g)];
    const isLine = ([piece]: RegExpExecArray): boolean => piece.length >= 40 && !isPlaceholder(piece);
    const lines = pieces.filter(isLine);
    if (!lines[0] || lines[0].index >= 160) continue;
    // The last line may be short.
    const last = pieces[pieces.findLastIndex(isLine) + 1];
    const spans = [...lines, ...(last ? [last] : [])].map(
      ({ 0: piece, index: at }): Span => [start + at, start + at + piece.length],
    );
    yield { rule: "pem-private-key", what: "a PEM private key", value: lines.map(([line]) => line).join("\n"), spans };
  }
}
