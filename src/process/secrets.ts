import { partsOfAddress } from "./env-values.ts";

type Variables = Readonly<Record<string, string | undefined>>;

/** Anything shorter would turn up in ordinary output. */
export const SHORTEST_SECRET = 6;
const HEX_KEY = /^(?:0x)?([0-9a-f]{64,})$/i;
/** In every DER form of a private key, the key itself is the first octet string of 32 bytes. */
const DER_KEY = /^30(?:..)*?0420(.{64})/;

/** The 32 bytes of a private key as hex, whether it was given as hex, DER or base64. */
function keyBytes(value: string): string | undefined {
  const base64 = /^[\w+/-]{43,}={0,2}$/.test(value) ? Buffer.from(value, "base64").toString("hex") : "";
  const hex = HEX_KEY.exec(value)?.[1]?.toLowerCase() ?? base64;
  if (hex.length === 64) return hex;
  return DER_KEY.exec(hex)?.[1] ?? (hex.length === 128 ? hex.slice(0, 64) : undefined);
}

/** A value as it was meant, when it was exported with its quotes or a line break. */
export const unquote = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/s, "$2");

/** The spellings in which a secret is likely to be printed. None of them spans lines. */
export function spellingsOf(secret: string): string[] {
  const value = unquote(secret);
  if (value.length < SHORTEST_SECRET) return [];
  const lines = value.split(/\r?\n|\\n/);
  const parts = lines.length === 1 ? lines : lines.filter((line) => line.length >= 16 && !line.startsWith("-----"));
  const base64 = (bytes: Buffer): string => bytes.toString("base64").replace(/=+$/, "");
  const key = keyBytes(value);
  return [
    ...parts.flatMap((part) => [part, JSON.stringify(part).slice(1, -1), encodeURIComponent(part)]),
    base64(Buffer.from(value)),
    ...(key ? [key, base64(Buffer.from(key, "hex"))] : []),
  ];
}

/** Whether a value gives away one of these secrets, in any of its spellings. */
export function revealsAny(secrets: string[]): (value: string) => boolean {
  const spellings = secrets.flatMap(spellingsOf).map((spelling) => spelling.toLowerCase());
  return (value) => {
    const text = value.toLowerCase();
    const key = keyBytes(unquote(value));
    // A short placeholder such as "secret" must not cost a child its PATH.
    return spellings.some((one) => one === key || (one.length < 16 ? text === one : text.includes(one)));
  };
}

const SECRET_NAME =
  /(?:TOKEN|SECRET|PASSWORD|PASSPHRASE|MNEMONIC|CREDENTIALS?|APIKEY|(?:^|_)(?:KEY|PK|PAT|PASS))$|(?:PRIVATE_KEY|MNEMONIC)_(?!TYPE|FORMAT|PATH)/i;
const PUBLIC_NAME = /PUBLIC|PUBLISHABLE/i;
/** A path, a URL, a number, a Hedera id or an EVM address. */
const ORDINARY_VALUE = /^(?:(?:~|\.{0,2})\/[\w.@/ -]*|[a-z]:\\.*|https?:\/\/[^@?]*|[\d.]+|0x[0-9a-f]{40})$/i;
const URL_PASSWORD = /^[a-z][\w+.-]*:\/\/[^\s:/@]*:([^\s/@]+)@/i;

function looksSecret(value: string): boolean {
  const mixed = /\d/.test(value) && /[a-z]/i.test(value);
  return value.length >= (mixed ? 10 : 16) && !ORDINARY_VALUE.test(value);
}

/** The values of variables that look like credentials. Children need some of them, so they are only redacted. */
export function likelySecrets(env: Variables): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    const candidate = SECRET_NAME.test(name) && !PUBLIC_NAME.test(name) ? value : URL_PASSWORD.exec(value)?.[1];
    const inAddress = /RPC/i.test(name) ? partsOfAddress(value).map(([, part]) => part) : [];
    return [candidate ?? "", ...inAddress].filter(looksSecret);
  });
}
