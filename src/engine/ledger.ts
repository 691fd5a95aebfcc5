import type { Check } from "../core/check.ts";
import type { OpenFinding } from "../core/outcome.ts";
import type { CheckResults, Verdict } from "./ports.ts";

/** A finding is fixed only when the check that raised it has run again, or is no longer asked for. */
export function verdictOf(before: readonly OpenFinding[], results: CheckResults, checks: readonly Check[]): Verdict {
  const incomplete = new Set(checks.map(({ id }) => id).filter((id) => !results.completed.has(id)));
  const open = new Map<string, OpenFinding>();
  const carried = before
    .filter(({ check }) => incomplete.has(check))
    .map((finding) => ({ ...finding, unchecked: true }));
  for (const finding of [...results.findings, ...carried]) {
    if (!open.has(finding.id)) open.set(finding.id, finding);
  }
  const known = new Set(before.map(({ id }) => id));
  return {
    passed: open.size === 0 && incomplete.size === 0,
    open: [...open.values()],
    fixed: [...known].filter((id) => !open.has(id)),
    added: [...open.keys()].filter((id) => !known.has(id)),
  };
}
