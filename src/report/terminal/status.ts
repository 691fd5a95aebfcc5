import { count, oneLine } from "../../core/text.ts";
import { ON_LOCAL_EVM } from "../../recipe/networks.ts";
import { explainCost, formatCost, formatUsd, spendOf } from "../cost.ts";
import type { History, PastRun } from "../runs.ts";
import { elapsedMs, existingReport, nextCommands } from "../status.ts";
import { attemptCount, commitOf, msBetween, verdictOf } from "../summary.ts";
import { describeDecision, formatDuration, formatTime, positionOf, shortSha } from "../wording.ts";
import { findingLines, nextLines, paragraphs, reasonLines, VERDICT_TONES } from "./closing.ts";
import type { Line } from "./printer.ts";

const MOST_EARLIER = 20;

export function statusLines({ workspace, runs, starting }: History, now: string): Line[] {
  if (runs.length + starting.length === 0) {
    return [{ text: `No runs in ${workspace}.` }, ...paragraphs([nextLines(["hedera-harness run"])])];
  }
  const running = runs.filter(({ state }) => state === "running");
  const shown = running.length + starting.length > 0 ? running : runs.slice(0, 1);
  return paragraphs([
    ...starting.map(({ pid }) => [
      { text: `A run is running in this checkout (process ${pid}), and has recorded nothing here yet.` },
    ]),
    ...shown.map((run) => runLines(run, now)),
    earlierLines(runs.slice(shown.length)),
  ]).slice(1);
}

function runLines(run: PastRun, now: string): Line[] {
  const decision = run.summary.decidedSince;
  return [
    title(run),
    ...factLines(run, now),
    ...paragraphs([
      decision
        ? [{ text: `  The ${run.state === "paused" ? "gate" : "work"} was ${describeDecision(decision)}.` }]
        : reasonLines(run.summary),
      findingLines(run.summary.open),
      nextLines(nextCommands(run)),
    ]),
  ];
}

function title({ state, summary, pid }: PastRun): Line {
  const verdict = verdictOf(summary);
  const words = {
    running: `running (process ${pid})`,
    dead: "dead — its process ended without a result, and the work is kept",
    paused: "paused",
    finished: `finished — ${verdict.toUpperCase()}`,
  };
  return {
    text: `${summary.start.name}: ${words[state]}`,
    tone: state === "running" ? "strong" : VERDICT_TONES[verdict],
  };
}

function factLines(run: PastRun, now: string): Line[] {
  const { summary } = run;
  const { agent, check } = summary.now;
  const { git, maxCostUsd, agentWorkspace } = summary.start;
  const commit = commitOf(summary);
  const position = [...positionOf(summary), agent?.model].filter(Boolean).join(" · ");
  const activity = agent?.activity ?? check;
  const quiet = formatDuration(msBetween(summary.updatedAt, now));
  const facts = {
    run: run.runId,
    branch: git && `${git.branch}${commit ? ` at ${shortSha(commit)}` : ""}`,
    [run.state === "running" ? "at" : "stopped"]: verdictOf(summary) !== "passed" && position,
    doing: run.state === "running" && activity && `${oneLine(activity)} (${quiet} ago)`,
    "agent in": verdictOf(summary) !== "passed" && agentWorkspace,
    checked: summary.start.network === "evm" && ON_LOCAL_EVM,
    attempts: `${attemptCount(summary)} judged`,
    time: formatDuration(elapsedMs(run, now)),
    cost: explainCost(spendOf(summary.calls)) + (maxCostUsd ? `, limit ${formatUsd(maxCostUsd)}` : ""),
    report: (summary.end && existingReport(run)) ?? "build it with: hedera-harness report",
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? { text: `  ${label.padEnd(9)} ${value}` } : []));
}

function earlierLines(runs: readonly PastRun[]): Line[] {
  if (runs.length === 0) return [];
  const rows = runs
    .slice(0, MOST_EARLIER)
    .map(({ runId, state, summary }) => [
      formatTime(summary.startedAt),
      summary.end?.result ?? state,
      count(attemptCount(summary), "attempt"),
      formatCost(spendOf(summary.calls)),
      summary.start.git?.branch ?? runId,
    ]);
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const rest = runs.length - rows.length;
  return [
    { text: "Earlier runs:", tone: "strong" },
    ...rows.map((row) => ({ text: `  ${row.map((cell, column) => cell.padEnd(width(column))).join("  ")}`.trimEnd() })),
    ...(rest > 0 ? [{ text: `  and ${rest} more, which --json lists` }] : []),
  ];
}
