import type { Finding } from "../core/outcome.ts";
import { plain } from "../core/plain.ts";
import { count, oneLine } from "../core/text.ts";
import { explainCost, formatCost, spendOf } from "./cost.ts";
import { attentionOf } from "./review.ts";
import {
  attemptCount,
  commitOf,
  finishedAttempts,
  headline,
  latestAssertions,
  latestRoutes,
  type RunSummary,
  type Verdict,
  verdictOf,
  workedMs,
} from "./summary.ts";
import { ATTEMPT_KINDS, describeFinding, formatDuration, movement, shortSha } from "./wording.ts";

/** GitHub takes 65,536 characters in a pull request's description. */
const MOST_CHARACTERS_PER_SECTION = 9000;

const MARKS: Record<Verdict, string> = {
  passed: "✅",
  failed: "❌",
  aborted: "⚠️",
  paused: "⏸️",
  interrupted: "⏹️",
  unfinished: "⏳",
};

/** A summary for a pull request or a CI job. It links to no local file. */
export function renderMarkdown(run: RunSummary): string {
  const mark = (passed: boolean): string => (passed ? MARKS.passed : MARKS.failed);
  const assertions = latestAssertions(run).map(({ assertion, statement, passed, by, summary }) =>
    row([mark(passed), `${text(assertion)}: ${text(statement)}`, by, text(summary)]),
  );
  const routes = latestRoutes(run).map(({ path, passed, status }) =>
    row([mark(passed), text(path), String(status ?? "no answer")]),
  );
  const attention = attentionOf(run)
    .filter(({ kind }) => kind !== "note")
    .map(({ label, message, quote }) => `- **${label}:** ${text(message)}${nested(quote, Infinity)}`);
  const blocks = [
    `## ${MARKS[verdictOf(run)]} ${headline(run)}: ${text(run.start.name)}`,
    facts(run),
    ...reasons(run),
    section(`Open findings (${run.open.length})`, run.open.map(findingItem)),
    section("Assertions", assertions, ["", "Assertion", "How", "Result"]),
    section("Routes", routes, ["", "Route", "Status"]),
    section("Attempts", attemptRows(run, mark), ["", "Attempt", "Findings", "Commit", "Time", "Cost"]),
    section("Skipped, undone or for review", attention),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function facts(run: RunSummary): string {
  const { git } = run.start;
  const commit = commitOf(run);
  const spend = spendOf(run.calls);
  const parts = [
    commit && `Commit ${code(shortSha(commit))}`,
    git && `${code(git.branch)} from ${code(git.baseBranch)}`,
    git ? count(attemptCount(run), "attempt") : count(run.attempts.at(-1)?.checks.length ?? 0, "check"),
    formatDuration(workedMs(run)),
    spend.calls > 0 && `cost ${text(explainCost(spend))}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function reasons({ end }: RunSummary): (string | undefined)[] {
  const { reason, fault, gate } = end ?? {};
  return [
    reason && reason !== fault?.cause ? `**Why:** ${text(reason)}` : undefined,
    fault && `**Cause:** ${text(fault.cause)}`,
    fault?.details && fenced(fault.details),
    fault && `**Remedy:** ${text(fault.remedy)}`,
    gate && `**Waiting for a person:** ${text(gate.title)}`,
    gate && fenced(gate.lines.join("\n")),
  ];
}

function findingItem(finding: Finding): string {
  return `- ${code(finding.id)} ${text(describeFinding(finding))}${nested(finding.details)}`;
}

/** A code block under a list item. */
function nested(output: string | undefined, most?: number): string {
  return output ? `\n\n${fenced(output, most).replace(/^/gm, "  ")}\n` : "";
}

function attemptRows(run: RunSummary, mark: (passed: boolean) => string): string[] {
  return finishedAttempts(run).flatMap(({ number, kind, model, step, end }) => {
    if (!kind) return [];
    const about = [run.start.steps.length > 1 && step, ATTEMPT_KINDS[kind], model].filter(Boolean).join(", ");
    const cost = formatCost(spendOf(run.calls.filter((call) => call.attempt === number)));
    const commit = end.commit ? code(shortSha(end.commit)) : "";
    const time = formatDuration(end.durationMs);
    return row([mark(end.passed), `${number} (${text(about)})`, movement(end), commit, time, text(cost)]);
  });
}

function section(title: string, items: readonly string[], header?: string[]): string | undefined {
  if (items.length === 0) return undefined;
  let length = 0;
  const shown = items.filter((item) => {
    length += item.length + 1;
    return length <= MOST_CHARACTERS_PER_SECTION;
  });
  const head = header ? [row(header), row(header.map(() => "---"))] : [];
  const rest = shown.length < items.length ? [`\n${items.length - shown.length} more in the HTML report.`] : [];
  return [`### ${title}\n`, ...head, ...shown, ...rest].join("\n").trimEnd();
}

function row(cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** One line with no markup. A word joiner after `@` and `#` keeps GitHub from notifying people or closing issues. */
function text(value: string): string {
  return oneLine(plain(value), 400)
    .replace(/[\\`*_[\]|~]|\$(?=.*\$)/g, "\\$&")
    .replace(/@(?=\w)|#(?=\d)/g, "$&\u2060")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

function code(value: string): string {
  const line = oneLine(plain(value));
  return /[`<]/.test(line) ? text(line) : `\`${line}\``;
}

function fenced(output: string, most = 1500): string {
  const whole = plain(output).trim();
  const body = whole.length > most ? `${whole.slice(0, most)}…` : whole;
  const fence = "`".repeat(Math.max(2, ...(body.match(/`+/g) ?? []).map((ticks) => ticks.length)) + 1);
  return `${fence}text\n${body}\n${fence}`;
}
