import { isQuestion } from "../../core/gate.ts";
import { count } from "../../core/text.ts";
import { formatCost, formatUsd, spendOf } from "../cost.ts";
import { attentionOf } from "../review.ts";
import {
  attemptCount,
  commitOf,
  headline,
  latestAssertions,
  type RunSummary,
  unsaidWords,
  type Verdict,
  verdictOf,
  workedMs,
} from "../summary.ts";
import { describeSandbox, formatDuration, formatTime, NOTICE_KINDS, numbered, positionOf } from "../wording.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { artifact, mark, meta, output, type Tone, tag } from "./parts.ts";

const TONES: Record<Verdict, Tone> = {
  passed: "good",
  failed: "bad",
  aborted: "warn",
  paused: "work",
  interrupted: "warn",
  unfinished: "warn",
};

/** The top of the page: the verdict, the commit that it belongs to, and what to do about it. */
export function verdictHeader(run: RunSummary): Markup {
  const { name, git, agent } = run.start;
  const verdict = verdictOf(run);
  const commit = commitOf(run);
  const judged = verdict === "passed" || verdict === "failed";
  return html`<header class="card verdict ${TONES[verdict]}">
    <div class="lead">
      <h1>${mark(TONES[verdict], verdict)}<span>${headline(run)}</span> <span class="name">${name}</span></h1>
      ${commit && html`<p class="commit">${judged ? "Commit" : "Last checkpoint"} <code>${commit}</code></p>`}
      <p>${sentence(run)} ${caveats(run)}</p>
      ${meta(git && html`<code>${git.branch}</code> from <code>${git.baseBranch}</code>`, run.calls.length > 0 && agent, describeSandbox(run.start), formatTime(run.startedAt))}
    </div>
    <dl class="figures">${figures(run).map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
    ${followUp(run)}
  </header>`;
}

function sentence(run: RunSummary): string {
  const { end } = run;
  if (!end) {
    const position = positionOf(run).join(", ") || "the start";
    return `The run had no result when this was written: it was still going, or was killed. Last seen at ${position}.`;
  }
  if (end.fault) return end.fault.cause;
  if (end.reason) return end.reason;
  if (end.result === "passed") return "Every check that ran passed.";
  if (end.result === "failed") return `${count(run.open.length, "finding is", "findings are")} still open.`;
  return end.result === "paused" ? "It is waiting for a person." : "It stopped before a verdict.";
}

/** A pass can come with things that a reviewer must not miss at the foot of the page. */
function caveats(run: RunSummary): Content {
  const items = attentionOf(run);
  return (["undone", "review"] as const).map((kind) => {
    const amount = items.filter((item) => item.kind === kind).length;
    return amount > 0 && html`<a href="#notes">${tag(`${amount} ${NOTICE_KINDS[kind].toLowerCase()}`, "warn")}</a> `;
  });
}

function figures(run: RunSummary): [string, Content][] {
  const { git, maxCostUsd, steps } = run.start;
  const assertions = latestAssertions(run);
  const spend = spendOf(run.calls);
  const outOf = (part: Content, whole: Content): Markup => html`${part} <small>of ${whole}</small>`;
  const delivered = [...run.stepResults.values()].filter((result) => result !== "failed").length;
  const all: [string, Content][] = [
    ["Steps delivered", git && steps.length > 1 && outOf(delivered, steps.length)],
    ["Attempts", git && String(attemptCount(run))],
    ["Open findings", String(run.open.length)],
    ["Assertions met", assertions.length > 0 && outOf(assertions.filter((a) => a.passed).length, assertions.length)],
    ["Time", formatDuration(workedMs(run))],
    ["Cost", spend.calls > 0 && (maxCostUsd ? outOf(formatCost(spend), formatUsd(maxCostUsd)) : formatCost(spend))],
  ];
  return all.filter(([, value]) => value);
}

function followUp(run: RunSummary): Content {
  const { fault, gate } = run.end ?? {};
  const next = run.end?.next.filter((command) => !command.startsWith("hedera-harness report")) ?? [];
  const review = gate?.review;
  const words = review?.lastWords ?? unsaidWords(run);
  const blocks = [
    fault &&
      html`${output(fault.details)}${fault.log && meta(artifact(run, fault.log))}<h3>Remedy</h3><p>${fault.remedy}</p>`,
    gate &&
      html`<h3>Gate${!isQuestion(gate) && `: ${gate.title}`}</h3>
        ${output([...gate.lines, ...numbered(gate.options ?? [])].join("\n"))}`,
    review &&
      html`<h3>To review it</h3>${output([review.diff, review.open ?? []].flat().join("\n"))}
        ${review.screenshots.map(({ of, path }) => meta(of, artifact(run, path)))}`,
    words.length > 0 && html`<h3>The agent's closing words</h3>${output(words.join("\n\n"))}`,
    next.length > 0 && html`<h3>Next</h3>${output(next.join("\n"))}`,
  ].filter(Boolean);
  return blocks.length > 0 && html`<div class="follow-up">${blocks}</div>`;
}
