import type { Fault } from "../../core/errors.ts";
import { type Gate, isQuestion, type Review } from "../../core/gate.ts";
import type { Finding } from "../../core/outcome.ts";
import { count } from "../../core/text.ts";
import { explainCost, formatUsd, spendOf } from "../cost.ts";
import { reportPaths } from "../paths.ts";
import { attemptCount, commitOf, headline, type RunSummary, unsaidWords, type Verdict, verdictOf } from "../summary.ts";
import { describeFinding, formatDuration, numbered, shortSha } from "../wording.ts";
import { type Line, quoted, quotedWhole, type Tone } from "./printer.ts";

const MOST_FINDINGS = 50;
const MOST_WITH_DETAILS = 10;
const BLANK: Line = { text: "" };

export const VERDICT_TONES: Record<Verdict, Tone> = {
  passed: "good",
  failed: "bad",
  aborted: "warn",
  paused: "warn",
  interrupted: "warn",
  unfinished: "warn",
};

/** The result, what stands in the way, `key=value` lines for scripts, and what to type next. */
export function closingLines(run: RunSummary, { isGateShown = false } = {}): Line[] {
  const reasons = isGateShown && run.end?.gate ? indented("The gate above is still open.") : reasonLines(run);
  return paragraphs([
    [{ text: headline(run), tone: VERDICT_TONES[verdictOf(run)] }, ...reasons],
    wordsLines(unsaidWords(run)),
    findingLines(run.open),
    Object.entries(facts(run)).flatMap(([key, value]) => (value === undefined ? [] : { text: `${key}=${value}` })),
    nextLines(run.end?.next ?? []),
  ]);
}

/** Each group that has any lines, after a blank one. */
export function paragraphs(groups: Line[][]): Line[] {
  return groups.flatMap((group) => (group.length > 0 ? [BLANK, ...group] : []));
}

export function reasonLines({ end }: RunSummary): Line[] {
  const reason = end?.reason !== end?.fault?.cause && end?.reason;
  return [
    ...(reason ? indented(reason) : []),
    ...(end?.fault ? faultLines(end.fault) : []),
    ...(end?.gate ? gateLines(end.gate) : []),
  ];
}

export function findingLines(findings: readonly Finding[]): Line[] {
  if (findings.length === 0) return [];
  const rest = findings.length - MOST_FINDINGS;
  return [
    { text: `${count(findings.length, "open finding")}:`, tone: "strong" },
    ...findings.slice(0, MOST_FINDINGS).flatMap((finding, index): Line[] => {
      const title: Line = { text: `  ✗ [${finding.id}] ${describeFinding(finding)}`, tone: "bad" };
      if (index >= MOST_WITH_DETAILS) return [title];
      const files = [finding.screenshot, finding.log].flatMap((path): Line[] =>
        path ? [{ text: `    ${path}`, tone: "dim" }] : [],
      );
      return [title, ...quoted(finding.details ?? "", 12), ...files];
    }),
    ...(rest > 0 ? [{ text: `  and ${rest} more, in the report` }] : []),
  ];
}

export function nextLines(commands: readonly string[]): Line[] {
  return commands.length > 0 ? [{ text: "Next:", tone: "strong" }, ...commands.flatMap(indented)] : [];
}

function indented(text: string): Line[] {
  return text.split("\n").map((line) => ({ text: `  ${line}` }));
}

function faultLines({ cause, details, log, remedy }: Fault): Line[] {
  return [
    ...indented(`Cause: ${cause}`),
    ...quoted(details ?? "", 60),
    ...(log ? indented(`Log: ${log}`) : []),
    ...indented(`Remedy: ${remedy}`),
  ];
}

function wordsLines(words: readonly string[]): Line[] {
  return words.length > 0 ? [...indented("The agent's closing words:"), ...words.flatMap(quotedWhole)] : [];
}

function reviewLines({ diff, open, screenshots, lastWords }: Review): Line[] {
  return [
    ...wordsLines(lastWords),
    ...screenshots.map(({ of, path }) => ({ text: `  Screenshot of ${of}: ${path}` })),
    ...indented(`See the changes: ${diff}`),
    ...(open ? indented(`Try the app: ${open}`) : []),
  ];
}

export function gateLines(gate: Gate): Line[] {
  const { id, type, title, lines, options = [], commit, review } = gate;
  const asks = isQuestion(gate);
  return [
    { text: `  Gate ${id} (${type})${asks ? "" : `: ${title}`}`, tone: "strong" },
    ...lines.flatMap(indented),
    ...numbered(options).map((option) => ({ text: `    ${option}` })),
    ...(review ? reviewLines(review) : []),
    ...(asks ? [] : indented(`Commit: ${shortSha(commit)}`)),
  ];
}

function facts(run: RunSummary): Record<string, string | number | boolean | undefined> {
  const { mode, git, runDir, network, spentBeforeUsd } = run.start;
  const isRun = mode === "run";
  const paths = reportPaths(runDir);
  const spend = spendOf(run.calls);
  const before = spentBeforeUsd === undefined ? "" : ` this time, ${formatUsd(spentBeforeUsd)} before`;
  return {
    passed: verdictOf(run) === "passed",
    findings: run.open.length,
    network,
    branch: git?.branch,
    base: git?.baseBranch,
    commit: commitOf(run),
    attempts: isRun ? attemptCount(run) : undefined,
    cost: isRun || spend.calls > 0 ? explainCost(spend) + before : undefined,
    time: run.end && formatDuration(run.end.durationMs),
    report: isRun ? paths.json : undefined,
    html: paths.html,
  };
}
