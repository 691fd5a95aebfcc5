import type { FileChange } from "../../../core/check.ts";
import { pathMatcher } from "../../../core/globs.ts";
import type { Finding } from "../../../core/outcome.ts";
import type { Tree } from "../project-files.ts";

/** The source files that the agent changed, with both versions of the project. */
export interface Work {
  changes: FileChange[];
  before: Tree;
  after: Tree;
}

/** What is certainly against the rules, and what is only worth a person's look. */
export interface Review {
  findings: Finding[];
  remarks: string[];
}

/** One of the recipe's `allow` lists, in which a lone `*` means everything. */
export function allowance(patterns: string[]): (name: string) => boolean {
  return patterns.includes("*") ? () => true : pathMatcher(patterns);
}
