import type { Check } from "../core/check.ts";
import { FaultError, faultOf } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import type { Outcome, Stage } from "../core/outcome.ts";
import { type Channel, type CheckResults, type CheckRun, Halt } from "./ports.ts";
import { SideBySide } from "./side-by-side.ts";

/** What is already known to be wrong when the checks begin, and so which of them are not worth their time. */
export interface SkipPolicy {
  checks: "slow" | "all but instant";
  reason: string;
}

/** Runs the checks in order until all of them have seen the same tree. A fault is thrown. */
export async function runChecks(run: CheckRun, channel: Channel, given?: SkipPolicy): Promise<CheckResults> {
  const stages = stageTracker(channel.emit);
  const rewriters = new Set<string>();
  let isRetry = false;
  // A failure in doubt may have come from running side by side.
  const early = new SideBySide(channel, () => (isRetry ? 1 : (run.cores?.() ?? 1)));
  const pause = async ({ findings }: CheckResults): Promise<void> => {
    const waiting = run.pause?.(findings);
    // The agent's time is no part of a stage.
    if (waiting) stages.leave();
    await waiting;
  };
  const round = async (): Promise<CheckResults | "again"> => {
    const results: CheckResults = { findings: [], completed: new Set() };
    let skip = given;
    for (const [at, check] of run.checks.entries()) {
      channel.signal.throwIfAborted();
      if ((check.rewrites === "keep-once" && rewriters.has(check.id)) || check.applies?.() === false) {
        results.completed.add(check.id);
      } else if (skip && isSkipped(check, skip)) {
        if (check.shortcut) continue;
        const skipped = { result: "skipped", reason: skip.reason, durationMs: 0 } as const;
        channel.emit({ type: "check.finished", check: check.id, stage: check.stage, findings: [], ...skipped });
      } else {
        if (check.waitsForAgent) await pause(results);
        stages.enter(check.stage);
        const isDue = (each: Check): boolean => !(skip && isSkipped(each, skip));
        early.startAfter(run.checks.slice(at).filter(isDue), run.candidate());
        const outcome = await runCheck(check, run, channel, early);
        // A failure skips the slow checks, so one that has begun is not worth its end.
        if (outcome.kind === "findings") await early.cancel(({ cost }) => cost === "slow");
        // A check that rewrites the tree every time, with a timestamp say, is kept once and undone after that.
        const keep = outcome.kind === "pass" && !skip && !!check.rewrites && !rewriters.has(check.id);
        const idle =
          check.cost === "instant" ||
          // The tree is looked at once, after the last of those that ran together.
          early.isRunning ||
          check.onOtherTrees ||
          (check.blocking && outcome.kind === "pass" && outcome.skipped);
        if (!idle && (await run.keepOrRevert(check, keep))) {
          rewriters.add(check.id);
          return "again";
        }
        if (outcome.kind === "pass" || !outcome.partial) results.completed.add(check.id);
        if (outcome.kind === "findings") {
          stages.mark("findings");
          results.findings.push(
            ...outcome.findings.map((finding) => ({ ...finding, check: check.standsFor ?? check.id })),
          );
          const blocks = check.cost === "instant" || check.blocking || skip?.checks === "all but instant";
          skip = { checks: blocks ? "all but instant" : "slow", reason: skip?.reason ?? `${check.id} failed` };
        }
      }
    }
    await pause(results);
    return results;
  };

  try {
    for (;;) {
      const results = await round();
      const reviewed = results === "again" ? results : ((await run.review?.(results)) ?? results.findings);
      if (results !== "again" && reviewed !== "again") return { ...results, findings: reviewed };
      if (results === "again") continue;
      stages.leave();
      isRetry = true;
    }
  } catch (error) {
    stages.mark("fault");
    throw error;
  } finally {
    await early.cancel(() => true);
    stages.leave();
    await run.close();
  }
}

function isSkipped(check: Check, skip: SkipPolicy): boolean {
  return check.cost === "slow" || (check.cost === "quick" && skip.checks === "all but instant");
}

async function runCheck(
  check: Check,
  run: CheckRun,
  channel: Channel,
  early: SideBySide,
): Promise<Exclude<Outcome, { kind: "fault" }>> {
  const { emit, signal } = channel;
  emit({ type: "check.started", check: check.id, stage: check.stage });
  const { startedAt, outcome: running } = early.take(check) ?? {
    startedAt: Date.now(),
    outcome: check.run(run.candidate()),
  };
  const outcome = await running.catch((error: unknown): Outcome => {
    if (error instanceof Halt) throw error;
    return { kind: "fault", fault: faultOf(error) };
  });
  // What a check says after its processes were stopped is no verdict on the app.
  signal.throwIfAborted();
  const reason = outcome.kind === "pass" ? outcome.skipped : undefined;
  emit({
    type: "check.finished",
    check: check.id,
    stage: check.stage,
    result: reason ? "skipped" : outcome.kind,
    reason,
    findings: outcome.kind === "findings" ? outcome.findings : [],
    durationMs: Date.now() - startedAt,
  });
  if (outcome.kind === "fault") throw new FaultError(outcome.fault);
  return outcome;
}

interface StageTracker {
  enter(stage: Stage): void;
  mark(result: Outcome["kind"]): void;
  leave(): void;
}

export function stageTracker(emit: Emit): StageTracker {
  let current: { stage: Stage; result: Outcome["kind"]; startedAt: number } | undefined;
  const leave = (): void => {
    if (!current) return;
    const { stage, result, startedAt } = current;
    emit({ type: "stage.finished", stage, result, durationMs: Date.now() - startedAt });
    current = undefined;
  };
  return {
    enter(stage) {
      if (current?.stage === stage) return;
      leave();
      current = { stage, result: "pass", startedAt: Date.now() };
      emit({ type: "stage.started", stage });
    },
    mark(result) {
      if (current) current.result = result;
    },
    leave,
  };
}
