import { posix } from "node:path";

export interface TestCase {
  path: string;
  title: string;
  line: number;
  /** Its source, without comments. */
  body: string;
  /** `emptied`: it runs, but can no longer fail. */
  state: "active" | "skipped" | "emptied";
  /** One declaration that yields many tests, as `it.each` does. */
  generated: boolean;
}

const TEST_FILE =
  /([._-](test|spec|cy)|(^|\/)tests?(-[\w-]{1,80})?)\.[cm]?[jt]sx?$|\.t\.sol$|(^|\/)(tests?|__tests__|e2e)\/[^\0]{1,400}\.([cm]?[jt]sx?|sol)$/;
/** In a Next.js app, `app/test/page.tsx` and `pages/test.tsx` are routes. */
const ROUTE = /(^|\/)(pages\/(api\/)?test|app\/[^\0]{0,400}(page|layout|route))\.[jt]sx?$/;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path) && !ROUTE.test(path);

/** Comments, strings and regular expressions. Each closer is optional, so no text is read twice. */
const NOT_CODE =
  /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?<![A-Za-z])'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`\\]*(?:\\[\s\S][^`\\]*)*`?|(?<=[(,=:!&|?] ?)\/(?![*/>])[^/\\\n]*(?:\\.[^/\\\n]*)*\/?/g;
const DECLARATION =
  /(?<![\w$.])(?:t\.)?([xf]?)(it|test|specify|describe|context|suite)((?:\s{0,40}\.\s{0,40}\w{1,20}|\[["'] {4}["']\]){0,4})\s{0,8}(?:`[^`]{0,4000}`)?\(/g;
const SOLIDITY_FUNCTION = /\b(?:function|modifier)\s{1,8}(?!setUp\b)(\w{1,200})[^{;]{0,1000}\{/g;
const MODIFIERS =
  /^(skip|todo|fixme|skipIf|runIf|fails?|failing|only|each|for|concurrent|sequential|serial|parallel|describe)$/;
const SKIPS = /^(skip|todo|fixme|skipIf|runIf|fails?|failing)$/;
const SKIP_OPTION = /^[^=(]{0,400}\{[^{}]{0,200}\b(skip|todo)\b(?! {0,4}: {0,4}false)/;
const SKIP_CALL =
  /\b(this|t|ctx|context|test|vm)\.(skip|todo|fixme)\((?!false)\s{0,40}(?:[^"'`\s]|["'`] {0,400}["'`]\))/g;
const FOCUS = /(?<![\w$.])(?:(?:it|test|describe|context|suite)(?:\.\w{1,20})?\.only\b|f(?:it|describe)\()/g;
const ASSERTION = /\b(expect|assert|should|throw\b|require\((?!["'])|t\.\w)|exit(Code)?\b ?[( =] ?[^0\s)]/;
const ALWAYS_TRUE =
  /\b(expect|assert\w{0,12})(\.\w{1,16})?\((true|1|true, ?true|1, ?1)\)([.\w]{1,24}(\((true|1)?\))?)?/g;

interface Source {
  /** The text with comments blanked. */
  text: string;
  /** The same with the insides of strings blanked too. Positions agree with the original. */
  code: string;
  /** The position of the bracket that closes the one at `open`. */
  closing(open: number): number;
}

function read(original: string): Source {
  const blank = (part: string): string => part.replace(/[^\n]/g, " ");
  const isComment = (part: string): boolean => /^\/[/*]/.test(part);
  const text = original.replace(NOT_CODE, (part) => (isComment(part) ? blank(part) : part));
  const code = original.replace(NOT_CODE, (part) =>
    isComment(part) || part.length < 2 ? blank(part) : part[0] + blank(part.slice(1, -1)) + part[0],
  );
  const closers = new Map<number, number>();
  const open: Record<string, number[]> = { "(": [], "{": [] };
  for (const { 0: bracket, index } of code.matchAll(/[(){}]/g)) {
    if (bracket in open) open[bracket]?.push(index);
    else closers.set(open[bracket === ")" ? "(" : "{"]?.pop() ?? -1, index);
  }
  return { text, code, closing: (at) => closers.get(at) ?? code.length };
}

/** How many times `.only` narrows the run. */
export function focusCount(text: string): number {
  return text.includes("only") || /\bf(it|describe)/.test(text) ? (read(text).code.match(FOCUS)?.length ?? 0) : 0;
}

/** A declaration of a test or a group, from the start of its arguments or body to their end. */
interface Span {
  start: number;
  end: number;
  title: string;
  group: boolean;
  skipped: boolean;
  generated: boolean;
}

export function testCasesOf(path: string, original: string): TestCase[] {
  const source = read(original);
  const { text, code } = source;
  const spans = path.endsWith(".sol") ? solidityTests(source) : scriptTests(source);
  // A plain script that asserts is one test.
  const whole = { start: 0, end: code.length, title: posix.basename(path), skipped: false, generated: false };
  const isScript = spans.length === 0 && !path.endsWith(".sol") && ASSERTION.test(code) && !/\bexports?\b/.test(code);
  const skipCalls = [...code.matchAll(SKIP_CALL)].map(({ index }) => index);
  const all = [{ ...whole, group: !isScript }, ...spans];
  markSkipped(all, skipCalls);
  const exitsAt = code.search(/^process\.exit\(0?\)/m);
  let [line, counted] = [1, 0];
  return all.flatMap((span, at) => {
    if (span.group) return [];
    const end = Math.min(span.end, all[at + 1]?.start ?? Infinity);
    for (; counted < span.start; counted++) if (code[counted] === "\n") line++;
    const own = code.slice(span.start, end);
    // An exit at the top level ends the process before any declared test, or before the rest of a plain script.
    const cutOff = exitsAt >= 0 && (!isScript || ASSERTION.test(code.slice(exitsAt)));
    const state = span.skipped || cutOff ? "skipped" : end === span.end && cannotFail(own) ? "emptied" : "active";
    return [{ path, title: span.title, line, body: text.slice(span.start, end), state, generated: span.generated }];
  });
}

/** A skip call skips the test or group that it is in, and a skipped group skips all that it holds. */
function markSkipped(spans: Span[], skipCalls: number[]): void {
  const enclosing: Span[] = [];
  const marks = [...spans, ...skipCalls.map((start) => ({ start }))].sort((a, b) => a.start - b.start);
  for (const mark of marks) {
    while ((enclosing.at(-1)?.end ?? Infinity) < mark.start) enclosing.pop();
    const innermost = enclosing.at(-1);
    if ("title" in mark) enclosing.push(mark as Span);
    else if (innermost) innermost.skipped = true;
  }
  let skippedUntil = -1;
  for (const span of spans) {
    if (span.skipped) skippedUntil = Math.max(skippedUntil, span.end);
    else span.skipped = span.start < skippedUntil;
  }
}

function cannotFail(code: string): boolean {
  if (/^[^{]{0,600}\{\s{0,200}return( true)? ?[;\n]/.test(code)) return true;
  const rest = code.replace(ALWAYS_TRUE, "").replace(/\b(async|function|console\.\w{1,8}|done) ?\(/g, "");
  // `it("adds", checkAdding)` has its body elsewhere.
  const hasBody = /=>|\{/.test(code) || !/,\s{0,40}\w/.test(code);
  return hasBody && !ASSERTION.test(rest) && !/[\w>\]]\(/.test(rest);
}

function scriptTests({ text, code, closing }: Source): Span[] {
  return [...code.matchAll(DECLARATION)].flatMap((match) => {
    const [whole, prefix, kind = "", blankedChain = ""] = match;
    const chainAt = match.index + whole.indexOf(kind) + kind.length;
    const chain: string[] = text.slice(chainAt, chainAt + blankedChain.length).match(/\w+/g) ?? [];
    if (!chain.every((modifier) => MODIFIERS.test(modifier))) return [];
    const first = match.index + whole.length - 1;
    // `it.each(rows)("title", …)` and `it.skipIf(condition)("title", …)` are called twice.
    const open = code[closing(first) + 1] === "(" ? closing(first) + 1 : first;
    const [start, end] = [open + 1, closing(open)];
    const head = code.slice(start, Math.min(end, start + 1000));
    const quoted = /^\s*(["'`])\s*\1/.exec(head)?.[0];
    const title = text.slice(start, start + (quoted ?? /^[^,]*/.exec(head)?.[0] ?? "").length).trim();
    if (!quoted && !/^\s*[\w.]+\s*,\s*(async|function|\()/.test(head)) return [];
    return {
      start: start + (quoted?.length ?? 0),
      end,
      title: quoted ? title.slice(1, -1) : title,
      group: /describe|context|suite/.test(kind) || chain.includes("describe"),
      skipped: prefix === "x" || chain.some((modifier) => SKIPS.test(modifier)) || SKIP_OPTION.test(head),
      generated: !quoted || title.includes("${") || chain.includes("each") || chain.includes("for"),
    };
  });
}

/** A helper stands as an empty group, so that a skip inside it reaches no test. One in `setUp` reaches all. */
function solidityTests({ code, closing }: Source): Span[] {
  return [...code.matchAll(SOLIDITY_FUNCTION)].map(({ 0: header, 1: title = "", index }) => {
    const start = index + header.length - 1;
    const skipped = /\b(internal|private)\b/.test(header);
    return { start, end: closing(start), title, group: !/^(test|invariant)/.test(title), skipped, generated: false };
  });
}
