import { validateMnemonic } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english.js";
import { isPublished } from "./published-keys.ts";
import type { Span } from "./rules.ts";

const WORDS = new Set(wordlist);
const LENGTHS = [24, 21, 18, 15, 12];
/** Words such as "seed" and "wallet" are in the list too, so a run of its words may be longer than the phrase in it. */
const MOST_EXTRA_WORDS = 4;
const LONGEST_RUN = 24 + MOST_EXTRA_WORDS;
const NAMED = /mnemonic|seed|phrase|recovery/i;

/** By character code, what parts the words of a phrase, a quoted list or a numbered one. */
const PARTS_WORDS = Array.from({ length: 128 }, (_, code) => /[\s,"'`\d.)|\\-]/.test(String.fromCharCode(code)));
const [LONGEST_GAP, LONGEST_WORD] = [16, 8];
/** Twelve words take at least 47 characters, so a look this often meets every phrase, and spares reading the rest. */
const STRIDE = 46;

// Characters are read one by one, which is several times faster here than a regular expression.
function kindAt(text: string, at: number): "letter" | "gap" | undefined {
  if (at < 0 || at >= text.length) return undefined;
  const code = text.charCodeAt(at);
  if (code < 97 || code > 122) return code < 128 && PARTS_WORDS[code] ? "gap" : undefined;
  // The "n" of a line break in JSON, and the "m" that ends a terminal's colour.
  return text[at - 1] === "\\" || (code === 109 && text[at - 3] === "[") ? "gap" : "letter";
}

/** The words of the list that follow one another from `from`, forwards or backwards, in the order of the text. */
function listedWords(text: string, from: number, step: 1 | -1): Span[] {
  const run: Span[] = [];
  for (let at = from; run.length <= LONGEST_RUN;) {
    for (let gap = 0; gap < LONGEST_GAP && kindAt(text, at) === "gap"; gap++) at += step;
    const edge = at;
    for (let letters = 0; letters <= LONGEST_WORD && kindAt(text, at) === "letter"; letters++) at += step;
    const span: Span = step > 0 ? [edge, at] : [at + 1, edge + 1];
    if (span[1] - span[0] < 3 || !WORDS.has(text.slice(span[0], span[1]))) break;
    run.push(span);
  }
  return step > 0 ? run : run.reverse();
}

export function* findMnemonics(text: string): Generator<{ value: string; spans: Span[] }> {
  for (let at = 0; at < text.length; at += STRIDE) {
    let start = at;
    while (at - start <= LONGEST_WORD && kindAt(text, start - 1) === "letter") start--;
    const onwards = listedWords(text, start, 1);
    if (onwards.length === 0) continue;
    const run = [...listedWords(text, start - 1, -1), ...onwards];
    const found = run.length >= 12 && phraseIn(run, text);
    if (found) yield found;
    at = Math.max(at, (run.at(-1)?.[1] ?? 0) + 1 - STRIDE);
  }
}

/** Where the words begin that end `text` and that more output could make into a phrase. */
export function unfinishedPhrase(text: string): number | undefined {
  const run = listedWords(text, text.length - 1, -1);
  return run.length >= 3 && run.length < 24 ? run[0]?.[0] : undefined;
}

function phraseIn(run: Span[], text: string): { value: string; spans: Span[] } | undefined {
  const candidates = LENGTHS.filter((size) => size <= run.length && run.length - size <= MOST_EXTRA_WORDS)
    .flatMap((size) => Array.from({ length: run.length - size + 1 }, (_, skip) => run.slice(skip, skip + size)))
    .map((spans) => ({ spans, start: spans[0]?.[0] ?? 0, words: spans.map((span) => text.slice(...span)) }))
    .map((each) => ({ ...each, value: each.words.join(" ") }));
  // "test test … junk" and "abandon abandon … about" are public.
  if (candidates.some(({ words, value }) => new Set(words).size < 6 || isPublished(value))) return undefined;
  const isNamed = ({ start }: { start: number }): boolean => NAMED.test(text.slice(Math.max(start - 60, 0), start));
  const valid = candidates.filter(({ value }) => validateMnemonic(value, wordlist));
  const found =
    valid.find((each) => text.startsWith(each.value, each.start) || isNamed(each)) ?? candidates.findLast(isNamed);
  if (!found) return undefined;
  // A checksum is four bits, so it may fit the wrong twelve words. The whole run is hidden.
  const whole: Span = [run[0]?.[0] ?? 0, run.at(-1)?.[1] ?? 0];
  return { value: found.value, spans: /^[a-z ]+$/.test(text.slice(...whole)) ? [whole] : run };
}
