import type { EventOf } from "../../core/events.ts";
import { type Attempt, checkOfCommand, msBetween, type RunSummary, type StageRun } from "../summary.ts";
import { ATTEMPT_KINDS, attemptTitle, formatDuration, movement, shortSha } from "../wording.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { artifact, mark, meta, output, passMark, type Section, type Tone, tag, toneOf } from "./parts.ts";

interface Segment {
  label: string;
  tone: Tone;
  ms: number;
}

/** One bar, which starts `from` milliseconds into its attempt. */
interface Lane {
  from: number;
  segments: Segment[];
}

/** Less than this is not worth a second bar. */
const LEAST_OVERLAP_MS = 1000;

const RESULT_TONES: Record<EventOf<"check.finished">["result"], Tone> = {
  pass: "good",
  findings: "bad",
  fault: "warn",
  skipped: "quiet",
};

const STEP_RESULTS = {
  passed: tag("delivered", "good"),
  "already-delivered": tag("delivered earlier", "good"),
  failed: tag("failed", "bad"),
};

/** A row for each attempt, on one time scale. A row opens to show its checks. */
export function timelineSection(run: RunSummary): Section | undefined {
  const { steps } = run.start;
  const longest = Math.max(1, ...run.attempts.flatMap(lanesOf).map(({ from, segments }) => from + totalMs(segments)));
  const byStep = new Map<string | undefined, Attempt[]>(run.start.git ? steps.map(({ id }) => [id, []]) : []);
  for (const attempt of run.attempts) byStep.set(attempt.step, [...(byStep.get(attempt.step) ?? []), attempt]);
  const rows = [...byStep].flatMap(([id, attempts]) => {
    const result = run.stepResults.get(id ?? "");
    const state = result ? STEP_RESULTS[result] : tag(attempts.length > 0 ? "unfinished" : "not started");
    const title = steps.find((step) => step.id === id)?.title ?? id;
    const heading = byStep.size > 1 || result === "already-delivered";
    return [
      ...(heading ? [html`<h3 class="step">${title} ${state}</h3>`] : []),
      ...attempts.map((attempt) => attemptRow(run, attempt, longest)),
    ];
  });
  if (rows.length === 0 && !run.baseline) return undefined;
  return {
    id: "timeline",
    title: "Timeline",
    body: html`<div class="card rows">${baselineRow(run, longest)}${rows}</div>`,
  };
}

const totalMs = (segments: readonly Segment[]): number => segments.reduce((sum, { ms }) => sum + ms, 0);

function segmentsOf({ stages, updatedAt }: Attempt): Segment[] {
  const toneFor = ({ stage, end }: StageRun): Tone => {
    if (!end) return "warn";
    return stage === "generate" && end.result === "pass" ? "work" : RESULT_TONES[end.result];
  };
  return stages.map((run) => ({
    label: run.stage,
    tone: toneFor(run),
    ms: run.end?.durationMs ?? msBetween(run.startedAt, updatedAt),
  }));
}

/** Stages that add up to more than their attempt began during the agent's turn, and are drawn beside it. */
function lanesOf(attempt: Attempt): Lane[] {
  const segments = segmentsOf(attempt);
  const [turn, ...checks] = segments;
  const overlap = totalMs(segments) - (attempt.end?.durationMs ?? Infinity);
  if (turn?.label !== "generate" || overlap < LEAST_OVERLAP_MS) return [{ from: 0, segments }];
  return [
    { from: 0, segments: [turn] },
    { from: Math.max(0, turn.ms - overlap), segments: checks },
  ];
}

function bars(lanes: readonly Lane[], longest: number): Markup {
  const grow = (ms: number): string => `flex-grow:${((Math.max(0, ms) / longest) * 1000).toFixed(1)}`;
  const gap = (ms: number): Markup => html`<span style="${grow(ms)}"></span>`;
  const draw = ({ label, tone, ms }: Segment): Markup => {
    const sign = tone === "bad" ? "✗ " : tone === "warn" ? "! " : "";
    return html`<span class="segment ${tone}" style="${grow(ms)}"><b>${sign}${label}</b> ${formatDuration(ms)}</span>`;
  };
  const bar = ({ from, segments }: Lane): Markup =>
    html`<span class="bar">${from > 0 && gap(from)}${segments.map(draw)}${gap(longest - from - totalMs(segments))}</span>`;
  return html`<span class="bars">${lanes.map(bar)}</span>`;
}

function baselineRow(run: RunSummary, longest: number): Content {
  if (!run.baseline) return undefined;
  const { end, commands } = run.baseline;
  const tone = end ? toneOf(end.passed) : "warn";
  const words = end ? (end.passed ? "healthy" : "unhealthy") : "cut short";
  const items = commands.map((command) => {
    const passed = command.exitCode === 0 && !command.timedOut;
    return html`<li>${passMark(passed)}<div><b>${command.name}</b>${commandOutput(run, command, !passed)}</div></li>`;
  });
  return html`<details class="attempt" ${tone === "bad" && "open"}>
    <summary>${mark(tone, words)}<span class="who"><b>Baseline</b><small>before any change</small></span>
      ${bars([{ from: 0, segments: [{ label: "baseline", tone, ms: end?.durationMs ?? 0 }] }], longest)}<span class="outcome">${words}</span></summary>
    <ul class="checks">${items}</ul>
  </details>`;
}

function attemptRow(run: RunSummary, attempt: Attempt, longest: number): Markup {
  const { kind, model, escalated, end, number } = attempt;
  const about = [kind && ATTEMPT_KINDS[kind], model, escalated && "escalated"].filter(Boolean).join(" · ");
  const result = number === 0 ? run.end?.result : undefined;
  const passed = end?.passed ?? (result === "passed" || result === "failed" ? result === "passed" : undefined);
  const outcome = end && number > 0 ? movement(end) : (result ?? "no verdict");
  const checks = attempt.checks.map((check) => {
    const commands = attempt.commands.filter((command) => checkOfCommand(command) === check.check);
    const command = check.check === "deploy" ? commands.at(-1) : commands[0];
    const note = check.result === "skipped" ? `skipped: ${check.reason ?? ""}` : formatDuration(check.durationMs);
    return html`<li>${mark(RESULT_TONES[check.result], check.result)}<div><b>${check.check}</b> <small>${note}</small>
      ${check.findings.slice(0, 20).map(({ message }) => html`<p>${message}</p>`)}
      ${check.findings.length > 20 && meta(`and ${check.findings.length - 20} more`)}
      ${command && commandOutput(run, command, check.result !== "pass")}</div></li>`;
  });
  return html`<details class="attempt" ${number === 0 && "open"}>
    <summary>${passed === undefined ? mark("warn", "no verdict") : passMark(passed)}
      <span class="who"><b>${attemptTitle(attempt)}</b><small>${about}</small></span>
      ${bars(lanesOf(attempt), longest)}<span class="outcome">${outcome}</span></summary>
    <ul class="checks">${checks}
      <li>${meta(checks.length === 0 && "No check finished.", end?.commit && html`checkpoint <code>${shortSha(end.commit)}</code>`)}</li></ul>
  </details>`;
}

function commandOutput(run: RunSummary, command: EventOf<"command.finished">, failed: boolean): Markup {
  const ending = command.timedOut ? "timed out" : `exit code ${command.exitCode}`;
  return html`${meta(html`<code>${command.command}</code>`, ending, artifact(run, command.log))}${failed && output(command.output)}`;
}
