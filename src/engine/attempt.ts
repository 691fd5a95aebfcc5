import { FaultError } from "../core/errors.ts";
import type { Finding, OpenFinding } from "../core/outcome.ts";
import { runChecks, type SkipPolicy, stageTracker } from "./checks.ts";
import { verdictOf } from "./ledger.ts";
import type { Attempt, Checkpoint, Ports, TurnOutcome, Verdict } from "./ports.ts";

export interface AttemptResult extends Verdict, Pick<Checkpoint, "fingerprint" | "branchMoved"> {
  /** The agent left the work as the previous attempt had it. */
  unchanged: boolean;
  /** A failure that the agent was asked to fix came back. */
  repeated: boolean;
  /** A check that takes real time has failed on this very work. */
  alreadyFailed: boolean;
}

export const NO_CHANGE: Finding = {
  id: "no-change",
  category: "agent",
  message: "No change: the project is as it was, so nothing of the brief has been built.",
};

/** GENERATE, the checks and the checkpoint. A fault is thrown, and like a question leaves the attempt to be taken up again. */
export async function runAttempt(
  ports: Ports,
  attempt: Attempt,
  previous?: AttemptResult,
): Promise<AttemptResult | "asked"> {
  const { step, number, kind } = attempt;
  const startedAt = Date.now();
  const turn = kind === "recheck" ? undefined : await generate(ports, attempt);
  if (turn?.hasAsked) return "asked";
  const findings = turn?.kind === "findings" ? turn.findings : [];
  const work = await ports.collectWork(attempt);
  const unchanged = work.fingerprint === previous?.fingerprint;
  const knownToFail = unchanged && previous.alreadyFailed;
  // A revision asks for a change, unless it is of a plan's errand, which can be run again.
  const mayBeEmpty = step.mayChangeNothing && (kind !== "revision" || step.commitSubject !== undefined);
  const empty = work.empty && !mayBeEmpty;

  let skip: SkipPolicy | undefined;
  if (findings.length > 0) skip = { checks: "slow", reason: "GENERATE failed" };
  if (empty) skip = { checks: "all but instant", reason: "nothing was changed" };
  if (knownToFail) skip = { checks: "all but instant", reason: "the repair changed nothing" };

  const already = [...findings, ...(empty ? [NO_CHANGE] : [])];
  const opened = await ports.openChecks(attempt, already);
  const { run, known } = opened;
  const results = await (opened.results ?? runChecks(run, ports, skip));
  // Work that no commit can hold is still work, and a repair can move it.
  const isMisplaced =
    known.some((finding) => finding !== NO_CHANGE) || results.findings.some(({ category }) => category === "integrity");
  if (empty && turn?.ifEmpty && !isMisplaced) throw new FaultError(turn.ifEmpty);
  results.findings.unshift(...known.map((finding): OpenFinding => ({ ...finding, check: "generate" })));
  const verdict = verdictOf(attempt.open, results, run.checks);
  if (knownToFail && verdict.passed) {
    const message = "A check is flaky: the agent changed nothing, and when it ran the checks again they passed.";
    ports.emit({ type: "notice", kind: "review", message });
  }

  if (attempt.isTentative && !verdict.passed) {
    const facts = { branchMoved: false, unchanged: true, repeated: true, alreadyFailed: false };
    return { ...verdict, ...facts, fingerprint: work.fingerprint };
  }

  const { fingerprint, branchMoved, ...commits } = await ports.checkpoint(attempt, verdict);
  const durationMs = Date.now() - startedAt;
  ports.emit({ type: "attempt.finished", step: step.id, attempt: number, ...verdict, ...commits, durationMs });

  const costly = new Set(run.checks.filter(({ cost }) => cost !== "instant").map(({ id }) => id));
  const added = new Set(verdict.added);
  return {
    ...verdict,
    fingerprint,
    branchMoved,
    unchanged,
    repeated: unchanged || results.findings.some(({ id }) => !added.has(id)),
    alreadyFailed: knownToFail || results.findings.some(({ check }) => costly.has(check)),
  };
}

async function generate(ports: Ports, attempt: Attempt): Promise<TurnOutcome> {
  const stage = stageTracker(ports.emit);
  stage.enter("generate");
  stage.mark("fault");
  try {
    const outcome = await ports.generate(attempt);
    ports.signal.throwIfAborted();
    if (outcome.kind === "fault") throw new FaultError(outcome.fault);
    stage.mark(outcome.kind);
    return outcome;
  } finally {
    stage.leave();
  }
}
