import { unescape as decoded } from "node:querystring";
import { isPublished } from "./secret-rules/published-keys.ts";
import { findSecrets, isHarmlessHex, isPlaceholder } from "./secret-rules/rules.ts";
import type { Secret } from "./types.ts";

// What of an env file is public, and what of the rest to look for in output and in commits.

const PASSWORD_NAME = /SECRET|PASS(?!PORT)|PWD|MNEMONIC|PHRASE|CREDENTIAL|SALT|(^|_)(PW|PIN)(_|$)/i;
const KEY_NAME = /(KEY|TOKEN|AUTH|SEED|(^|_)(PK|PAT))\d*$|PRIVATE|(API|ACCESS|AUTH)_?(KEY|TOKEN)/i;
/** `PRIVATE_KEY_TYPE` only describes a secret. */
const DESCRIBES = /_(TYPE|FORMAT|PATH|FILE|NAME|HEADER|ALGO\w*|LENGTH|ROUNDS|TTL|EXPIR\w*)$/i;
/** Bundlers ship these to every browser. */
const BROWSER_NAME = /^(NEXT_PUBLIC|NUXT_PUBLIC|EXPO_PUBLIC|PUBLIC|VITE|REACT_APP)_/;
const PUBLIC_NAME = /(PUB(LIC)?|PUBLISHABLE)_?KEY|(TX|TRANSACTION|BLOCK)_HASH$|FEED(_ID)?$/i;

/** A switch, a small number, a duration, a colour, a Hedera id, an EVM address or another variable. */
const IDENTIFIER =
  /^(|true|false|\d{1,3}[smhd]?|#[0-9a-f]{6}|\d+\.\d+\.\d+(-[a-z]{5})?|0x[0-9a-f]{40}|0{24}[0-9a-f]{16}|\$\{\w+\}|\$[A-Z]+(_[A-Z]+)+)$/i;
const PATH = /^(~|\.\.?|\/[A-Za-z][a-z]+|[A-Z]:)([/\\][\w.@ -]{0,40})+$/;
const WORD_FORMS = [
  /\p{Lu}?\p{Ll}{0,16}|\p{Lu}{0,16}|\p{Lu}?\p{Ll}{2,12}(\p{Lu}\p{Ll}{2,12}){1,2}/u,
  // In a script without case, twelve characters may be a recovery phrase.
  /[\p{Lo}\p{Lm}]{1,11}/u,
  // Numbers, with a unit or as in `base64`, `sha256` and `ED25519`.
  /v?\d{1,8}0*|\d{1,4}[a-z]{1,3}|[a-z]{1,10}\d{1,2}|([A-Z]{1,4}|[A-Z]?[a-z]{1,4})\d{1,5}([kK]1)?/,
  /0x([0-9a-fA-F]{1,8}|[0-9a-fA-F]{40})/,
];
const WORD = new RegExp(`^(${WORD_FORMS.map(({ source }) => source).join("|")})$`, "u");
const VARIABLE = /^[A-Z]+(_[A-Z]+\d?)+$/;
const ADDRESS = /[a-z][\w+.-]{0,20}:\/\/(?:[^\s,"']|,(?!\s|\w+:\/\/))+/gi;
/** What people type when any value will do. Honest work may hit on the same. */
const STAND_IN =
  /^(?:pass(?:word)?|secret|postgres|mysql|redis|mongo|root|admin|user|guest|test|dev(?:elopment)?|local|demo|dummy|change|me|my|super|api|key|token|jwt|in|production|1(?:23?4?5?6?7?8?)?|[!_ -]){1,12}$/i;

const isSensitive = (name: string): boolean =>
  (PASSWORD_NAME.test(name) || KEY_NAME.test(name)) && !DESCRIBES.test(name);

/** A key shows as a part that is no word, and a recovery phrase as too many words. */
function isPlain(text: string): boolean {
  // In a sentence, signs are punctuation. In one word, they make it a password.
  const between = /\s/.test(text) ? /[^\p{L}\p{Nd}]+/u : /[/:.,_*"'()[\]{}-]+/;
  const parts = text
    .normalize()
    .replace(/\$\{\w+\}|\p{M}/gu, "")
    .split(between);
  return parts.every((part) => WORD.test(part)) && parts.filter((part) => /\p{L}/u.test(part)).length < 12;
}

/** Whether an env file's value is plainly no secret. In doubt it is one. */
export function isPublicSetting(name: string, value: string): boolean {
  return secretParts(name, value).length === 0;
}

/** The secrets in a setting, each with the name that it goes by. */
function secretParts(name: string, value: string): [name: string, value: string][] {
  if (IDENTIFIER.test(value) || PATH.test(value)) return [];
  const [onSight] = findSecrets(value);
  if (!onSight && !/SECRET|PRIVATE|PASS|MNEMONIC|OPERATOR_KEY/i.test(name)) {
    if (PUBLIC_NAME.test(name) || (BROWSER_NAME.test(name) && !/^(0x)?[0-9a-f]{64,}$/i.test(value))) return [];
  }
  const addresses = value.match(ADDRESS) ?? [];
  const rest = value.replace(ADDRESS, "");
  const inAddresses = addresses.flatMap(partsOfAddress);
  if (!onSight && isPlain(rest) && (addresses.length > 0 || !isSensitive(name))) return inAddresses;
  // One of a list of keys, a field of JSON, or what follows "Bearer" may be printed alone.
  const pieces = rest.split(/\\n|[\s,;:|"'[\]{}]|=(?=[^=])/).filter((piece) => piece.length >= 16 && !isPlain(piece));
  const isList = pieces.length > 1 && rest.split(/[\s,]+/).every((piece) => pieces.includes(piece));
  const own = [...(isList ? [] : [value]), ...pieces];
  return [...inAddresses, ...[...new Set(own)].map((part): [string, string] => [name, part])];
}

/** Code may repeat an address's host and path, so only its password and its keys are secret. */
export function partsOfAddress(address: string): [name: string, value: string][] {
  const [, user = "", password = "", rest = ""] = /:\/\/(?:([^/:@]*)(?::(?!\d+\/)(.*))?@)?(.*)/s.exec(address) ?? [];
  const [host = "", ...pieces] = rest.split(/[/?&;#]/);
  const named: [string, string][] = [
    ["PASSWORD", password],
    ...[user, ...host.split(/[.:]/)].filter((part) => part.length >= 16).map((part): [string, string] => ["", part]),
    ...pieces.map((piece): [string, string] => {
      const [, name = "", value = piece] = /^([\w.-]+)=([^=].*)/.exec(piece) ?? [];
      return [name, value];
    }),
  ];
  return named
    .filter(([name, value]) => !IDENTIFIER.test(value) && (isSensitive(name) || (value.length >= 6 && !isPlain(value))))
    .flatMap(([name, value]) => [...new Set([value, decoded(value)])].map((each): [string, string] => [name, each]));
}

/** What to keep out of output and commits, of one setting. */
export function secretsOfSetting(name: string, value: string): Secret[] {
  return secretParts(name, value).flatMap(([label, part]) => {
    const hex = /(?:^(?:0x)?|0420)([0-9a-f]{64})$/i.exec(part)?.[1];
    // Zeros are all over a chain's output, and names all over code.
    if (VARIABLE.test(part) || isPublished(hex ?? part) || /^(0x)?0{40}|^(test ){11}junk$/.test(part)) return [];
    // One word or a short number turns up anywhere, and is a secret only beside its name.
    const isWord = part.length < 6 || /^([A-Z]?[a-z]{1,11}|[A-Z]{1,12}|\d{1,8})$/.test(part);
    // A short piece of an address may be `v1beta1`.
    const isShortPiece = label === "" && part.length < 16;
    const guessable = hex
      ? isHarmlessHex(hex)
      : isShortPiece ||
        STAND_IN.test(part) ||
        (isWord ? !PASSWORD_NAME.test(label) : isPlaceholder(part) || /^<.*>$|\.\.\.$/.test(part));
    return { value: part, onlyAfter: isWord ? label : undefined, guessable };
  });
}
