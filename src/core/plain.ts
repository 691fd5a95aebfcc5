import { stripVTControlCharacters } from "node:util";

/** Controls other than tab and newline, marks that reorder text, and what XML cannot hold. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Text from an app, an agent or a file name, without anything that a terminal or a parser would act on. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(UNPRINTABLE, "");
}

/** The same characters spelt out, for source code, where a reviewer must see that they are there. */
export function spelledOut(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** For HTML and XML, in content and in quoted attributes. */
export function escapeMarkup(text: string): string {
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };
  return plain(text).replace(/[&<>"']/g, (character) => entities[character] ?? character);
}
