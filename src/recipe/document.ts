import type { z } from "zod";
import type { Diagnostic } from "../core/errors.ts";
import { relativePath } from "../core/files.ts";
import { flatten, type Issue, wording } from "./issues.ts";
import { type KeyPath, parseSyntax } from "./syntax.ts";
import { MAX_DOCUMENT_MB, readTextFile } from "./text-file.ts";
import { judgeUnknownKey, showPath } from "./unknown-keys.ts";

const MAX_OF_EACH_SEVERITY = 100;

export interface Document<Value> {
  /** With errors in `diagnostics`, this is at best the sound top-level keys. */
  value?: Value;
  /** The file's data before the schema was applied, less its unknown keys. */
  data: unknown;
  /** The top-level keys that were left out of `value` for their errors. */
  broken: Set<PropertyKey>;
  diagnostics: Diagnostic[];
  /** Adds a diagnostic at a key. The default severity is `error`. */
  report(path: KeyPath, message: string, severity?: Diagnostic["severity"]): void;
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

export function isBlock(value: unknown): value is Record<PropertyKey, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Follows an issue's path through the data as written, where a list of one may be a bare item. */
function follow(data: unknown, path: KeyPath): { value: unknown; written: KeyPath } {
  let value = data;
  const written: PropertyKey[] = [];
  for (const key of path) {
    if (typeof key === "number" && !Array.isArray(value)) continue;
    value = typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
    written.push(key);
  }
  return { value, written };
}

function remove(data: unknown, path: KeyPath): boolean {
  const holder = follow(data, path.slice(0, -1)).value;
  const key = path.at(-1);
  return isBlock(holder) && key !== undefined && Object.hasOwn(holder, key) && delete holder[key];
}

/** Takes out unknown keys, and keys with no value, which count as absent. Says whether the data changed. */
function prune(document: Document<unknown>, issue: Issue): boolean {
  const { value, written } = follow(document.data, issue.path);
  if (issue.code !== "unrecognized_keys") return value === null && remove(document.data, written);
  const removed = issue.keys.filter((key) => remove(document.data, [...written, key]));
  for (const key of removed) {
    const verdict = judgeUnknownKey(key, written, issue.message.split(" "));
    if (verdict) document.report([...written, key], verdict.message, verdict.severity);
  }
  return removed.length > 0;
}

function reportIssue(document: Document<unknown>, issue: Issue): void {
  const { value, written } = follow(document.data, issue.path);
  const parent = written.slice(0, -1);
  if (value === undefined && isBlock(follow(document.data, parent).value)) {
    document.report(
      written,
      `missing key "${String(written.at(-1))}"${parent.length > 0 ? ` under ${showPath(parent)}` : ""}`,
    );
  } else {
    const message = issue.code === "unrecognized_keys" ? `unexpected ${issue.keys.join(", ")}` : issue.message;
    document.report(written, written.length > 0 ? `${showPath(written)}: ${message}` : message);
  }
}

function applySchema<Value>(document: Document<Value>, schema: z.ZodType<Value>): void {
  for (;;) {
    const result = schema.safeParse(document.data, { error: wording });
    if (result.success) {
      document.value = result.data;
      return;
    }
    const issues = flatten(result.error.issues);
    if (issues.filter((issue) => prune(document, issue)).length > 0) continue;
    const fresh = issues.filter((issue) => !document.broken.has(issue.path[0] ?? ""));
    for (const issue of fresh) reportIssue(document, issue);
    for (const issue of fresh) document.broken.add(issue.path[0] ?? "");
    if (fresh.filter((issue) => remove(document.data, issue.path.slice(0, 1))).length === 0) return;
  }
}

/** Checks YAML, or JSON if `file` ends in `.json`, against a schema whose objects are strict. */
export function parseDocument<Value>(text: string, file: string, schema: z.ZodType<Value>): Document<Value> {
  const syntax = parseSyntax(text, /\.json$/i.test(file));
  const room = { error: MAX_OF_EACH_SEVERITY, warning: MAX_OF_EACH_SEVERITY };
  const diagnostics: Diagnostic[] = syntax.problems
    .filter(({ severity }) => room[severity]-- > 0)
    .map((problem) => ({ file, ...problem }));
  const document: Document<Value> = {
    data: syntax.data,
    broken: new Set(),
    diagnostics,
    report(path, message, severity = "error") {
      if (room[severity]-- > 0) diagnostics.push({ severity, file, ...syntax.locate(path), message });
    },
  };
  if (syntax.data === null) document.report([], "the file is empty");
  else if (syntax.data !== undefined) applySchema(document, schema);
  return document;
}

/** How diagnostics name a file: relative to the workspace, unless it lies outside. */
export function displayPath(workspace: string, path: string): string {
  const relative = relativePath(workspace, path);
  return relative === "" || relative.startsWith("../") ? path : relative;
}

/** Reads and checks a file. `undefined` if there is none. */
export async function readDocument<Value>(
  path: string,
  schema: z.ZodType<Value>,
  workspace: string,
): Promise<Document<Value> | undefined> {
  const read = await readTextFile(path, MAX_DOCUMENT_MB);
  if (!read) return undefined;
  const file = displayPath(workspace, path);
  if ("text" in read) return parseDocument(read.text, file, schema);
  const diagnostic: Diagnostic = { severity: "error", file, line: read.line, column: 1, message: read.problem };
  return { data: undefined, broken: new Set(), diagnostics: [diagnostic], report() {} };
}
