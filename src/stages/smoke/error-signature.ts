/** Stands for a word that differs between sightings of one error. */
const ANY = "*";

const MONTH_OR_DAY = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}";

/** What may differ the next time that the app is built or started, which two visits to one server would not show. */
const CHANGING = [
  /(?:https?|wss?):\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?/g,
  // Ids and hashes: a UUID, hex, a bundle's name, and a cache-buster.
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])(?:0x)?(?=[a-f]{0,15}\d)[\da-f]{8,}/gi,
  /(?<=[-.])(?=[a-z_-]{0,7}[A-Z\d])[\w-]{8}(?=\.(?:m?js|css)\b)/g,
  /(?<=[?&](?:_\w{0,20}|[tv])=)[^\s&'")]+/g,
  // Dates, times, durations, and a line and column.
  new RegExp(`\\b(?:${MONTH_OR_DAY},? ){1,2}\\d{1,2}\\b(?: ${MONTH_OR_DAY})?|\\b\\d{1,2} ${MONTH_OR_DAY}\\b`, "g"),
  /(?<!\d)\d+(?:(?:[.:/T-]\d+)+(?:\s?[AP]M\b|Z\b)?(?: ?(?:ms|s)\b)?| ?(?:ms|s|seconds?|minutes?)\b)/g,
  // Other numbers count, as in "status 404" or "code 4001", unless they are long or are named as a place or an id.
  /(?<=\/|[?&]\w{1,20}=|\.[a-z]{2,4}:|(?:\b(?:line|col|column|position|port|[pP]?id)|[a-z_](?:Id|ID)|_id|\bID|\bLine)\W{0,3})(?<!\d)\d+\b/g,
  /(?<!\d|(?:code|status|error)\W{0,4}|ERC-?|EIP-?)\d{4,}/gi,
];

/** Letters mixed with digits. Such a word stays in a signature, since the next one may have no digit by chance. */
const RANDOM = /(?<![a-z\d])(?=[a-z\d]{6})[a-z]*\d+[a-z]+\d[a-z\d]*/i;

/** A stack frame, with its function's name if it has one. */
const FRAME = /^\s+at (?:async |new )?(?:\S+\.(?=[\w$]+ ))?(\S+)(?: \[as \S+\])?(?: \(.*\))?$/;
/** React lists the components around a mismatch, and any new wrapper changes the list. */
const COMPONENT = /^\s+(<[A-Z]|\.\.\.$)/;

/**
 * An error's whole message as words and the gaps between them, less what changes. Of its stack only the function that
 * raised it counts, and not under a name so short that a minifier may have given it.
 */
export function signatureOf(text: string): string[] {
  const lines = text.trim().split("\n");
  const raisedIn = lines.map((line) => FRAME.exec(line)?.[1]).find(Boolean) ?? "";
  const message = lines.filter((line) => !FRAME.test(line) && !COMPONENT.test(line));
  const whole = [...message, /^[\w$]{4,}$/.test(raisedIn) ? raisedIn : ""].join(" ").replace(/\s+/g, " ").trim();
  const steady = CHANGING.reduce((rest, pattern) => rest.replace(pattern, ANY), whole);
  return steady.match(/[\p{L}\p{N}_*-]+|[^\p{L}\p{N}_*-]+/gu) ?? [];
}

/** A known error, with the places of the words that were seen to change from one visit to the next. */
export interface ErrorPattern {
  words: string[];
  varying: number[];
}

export function fits(words: readonly string[], pattern: ErrorPattern): boolean {
  return (
    words.length === pattern.words.length &&
    words.every((word, at) => pattern.varying.includes(at) || isSameWord(word, pattern.words[at]))
  );
}

function isSameWord(one: string, other = ""): boolean {
  if (one.replace(RANDOM, ANY) === other.replace(RANDOM, ANY)) return true;
  return one.length === other.length && (RANDOM.test(one) || RANDOM.test(other));
}

/** The errors of two visits to a page. Two that each showed only once, and are nearly the same, are one error. */
export function patternsOf(first: readonly string[], second: readonly string[]): ErrorPattern[] {
  const [before, after] = [first.map(signatureOf), second.map(signatureOf)];
  const onlyIn = (some: string[][], others: string[][]): string[][] =>
    some.filter((words) => !others.some((other) => other.join("") === words.join("")));
  const fresh = onlyIn(after, before);
  const varied = onlyIn(before, after).flatMap((words): ErrorPattern[] => {
    const differences = fresh
      .filter((other) => other.length === words.length)
      .map((other) => [...words.keys()].filter((at) => words[at] !== other[at]));
    const [varying] = differences.sort((a, b) => a.length - b.length);
    return varying && varying.length <= words.length / 3 ? [{ words, varying }] : [];
  });
  return [...[...before, ...fresh].map((words) => ({ words, varying: [] })), ...varied];
}
