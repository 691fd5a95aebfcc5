import { SHORTEST_SECRET, spellingsOf } from "./secrets.ts";
import type { KnownMatch, Secret } from "./types.ts";

/** Between a name and its value, in an env file, JSON, YAML or a coloured dump of an object. */
const ASSIGNS = String.raw`[\\"' ]{0,4}[=:](?:[\\"' ]|(?:\x1b|u001b)\[\d+m){0,6}`;

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Three characters as one small number, whatever their case. */
function trigramAt(text: string, at: number): number {
  return ((text.charCodeAt(at) & 31) << 10) | ((text.charCodeAt(at + 1) & 31) << 5) | (text.charCodeAt(at + 2) & 31);
}

/** Finds secrets whose values are known, at a cost that does not grow with their number. */
export class KnownValues {
  private readonly spellings = new Map<string, Secret>();
  /** By each of the first four trigrams of a spelling, so that only every fourth place of a text need be looked up. */
  private readonly index: ({ spelling: string; offset: number }[] | undefined)[] = new Array(2 ** 15).fill(undefined);
  private readonly words = new Map<string, { pattern: RegExp; secret: Secret }>();

  /** Adding a value again replaces what was said of it. */
  add(secret: Secret): void {
    if (secret.onlyAfter !== undefined) {
      const value = literally(secret.value);
      const source = `(?:${literally(secret.onlyAfter)}${ASSIGNS}|:(?=${value}@))${value}(?!\\w)`;
      this.words.set(source, { pattern: new RegExp(source, "g"), secret });
      return;
    }
    for (const spelling of spellingsOf(secret.value).map(asciiLowerCase)) {
      for (let offset = 0; offset <= SHORTEST_SECRET - 3 && !this.spellings.has(spelling); offset++) {
        const key = trigramAt(spelling, offset);
        this.index[key] = [...(this.index[key] ?? []), { spelling, offset }];
      }
      this.spellings.set(spelling, secret);
    }
  }

  /** Matches may overlap, and come in no order. */
  find(text: string): KnownMatch[] {
    const matches: KnownMatch[] = [];
    for (let at = 0; at < text.length - 2 && this.spellings.size > 0; at += SHORTEST_SECRET - 2) {
      const candidates = this.index[trigramAt(text, at)];
      if (!candidates) continue;
      for (const { spelling, offset } of candidates) {
        const secret = holdsAt(text, at - offset, spelling) && this.spellings.get(spelling);
        if (secret) matches.push({ secret, span: [at - offset, at - offset + spelling.length] });
      }
    }
    for (const { pattern, secret } of this.words.values()) {
      for (const { 0: whole, index } of text.matchAll(pattern)) {
        matches.push({ secret, span: [index + whole.length - secret.value.length, index + whole.length] });
      }
    }
    return matches;
  }
}

const asciiLowerCase = (text: string): string => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

function holdsAt(text: string, start: number, lowerCase: string): boolean {
  for (let at = 0; at < lowerCase.length; at++) {
    const code = text.charCodeAt(start + at);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== lowerCase.charCodeAt(at)) return false;
  }
  return true;
}
