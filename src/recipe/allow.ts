import { pathMatcher } from "../core/globs.ts";
import type { Recipe } from "./types.ts";

/** A change to a test or a script, and the entry of the recipe's `allow` that would let it through. */
export interface EditedCheck {
  file: string;
  /** Such as "test/a.js was deleted". */
  what: string;
  allowKey: keyof Recipe["allow"];
  allowValue: string;
}

/** One of the recipe's `allow` lists, in which a lone `*` means everything. */
export function allowance(patterns: string[]): (name: string) => boolean {
  return patterns.includes("*") ? () => true : pathMatcher(patterns);
}

/** The recipe's lines that would allow these edits, such as `allow.testRemovals: ["test/a.js"]`. */
export function allowLines(edits: readonly EditedCheck[]): string {
  const lists = new Map<string, Set<string>>();
  for (const { allowKey, allowValue } of edits) lists.set(allowKey, (lists.get(allowKey) ?? new Set()).add(allowValue));
  const listed = (values: Set<string>): string => (values.size > 10 ? "true" : JSON.stringify([...values]));
  return [...lists].map(([key, values]) => `allow.${key}: ${listed(values)}`).join(" and ");
}
