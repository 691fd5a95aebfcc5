import { validateMnemonic } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english";

const WORDS = new Set(wordlist);
const LENGTHS = [24, 21, 18, 15, 12];
/** Twelve or more short words, parted as a phrase, a quoted list or a numbered one would be. */
const RUN = /(?<![a-z])(?:[a-z]{3,8}[\s,"'`\d.)|-]{1,16}){11,200}[a-z]{3,8}(?![a-z])/g;
const NAMED = /mnemonic|seed|phrase|recovery/i;

export function* findMnemonics(text: string): Generator<{ value: string; index: number }> {
  for (const run of text.matchAll(RUN)) {
    let listed: { word: string; index: number }[] = [];
    for (const match of `${run[0]} unlisted`.matchAll(/[a-z]+/g)) {
      if (WORDS.has(match[0])) {
        listed.push({ word: match[0], index: run.index + match.index });
        continue;
      }
      const found = listed.length >= 12 && phraseIn(listed, text);
      if (found) yield found;
      listed = [];
    }
  }
}

/** Words such as "seed" and "wallet" are in the list too, so the phrase may begin a few words into the run. */
function phraseIn(
  listed: { word: string; index: number }[],
  text: string,
): { value: string; index: number } | undefined {
  for (const length of LENGTHS.filter((size) => size <= listed.length && listed.length - size <= 4)) {
    for (let skip = listed.length - length; skip >= 0; skip--) {
      const phrase = listed.slice(skip, skip + length).map(({ word }) => word);
      const index = listed[skip]?.index ?? 0;
      const value = phrase.join(" ");
      // "test test … junk" and "abandon abandon … about" are public.
      if (new Set(phrase).size < 6) return undefined;
      const named = NAMED.test(text.slice(Math.max(index - 60, 0), index));
      if (named || (text.startsWith(value, index) && validateMnemonic(value, wordlist))) return { value, index };
    }
  }
  return undefined;
}
