import { createHash } from "node:crypto";

const SLUG_CHARS = 48;

/** Many texts share one slug. Where nothing beside it tells them apart, use `distinctSlug`. */
export function slugify(text: string, fallback: string): string {
  return dashed(text, /[^a-z0-9]+/g).slice(0, SLUG_CHARS) || fallback;
}

/** A slug that ends in a hash if it had to drop more than punctuation: another script, an accent or a long tail. */
export function distinctSlug(text: string, fallback: string): string {
  const slug = slugify(text, fallback);
  const whole = dashed(text.normalize(), /(?:(?![a-z0-9])[\p{ASCII}\p{P}\p{Z}])+/gu);
  return whole === slug || whole === "" ? slug : `${slugify(whole, fallback)}-${sha256(whole).slice(0, 6)}`;
}

function dashed(text: string, gaps: RegExp): string {
  return text.toLowerCase().replace(gaps, "-").replace(/^-|-$/g, "");
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** `3 files`, `1 file`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** `a, b, c and 4 more`. */
export function listSome(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** Collapses white space and cuts to `most` characters. */
export function oneLine(text: string, most = 200): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** A Markdown list. */
export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** One word for a POSIX shell, whatever it holds. */
export function singleQuoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The same, but left bare if it needs no quotes. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word);
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
