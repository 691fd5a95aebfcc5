import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import stripJsonComments from "strip-json-comments";
import { messageOf } from "../../core/errors.ts";
import type { Finding } from "../../core/outcome.ts";
import { oneLine } from "../../core/text.ts";
import type { StaticChecks } from "../../recipe/types.ts";
import type { Tree } from "./project-files.ts";

type JsonAssertion = StaticChecks["json"][number];

/** Files whose tools accept comments and trailing commas. In any other, those would break the program that reads it. */
const JSON_WITH_COMMENTS =
  /\.jsonc$|(^|\/)([jt]sconfig[^/]*|\.eslintrc|turbo|deno|\.?devcontainer|\.vscode\/[^/]+)\.json$/;

/** Scaffolding deletes this file, so a template's assertions on it cannot hold in a project made from the template. */
export function isDeletedByScaffolding({ file }: JsonAssertion, tree: Tree): boolean {
  return posix.basename(file) === "template.json" && tree(file) === undefined;
}

export function jsonFindings({ file, path, equals }: JsonAssertion, tree: Tree): Finding[] {
  const text = tree(file);
  const wanted = `${path} to be ${show(equals)}`;
  const finding = (message: string): Finding[] => [{ id: `json:${file}:${path}`, category: "static", message, file }];
  if (text === undefined) return finding(`${file} is missing; expected ${wanted}`);
  let document: unknown;
  try {
    document = JSON.parse(JSON_WITH_COMMENTS.test(file) ? stripJsonComments(text, { trailingCommas: true }) : text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split("\n").length;
    // The parser's message can quote the file, and the file can hold a secret.
    const reason = oneLine(messageOf(error).replace(/, (\.\.\.)?".*$/s, ""));
    return [
      { id: `json-parse:${file}`, category: "static", message: `${file} is not valid JSON: ${reason}`, file, line },
    ];
  }
  const found = valueAt(document, path);
  if (isDeepStrictEqual(found, equals) || isDeepStrictEqual([found], equals)) return [];
  return finding(`${file}: expected ${wanted}, but it is ${found === undefined ? "not set" : show(found)}`);
}

function show(value: unknown): string {
  return oneLine(JSON.stringify(value) ?? "undefined");
}

/** Follows `a.b`, `a.0`, `a[0]` and `a["b.c"]`. A key may also hold dots with no quoting: `dependencies.socket.io`. */
export function valueAt(value: unknown, path: string): unknown {
  if (path === "") return value;
  if (typeof value !== "object" || value === null) return undefined;
  const descend = (key: string, end: number): unknown =>
    Object.hasOwn(value, key) ? valueAt(Reflect.get(value, key), path.slice(end).replace(/^\./, "")) : undefined;
  const bracket = /^\[(?:(\d+)|"([^"]*)"|'([^']*)')\]/.exec(path);
  if (bracket) return descend(bracket[1] ?? bracket[2] ?? bracket[3] ?? "", bracket[0].length);
  for (const { index } of path.matchAll(/(?<!\\)[.[]|$/g)) {
    const found = descend(path.slice(0, index).replaceAll("\\.", "."), index);
    if (found !== undefined) return found;
  }
  return undefined;
}
