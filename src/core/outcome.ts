import type { Fault } from "./errors.ts";

export const STAGES = ["generate", "assert", "smoke", "evaluate"] as const;
export type Stage = (typeof STAGES)[number];

export type Category =
  "agent" | "files" | "static" | "secret" | "integrity" | "boundary" | "commands" | "playwright" | "semantic" | "chain";

/** One thing wrong with the work, which a repair can fix. */
export interface Finding {
  /** The same problem has the same id in every attempt. */
  id: string;
  category: Category;
  /** One line. */
  message: string;
  /** The real error lines, already cut to size. */
  details?: string;
  /** Relative to the workspace, with forward slashes. */
  file?: string;
  line?: number;
  route?: string;
  assertion?: string;
  /** Absolute paths under the run's folder. */
  screenshot?: string;
  trace?: string;
  log?: string;
  /** The user's own commit fails the same way. */
  withoutWork?: boolean;
  /** Workspace-relative paths whose changes must stay out of every commit, a failed checkpoint included. */
  withhold?: string[];
}

/** A finding in the ledger: only the check that raised it can close it. */
export interface OpenFinding extends Finding {
  check: string;
  /** Its check did not run in the latest attempt, so it may already be fixed. */
  unchecked?: boolean;
}

export type Outcome =
  /** `skipped` says why there was nothing to do, as when an install is up to date. */
  | { kind: "pass"; skipped?: string }
  /** `partial`: the check stopped early, so its earlier findings that are not repeated here stay open. */
  | { kind: "findings"; findings: Finding[]; partial?: boolean }
  | { kind: "fault"; fault: Fault };

export function outcomeOf(findings: Finding[]): Outcome {
  return findings.length === 0 ? { kind: "pass" } : { kind: "findings", findings };
}
