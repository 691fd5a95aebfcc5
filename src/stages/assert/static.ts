import { existsSync, readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { WorkDiff } from "../../core/check.ts";
import { pathMatcher } from "../../core/globs.ts";
import type { Finding } from "../../core/outcome.ts";
import { withRegexDeadline } from "../../core/regex.ts";
import { oneLine } from "../../core/text.ts";
import type { StaticChecks } from "../../recipe/types.ts";
import type { Tree } from "./project-files.ts";

/** In a run (`toCommit`), a folder with no file in it is as good as absent, since git cannot hold one. */
export function requiredFindings(workspace: string, required: StaticChecks["required"], toCommit: boolean): Finding[] {
  const exists = (path: string): boolean => existsSync(resolve(workspace, path));
  return required
    .filter(({ path }) => !exists(path) || (toCommit && isHollow(resolve(workspace, path))))
    .map(({ path, origin }) => ({
      id: `${origin === "recipe" ? "required-file" : "static-required"}:${path}`,
      category: origin === "recipe" ? "files" : "static",
      message: `${path} is required, but ${exists(path) ? "holds no file" : "does not exist"}`,
      file: path,
    }));
}

function isHollow(path: string): boolean {
  if (!statSync(path).isDirectory()) return false;
  const entries = readdirSync(path, { withFileTypes: true });
  return entries.every((entry) => entry.isDirectory() && isHollow(resolve(path, entry.name)));
}

export function textFindings(assertion: StaticChecks["text"][number], tree: Tree): Finding[] {
  const { file, contains, notContains, matches } = assertion;
  const text = tree(file);
  const finding = (id: string, problem: string, line?: number): Finding => ({
    id,
    category: "static",
    message: `${file} ${problem}`,
    file,
    line,
  });
  if (text === undefined) return [finding(`text-missing:${file}`, "is missing, so its text cannot be checked")];
  const positionOf = (needle: string): number => text.indexOf(needle.replaceAll("\r\n", "\n"));
  const quote = (needle: string): string => oneLine(JSON.stringify(needle), 500);
  return [
    ...contains
      .filter((needle) => positionOf(needle) < 0)
      .map((needle) => finding(`text:${file}:${needle}`, `must contain ${quote(needle)}`)),
    ...notContains
      .filter((needle) => positionOf(needle) >= 0)
      .map((needle) => {
        const line = text.slice(0, positionOf(needle)).split("\n").length;
        return finding(`text-forbidden:${file}:${needle}`, `must not contain ${quote(needle)}`, line);
      }),
    ...matches
      .filter((pattern) => !withRegexDeadline(pattern, () => new RegExp(pattern, "m").test(text)))
      .map((pattern) => finding(`text-match:${file}:${pattern}`, `must match /${oneLine(pattern, 500)}/`)),
  ];
}

export function unchangedFindings(patterns: string[], diff: WorkDiff): Finding[] {
  const isProtected = pathMatcher(patterns);
  return diff.changes
    .filter(({ path }) => isProtected(path))
    .map(({ path, status }) => ({
      id: `unchanged:${path}`,
      category: "static",
      message: `${path} must not change, but was ${status}. ${status === "added" ? "Remove it." : "Restore it."}`,
      file: path,
    }));
}
