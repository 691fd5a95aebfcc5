import type { AttemptKind, EventOf, SandboxMode } from "../core/events.ts";
import type { GateDecision } from "../core/gate.ts";
import { type Finding, STAGES, type Stage } from "../core/outcome.ts";
import type { Attempt, RunSummary } from "./summary.ts";

export const ATTEMPT_KINDS: Record<AttemptKind, string> = {
  first: "first build",
  repair: "repair",
  continue: "continue",
  revision: "revision",
  recheck: "recheck",
};

export const NOTICE_KINDS: Record<EventOf<"notice">["kind"], string> = {
  undone: "Undone",
  review: "For review",
  skipped: "Skipped",
  warning: "Warning",
  note: "Note",
};

/** `340ms`, `4.2s`, `3m 05s`, `1h 12m`. */
export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const padded = (amount: number): string => String(amount % 60).padStart(2, "0");
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${padded(seconds)}s` : `${Math.floor(minutes / 60)}h ${padded(minutes)}m`;
}

export function formatTime(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function shortSha(commit: string): string {
  return commit.slice(0, 7);
}

/** `Stage 2/4 ASSERT`. */
export function stageTitle(stage: Stage): string {
  return `Stage ${STAGES.indexOf(stage) + 1}/${STAGES.length} ${stage.toUpperCase()}`;
}

export function attemptTitle({ number }: Attempt): string {
  return number === 0 ? "Validation" : `Attempt ${number}`;
}

/** `2 open, 3 fixed, 1 new`. */
export function movement({ open, fixed, added }: EventOf<"attempt.finished">): string {
  return `${open.length} open, ${fixed.length} fixed, ${added.length} new`;
}

/** `src/page.tsx:12`, or else the route. */
export function placeOf({ file, line, route }: Finding): string | undefined {
  return file ? `${file}${line ? `:${line}` : ""}` : route;
}

/** A finding's message, and its place unless the message gives it. */
export function describeFinding(finding: Finding): string {
  const place = placeOf(finding);
  return place && !finding.message.includes(place) ? `${finding.message} (${place})` : finding.message;
}

export function describeDecision(decision: GateDecision): string {
  if (decision.kind === "revise") return `sent back: ${decision.text}`;
  const [word, note] = decision.kind === "approve" ? ["approved", decision.choice] : ["rejected", decision.reason];
  return note ? `${word}: ${note}` : word;
}

/** `step 2/3 · attempt 4 · SMOKE`, as separate parts. */
export function positionOf({ now, start }: RunSummary): string[] {
  if (now.baseline) return ["baseline"];
  const step = now.step && start.steps.length > 1 && `step ${now.step.index + 1}/${start.steps.length}`;
  const attempt = now.attempt?.number && `attempt ${now.attempt.number}`;
  return [step, attempt, now.stage?.toUpperCase()].filter((part) => typeof part === "string");
}

/** A gate's options, with the numbers that `--choose` takes. */
export function numbered(options: readonly string[]): string[] {
  return options.map((option, index) => `${index + 1}. ${option}`);
}

export function describeSandbox({ sandbox }: { sandbox?: SandboxMode }): string | undefined {
  return sandbox && { default: "sandboxed", strict: "strictly sandboxed", none: "no sandbox" }[sandbox];
}
