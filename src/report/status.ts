import { existsSync } from "node:fs";
import { EVENT_VERSION } from "../core/events.ts";
import { spendOf } from "./cost.ts";
import { reportPaths } from "./paths.ts";
import type { History, PastRun } from "./runs.ts";
import { attemptCount, commitOf, msBetween, workedMs } from "./summary.ts";

/** What `status --json` prints. A key is always present, and `null` where there is no value. */
export function statusJson(history: History, now: string): object {
  const runs = history.runs.map((run) => runJson(run, now));
  return {
    v: EVENT_VERSION,
    state: history.starting.length > 0 ? "running" : (history.runs[0]?.state ?? "none"),
    pid: history.runs[0]?.pid ?? history.starting[0]?.pid ?? null,
    run: runs[0] ?? null,
    runs,
  };
}

export function elapsedMs({ state, summary }: PastRun, now: string): number {
  return workedMs(summary) + (state === "running" ? msBetween(summary.updatedAt, now) : 0);
}

export function nextCommands({ state, summary }: PastRun): string[] {
  if (state === "running") return [];
  return summary.end && !summary.decidedSince ? summary.end.next : [summary.start.resume ?? "hedera-harness run"];
}

/** The HTML report, if it has been written. */
export function existingReport({ runDir }: PastRun): string | undefined {
  const { html } = reportPaths(runDir);
  return existsSync(html) ? html : undefined;
}

function runJson(run: PastRun, now: string): object {
  const { runId, state, summary } = run;
  const { start, end, now: position } = summary;
  const { step, attempt, stage, check, agent } = position;
  const spend = spendOf(summary.calls);
  const fields = {
    runId,
    name: start.name,
    state,
    pid: run.pid,
    result: end?.result,
    network: start.network,
    reason: end?.reason,
    fault: end?.fault,
    gate: summary.gates.at(-1)?.decision ? undefined : end?.gate,
    branch: start.git?.branch,
    agentWorkspace: start.agentWorkspace,
    commit: commitOf(summary),
    step: step && { id: step.step, title: step.title, index: step.index, of: start.steps.length },
    attempt: attempt?.number ?? attemptCount(summary),
    stage: position.baseline ? "baseline" : stage,
    model: agent?.model,
    activity: agent?.activity ?? check,
    open: summary.open,
    costUsd: spend.costUsd,
    unpricedCalls: spend.unpriced,
    startedAt: summary.startedAt,
    updatedAt: summary.updatedAt,
    durationMs: elapsedMs(run, now),
    report: existingReport(run),
    next: nextCommands(run),
  };
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value ?? null]));
}
