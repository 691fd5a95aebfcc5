import { pathMatcher } from "../../core/globs.ts";
import type { Scope } from "../../recipe/schema/governance.ts";

const matchers = new Map<string, (path: string) => boolean>();

function covers(glob: string, path: string): boolean {
  const matcher = matchers.get(glob) ?? pathMatcher([glob.replace(/^\//, "").replace(/^\.\/?$/, "**")]);
  matchers.set(glob, matcher);
  // A glob's `*` stops at a line break, which would let such a name slip past a denial.
  return matcher(path.replace(/[\n\r\u2028\u2029]/g, " "));
}

/** The glob that denies a path. As in .gitignore, one with no slash holds at any depth. */
export function denyingGlob({ allowed = [], denied }: Scope, path: string): string | undefined {
  const negated = allowed.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  return [...denied, ...negated].find((glob) => covers(glob.includes("/") ? glob : `**/${glob}`, path));
}

/** Why a workspace-relative path must not change, if it must not. */
export function scopeProblem(scope: Scope, path: string): string | undefined {
  const denying = denyingGlob(scope, path);
  if (denying) return `${path} is outside the file boundary: "${denying}" is denied.`;
  if (!scope.allowed || scope.allowed.some((glob) => covers(glob, path))) return undefined;
  return `${path} is outside the file boundary, which allows ${scope.allowed.join(", ") || "no files"}.`;
}
