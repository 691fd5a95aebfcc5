import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from "yaml";
import { messageOf } from "../core/errors.ts";

const MAX_ALIASES = 200;
const MAX_DEPTH = 64;
const NO_BREAK_SPACE = "the line has a no-break space, as text copied from a web page does. Type the spaces again";

/** Keys and list indexes, from the top of a file. */
export type KeyPath = readonly PropertyKey[];

export interface Position {
  line: number;
  column: number;
}

export interface Syntax {
  data: unknown;
  problems: (Position & { severity: "error" | "warning"; message: string })[];
  /** Where a key or list item is written, or else the nearest one that holds it. */
  locate(path: KeyPath): Position;
}

const offsetOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);

function findOffset(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = offsetOf(node) ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    if (typeof key === "number") {
      // A list of one may be written as the bare item.
      if (!isSeq(node)) continue;
      node = node.items[key];
      offset = offsetOf(node) ?? offset;
    } else {
      const pair = isMap(node) && node.items.findLast((item) => isScalar(item.key) && String(item.key.value) === key);
      if (!pair) break;
      node = pair.value;
      offset = offsetOf(pair.key) ?? offset;
    }
  }
  return offset;
}

type Report = (offset: number | undefined, message: string, severity?: "warning") => void;

/** Enforces the limits, and finds what the parser would let through with another meaning than the author's. */
function inspect(document: Document, json: boolean, report: Report): void {
  const anchors = new Map<string | undefined, Node>();
  let aliases = 0;
  const refuse = (node: unknown, message: string): symbol => {
    report(offsetOf(node), message);
    return visit.BREAK;
  };
  visit(document, {
    Alias(_, alias, ancestors) {
      if (++aliases > MAX_ALIASES) return refuse(alias, `the file has more than ${MAX_ALIASES} aliases`);
      const target = anchors.get(alias.source);
      if (!target) return refuse(alias, `no anchor is named "${alias.source}". Put text that starts with * in quotes`);
      return ancestors.includes(target) ? refuse(alias, "this alias refers to a block that holds it") : undefined;
    },
    Collection(_, node, ancestors) {
      anchors.set(node.anchor, node);
      if (ancestors.filter((ancestor) => !isPair(ancestor)).length > MAX_DEPTH) {
        return refuse(node, `the file is nested more than ${MAX_DEPTH} levels deep`);
      }
      const seen = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key))
          return refuse(key ?? node, "a key must be plain text. Put text that holds { or [ in quotes");
        if (key.source?.startsWith("\u00a0")) return refuse(key, `invalid indentation: ${NO_BREAK_SPACE}`);
        // JSON readers take the last one, and such files are in use.
        if (seen.has(key.value))
          report(offsetOf(key), `the key "${key.source}" is repeated`, json ? "warning" : undefined);
        seen.add(key.value);
      }
      return undefined;
    },
    Scalar(_, scalar, ancestors) {
      anchors.set(scalar.anchor, scalar);
      // 1.10, 007 and 0xab stay as typed. A field that wants a number converts them.
      if (typeof scalar.value !== "number" || String(scalar.value) === scalar.source) return;
      const compared = ancestors.some((pair) => isPair(pair) && isScalar(pair.key) && pair.key.value === "equals");
      if (!compared) scalar.value = scalar.source;
    },
  });
}

/** Plainer words for the usual slips, by the parser's error code or by the line that it points at. */
const SLIPS: [RegExp, string][] = [
  [/\n\s*```/, "remove the Markdown code fence"],
  [/\n\s*\/[/*]/, "comments of this kind are not allowed"],
  [/\u00a0/, NO_BREAK_SPACE],
  [/[“”]/, "use straight quotes, not curly ones"],
  [/^MULTIPLE_DOCS/, "it holds more than one document. Remove the --- line"],
  [/^TAG_RESOLVE_FAILED/, "this text needs double quotes"],
  [/^BAD_DQ_ESCAPE/, "inside double quotes, write each backslash twice"],
  [/^BLOCK_AS_IMPLICIT_KEY/, 'check the indentation, and put text that holds ": " in quotes'],
];

function explain({ code, message, pos }: YAMLError, text: string): string {
  const [line] = text.slice(text.lastIndexOf("\n", pos[0] - 1) + 1).split("\n", 1);
  return SLIPS.find(([sign]) => sign.test(`${code}\n${line}`))?.[1] ?? message;
}

/** Parses YAML or JSON, keeping the place of every key. */
export function parseSyntax(text: string, json: boolean): Syntax {
  const lineCounter = new LineCounter();
  const position = (offset = 0): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const problems: Syntax["problems"] = [];
  const report: Report = (offset, message, severity) => {
    problems.push({ ...position(offset), severity: severity ?? "error", message });
  };
  const sound = (): boolean => problems.every((problem) => problem.severity === "warning");

  // The parser's own search for repeated keys takes quadratic time.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, merge: !json };
  const document = parseDocument(text, { ...options, schema: json ? "json" : "core" });
  // One slip derails the parser, so its later errors are mostly echoes.
  const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")].sort(
    (a, b) => a.pos[0] - b.pos[0],
  );
  if (error) report(error.pos[0], `invalid ${json ? "JSON" : "YAML"}: ${explain(error, text)}`);
  else inspect(document, json, report);

  let data: unknown;
  try {
    if (sound()) data = document.toJS({ maxAliasCount: MAX_ALIASES + 1 });
  } catch (thrown) {
    report(0, `the file's aliases cannot be expanded: ${messageOf(thrown)}`);
  }
  return { data, problems, locate: (path) => position(findOffset(document, path)) };
}
