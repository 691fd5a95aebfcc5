import { stripVTControlCharacters } from "node:util";

export interface Excerpt {
  details: string;
  file?: string;
  line?: number;
}

/** Lines are cut to this before any pattern sees them, which bounds the cost of each. */
const LINE_CHARS = 400;
const MOST_CHARS = 5000;
const SHORT_OUTPUT_LINES = 30;
const MOST_ERRORS = 100;
const TAIL_LINES = 10;
const CONTEXT = { before: 2, after: 10 };

const ERROR = /error\b|\bfail(ed|ing|ure)?\b|\bERR[_!]|^\s*not ok\b|[✖✗✘×⨯●]|\bcannot find\b|\bnot found\b|panic/i;
const NOT_AN_ERROR =
  /^\W{0,8}(npm )?warn|\bwarning\b[: ]|Warning:|^\s*([✓✔√]|ok \d|\[PASS\]|PASS\b|at )|\b0 (errors|fail)|\bfail 0/i;
const NOISE =
  /^npm (error|ERR!) ?($|(A complete log|path|workspace|location|command|Lifecycle)\b)|^\s*at .*(node:|node_modules)|^info Visit /;

const PATH = String.raw`((?:[A-Za-z]:)?[\w@./\\[\]()+~\u0080-\uffff-]+\.[A-Za-z]{1,6})`;
/** `a.ts:3:7` (most tools), `a.ts(3,7)` (tsc), `,-[a.ts:3:7]` (SWC). */
const PLACE = new RegExp(String.raw`(?:^|[\s'"]\(?|file://|[-─]\[)${PATH}(?::(\d+)|\((\d+),\d+\))`, "g");
/** ESLint names a file on a line of its own, and lists `3:7  error …` below it. */
const HEADING = /^\S.*\.[A-Za-z]{1,6}$/;
const ROW = /^\s*(\d+):\d+\s+error/i;

/**
 * The lines of a failed program's output that say what went wrong, and the first place in the code that they name.
 * `locate` turns a path as printed into the one to report, or rejects it.
 */
export function errorExcerpt(
  result: { stdout: string; stderr: string },
  locate: (file: string) => string | undefined = (file) => file,
): Excerpt {
  const streams = [result.stdout, result.stderr].map(linesOf).filter((lines) => lines.length > 0);
  // A stream that holds only warnings or progress goes last, and gets what room is left.
  const failing = streams.filter((lines) => lines.some(isError));
  const others = streams.filter((lines) => !failing.includes(lines));
  const share = (MOST_CHARS * 0.8) / Math.max(failing.length, 1);
  const parts = [
    ...failing.map((lines) => select(lines, share)),
    ...others.map((lines) => select(lines, MOST_CHARS * (failing.length > 0 ? 0.2 : 0.5))),
  ];
  const place = [...failing, ...others].map((lines) => placeOf(lines, locate)).find(Boolean);
  return { details: parts.join("\n\n"), ...place };
}

/** Durations, times, ports, positions, and ids in hex. */
const VARIES =
  /\b(?=[\d-]{0,36}[a-f])(?=[a-f]{0,8}\d)[\da-f-]{8,}\b|\b1[6-9]\d{8,11}\b|\d{4}-\d\d-\d\d[T ][\d:.]+|(?<=\S:)\d+|\d+(?=:\d)|[\d.]+ ?m?s\b|(?<=(duration_ms:?|pid|port) )[\d.]+/gi;
/** What the work's new tests change: test numbers, and the count of those that pass. */
const COUNTS = /(?<=^\s*(not ok )?)\d+|\d+ (pass|total)\w*|\(\d+\)|\d{4,}/gi;

/** Whether two excerpts tell of the same failure: in `all` their lines, or in the `errors`, whatever is beside those. */
export function isSameFailure(one: string, other: string, compared: "all" | "errors"): boolean {
  const [first, second] = [one, other].map((details) => {
    const lines = details.split("\n").map((line) => line.replace(VARIES, ""));
    const telling =
      compared === "errors" && lines.some(isError)
        ? lines.filter(isError).map((line) => line.replace(COUNTS, ""))
        : lines;
    return [...new Set(telling.map((line) => line.trim()))].sort().join("\n");
  });
  return first === second;
}

function linesOf(output: string): string[] {
  return output
    .split("\n")
    .map((line) => {
      // A progress bar redraws its line; only the last drawing counts.
      const drawn = line.trimEnd().split("\r").at(-1) ?? "";
      const plain = stripVTControlCharacters(drawn.slice(0, LINE_CHARS * 4)).trimEnd();
      return plain.length > LINE_CHARS ? `${plain.slice(0, LINE_CHARS)}…` : plain;
    })
    .filter((line) => line !== "" && !NOISE.test(line));
}

function isError(line: string): boolean {
  return ERROR.test(line) && !NOT_AN_ERROR.test(line);
}

/** The end of the stream, then each error with its context from the first on, while there is room. */
function select(lines: string[], room: number): string {
  const kept = new Set<number>();
  let used = 0;
  const keep = (at: number, limit: number): void => {
    const size = (lines[at]?.length ?? Infinity) + 1;
    if (kept.has(at) || used + size > limit) return;
    kept.add(at);
    used += size;
  };
  const tail = lines.length <= SHORT_OUTPUT_LINES ? lines.length : TAIL_LINES;
  const keepTail = (limit: number): void => {
    for (let back = 1; back <= tail; back++) keep(lines.length - back, limit);
  };
  keepTail(room / 3);
  for (const at of errorsIn(lines)) {
    keep(at, room);
    if (ROW.test(lines[at] ?? "") && kept.has(at)) keep(headingOf(lines, at), room);
    for (let near = at - CONTEXT.before; near <= at + CONTEXT.after; near++) keep(near, room);
  }
  keepTail(room);
  return [...kept]
    .sort((a, b) => a - b)
    .map((at) => (at === 0 || kept.has(at - 1) ? lines[at] : `…\n${lines[at]}`))
    .join("\n");
}

/** An error that names a place is worth more than a log line that only holds the word, so it comes first. */
function errorsIn(lines: string[]): number[] {
  const errors = lines.flatMap((line, at) => (isError(line) ? [at] : []));
  const placed = errors.filter((at) => lines.slice(Math.max(at - 1, 0), at + 3).some(namesPlace));
  return [...new Set([...placed, ...errors])].slice(0, MOST_ERRORS);
}

function namesPlace(line: string): boolean {
  return ROW.test(line) || line.search(PLACE) >= 0;
}

function headingOf(lines: string[], row: number): number {
  const from = Math.max(row - 200, 0);
  const at = lines.slice(from, row).findLastIndex((line) => HEADING.test(line));
  return at < 0 ? -1 : from + at;
}

/** Looks on each error's own line, then just above it (Next.js), then below it (stacks, solc), then further up (Node). */
function placeOf(lines: string[], locate: (file: string) => string | undefined): Omit<Excerpt, "details"> | undefined {
  const found = (printed = "", line = ""): Omit<Excerpt, "details"> | undefined => {
    const file = /node_modules|^node:|^\/\//.test(printed) ? undefined : locate(printed);
    return file ? { file, line: Number(line) } : undefined;
  };
  const placeOn = (at: number): Omit<Excerpt, "details"> | undefined => {
    const line = lines[at] ?? "";
    const row = ROW.exec(line);
    if (row) return found(lines[headingOf(lines, at)], row[1]);
    if (/\bwarn(ing)?\b/i.test(line) && !isError(line)) return undefined;
    return [...line.matchAll(PLACE)].map((match) => found(match[1], match[2] ?? match[3])).find(Boolean);
  };
  const errors = errorsIn(lines);
  const below = Array.from({ length: CONTEXT.after }, (_, step) => step + 1);
  const candidates = [
    ...errors,
    ...errors.flatMap((at) => [-1, ...below, -2, -3].map((step) => at + step)),
    ...(errors.length === 0 ? below.map((back) => lines.length - back).reverse() : []),
  ];
  for (const at of new Set(candidates)) {
    const place = placeOn(at);
    if (place) return place;
  }
  // Webpack names the file on a line of its own, with no place in it.
  const file = errors.map((at) => lines[at - 1] ?? "").find((line) => HEADING.test(line) && !/\s/.test(line));
  const located = file && found(file);
  return located ? { file: located.file } : undefined;
}
