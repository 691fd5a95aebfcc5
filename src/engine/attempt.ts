import { FaultError } from "../core/errors.ts";
import type { Finding, OpenFinding } from "../core/outcome.ts";
import { type Handicap, judge, stageTracker } from "./checks.ts";
import { verdictOf } from "./ledger.ts";
import type { Attempt, Ports, Verdict } from "./ports.ts";

export interface AttemptResult extends Verdict {
  fingerprint: string;
  /** The agent left the work as the previous attempt had it. */
  unchanged: boolean;
  /** A failure that the agent was asked to fix came back. */
  repeated: boolean;
  /** A check that takes real time has failed on this very work. */
  disproved: boolean;
}

const NO_CHANGE: Finding = {
  id: "no-change",
  category: "agent",
  message: "No change: the project is as it was, so nothing of the brief has been built.",
};

/** GENERATE, the checks and the checkpoint. A fault is thrown, and leaves the attempt to be taken up again. */
export async function runAttempt(ports: Ports, attempt: Attempt, previous?: AttemptResult): Promise<AttemptResult> {
  const { step, number, kind } = attempt;
  const startedAt = Date.now();
  const findings = kind === "recheck" ? [] : await generate(ports, attempt);
  const work = await ports.inspect(attempt);
  const unchanged = work.fingerprint === previous?.fingerprint;
  const alreadyDisproved = unchanged && previous.disproved;
  const empty = work.empty && !step.mayChangeNothing;

  let handicap: Handicap | undefined;
  if (findings.length > 0) handicap = { skips: "slow", reason: "GENERATE failed" };
  if (empty) handicap = { skips: "all but instant", reason: "nothing was changed" };
  if (alreadyDisproved) handicap = { skips: "all but instant", reason: "the repair changed nothing" };

  const trial = await ports.openTrial(attempt);
  const judgement = await judge(trial, ports, handicap);
  const own = [...findings, ...(empty ? [NO_CHANGE] : [])];
  judgement.findings.unshift(...own.map((finding): OpenFinding => ({ ...finding, check: "generate" })));
  const verdict = verdictOf(attempt.open, judgement, trial.checks);

  const { fingerprint, ...commits } = await ports.checkpoint(attempt, verdict);
  const durationMs = Date.now() - startedAt;
  ports.emit({ type: "attempt.finished", step: step.id, attempt: number, ...verdict, ...commits, durationMs });

  const costly = new Set(trial.checks.filter(({ cost }) => cost !== "instant").map(({ id }) => id));
  const added = new Set(verdict.added);
  return {
    ...verdict,
    fingerprint,
    unchanged,
    repeated: unchanged || judgement.findings.some(({ id }) => !added.has(id)),
    disproved: alreadyDisproved || judgement.findings.some(({ check }) => costly.has(check)),
  };
}

async function generate(ports: Ports, attempt: Attempt): Promise<Finding[]> {
  const stage = stageTracker(ports.emit);
  stage.enter("generate");
  stage.mark("fault");
  try {
    const outcome = await ports.generate(attempt);
    ports.signal.throwIfAborted();
    if (outcome.kind === "fault") throw new FaultError(outcome.fault);
    stage.mark(outcome.kind);
    return outcome.kind === "findings" ? outcome.findings : [];
  } finally {
    stage.leave();
  }
}
