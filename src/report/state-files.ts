// session.json, status.json and report.json, in the shapes that scripts written for versions 1 and 2 read.
import { basename } from "node:path";
import type { EventOf } from "../core/events.ts";
import type { Finding } from "../core/outcome.ts";
import { spendOf } from "./cost.ts";
import { reportPaths } from "./paths.ts";
import { findingHistory } from "./review.ts";
import { type Attempt, attemptCount, commitOf, finishedAttempts, msBetween, type RunSummary } from "./summary.ts";

const idsOf = (findings: readonly Finding[]): string[] => findings.map(({ id }) => id);

export function sessionFile(run: RunSummary): object {
  const { name, runDir, workspace, recipePath, git, cycle } = run.start;
  const result = run.end?.result;
  const baseline = run.baseline?.end && {
    passed: run.baseline.end.passed,
    commands: run.baseline.commands.map(({ name, command, exitCode, durationMs, timedOut }) => {
      return { name, command, exitCode, durationMs, timedOut };
    }),
  };
  return {
    schemaVersion: 1,
    sessionId: basename(runDir),
    runDirectory: runDir,
    workspacePath: workspace,
    specPath: recipePath,
    specSlug: name,
    branch: git?.branch,
    baseBranch: git?.baseBranch,
    baseSha: git?.baseSha,
    repositoryRoot: git?.root,
    startedAt: run.startedAt,
    updatedAt: run.updatedAt,
    cycle,
    lastAttempt: attemptCount(run),
    lastCheckpointSha: commitOf(run) ?? git?.baseSha,
    gateStatus: result === "passed" || result === "failed" || result === "aborted" ? result : "pending",
    openFindingIds: idsOf(run.open),
    sliceIndex: run.now.step?.index,
    baselineResult: baseline,
  };
}

export function statusFile(run: RunSummary, updatedAt: string): object {
  return { updatedAt, ...phaseOf(run, updatedAt) };
}

function phaseOf(run: RunSummary, at: string): object {
  const { start, end, now } = run;
  if (end) {
    const passed = end.result === "passed";
    const reportPath = reportPaths(start.runDir).json;
    return { phase: "finished", passed, result: end.result, attempts: attemptCount(run), reportPath };
  }
  if (now.attempt) {
    const generating = now.attempt.kind === "repair" ? "repair_running" : "generator_running";
    const stage = now.stage ?? (now.attempt.kind === "recheck" ? "assert" : "generate");
    return {
      phase: stage === "generate" ? generating : "validating",
      stage: stage.toUpperCase(),
      attempt: now.attempt.number,
      elapsedSeconds: Math.round(msBetween(now.attempt.startedAt, at) / 1000),
      lastActivity: now.agent?.activity ?? now.check,
      toolCallsStarted: now.agent?.toolCalls,
    };
  }
  const last = run.attempts.at(-1);
  if (last?.end && last.cycle === start.cycle) {
    return {
      phase: "validated",
      attempt: last.number,
      passed: last.end.passed,
      findingCount: last.end.open.length,
      openFindingIds: idsOf(last.end.open),
      fixedFindingIds: last.end.fixed,
      semanticPassed: evaluationOf(last)?.passed,
      infrastructureFailure: false,
    };
  }
  return {
    phase: start.cycle > 0 ? "continued" : "started",
    specName: start.name,
    branch: start.git?.branch,
    baseBranch: start.git?.baseBranch,
    startingAttempt: attemptCount(run) + 1,
    maxAttemptsThisCycle: start.maxAttempts,
  };
}

export function reportFile(run: RunSummary): object {
  const { start, end } = run;
  const last = run.attempts.at(-1);
  const evaluation = last && evaluationOf(last, end?.fault?.cause);
  const fixed = findingHistory(run).filter(({ fixedIn }) => fixedIn !== undefined && fixedIn === attemptCount(run));
  const findings = [
    ...run.open.map((finding) => findingEntry(finding, "open")),
    ...fixed.map(({ finding }) => findingEntry(finding, "fixed")),
  ];
  return {
    specName: start.name,
    specPath: start.recipePath,
    runDirectory: start.runDir,
    workspacePath: start.workspace,
    attempts: attemptCount(run),
    maxAttempts: start.maxAttempts,
    cycle: start.cycle,
    attemptsThisCycle: finishedAttempts(run).filter(({ cycle }) => cycle === start.cycle).length,
    passed: end?.result === "passed",
    result: end?.result,
    network: start.network,
    reason: end?.reason,
    fault: end?.fault,
    commit: commitOf(run),
    costUsd: spendOf(run.calls).costUsd ?? null,
    openFindingIds: idsOf(run.open),
    fixedFindingIds: idsOf(fixed.map(({ finding }) => finding)),
    startedAt: run.startedAt,
    finishedAt: end?.at,
    durationMs: end?.durationMs,
    validation: {
      passed: last?.end?.passed ?? end?.result === "passed",
      findings,
      commandResults: last?.commands.map(commandEntry) ?? [],
      playwrightGate: last && smokeOf(last),
      semanticValidation: evaluation,
    },
    semanticValidation: evaluation,
    evaluation,
  };
}

function findingEntry(
  { id, category, message, details, file, line, route, assertion }: Finding,
  status: string,
): object {
  return { id, category, message, details, status, file, line, route, contractAssertion: assertion };
}

function commandEntry({ name, command, exitCode, output, durationMs, timedOut, log }: EventOf<"command.finished">) {
  return { name, command, args: [], exitCode, stdout: output, stderr: "", durationMs, timedOut, log };
}

function smokeOf({ stages, server, routes }: Attempt): object | undefined {
  const end = stages.findLast(({ stage }) => stage === "smoke")?.end;
  if (!end) return undefined;
  return {
    passed: end.result === "pass",
    serverUrl: server?.url,
    serverCommand: server?.command,
    durationMs: end.durationMs,
    routes: routes.map(({ name, path, status, passed, consoleErrors, screenshot, durationMs }) => {
      return { name, path, statusCode: status, passed, consoleErrors, screenshot, durationMs };
    }),
  };
}

function evaluationOf({ stages, checks, server }: Attempt, faultCause?: string) {
  const end = stages.findLast(({ stage }) => stage === "evaluate")?.end;
  if (!end) return undefined;
  const findings = checks.flatMap((check) => (check.stage === "evaluate" ? check.findings : []));
  return {
    passed: end.result === "pass",
    findings: findings.map((finding) => findingEntry(finding, "open")),
    serverUrl: server?.url,
    durationMs: end.durationMs,
    infrastructureFailure: end.result === "fault",
    infrastructureFailureReason: end.result === "fault" ? faultCause : undefined,
  };
}
