import type { Finding } from "../core/outcome.ts";
import { count, listSome } from "../core/text.ts";
import type { BranchFacts, ChangedFile } from "./branch-facts.ts";
import { explainCost, formatCost, spendOf } from "./cost.ts";
import { code, fenced, folded, listing, nested, row, section, text } from "./markdown-parts.ts";
import { attentionOf } from "./review.ts";
import {
  attemptCount,
  checkOfCommand,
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
import {
  ATTEMPT_KINDS,
  describeDecision,
  describeFinding,
  describeSandbox,
  formatDuration,
  movement,
  shortSha,
} from "./wording.ts";

const MARKS: Record<Verdict, string> = {
  passed: "✅",
  failed: "❌",
  aborted: "⚠️",
  paused: "⏸️",
  interrupted: "⏹️",
  unfinished: "⏳",
};

const mark = (passed: boolean): string => (passed ? MARKS.passed : MARKS.failed);
const item = (sentence: string): string => `- ${text(sentence, 1000)}`;

/** A pull request's description, or a CI job's summary. It links to no local file. */
export function renderMarkdown(run: RunSummary, branch?: BranchFacts): string {
  const review = attentionOf(run)
    .filter(({ kind }) => kind !== "note" && kind !== "skipped")
    .map(
      ({ kind, label, message, quote }) =>
        `- ${kind === "review" ? "" : `**${label}:** `}${text(message)}${nested(quote, 2500)}`,
    );
  const blocks = [
    `## ${MARKS[verdictOf(run)]} ${headline(run)}: ${text(run.start.name)}`,
    facts(run),
    ...reasons(run),
    section(`Open findings (${run.open.length})`, listing(run.open.map(findingItem))),
    section("What was asked", listing(asked(run, branch))),
    section("What changed", ...changed(branch?.files ?? [])),
    section("What was verified", ...verified(run)),
    section("What has no proof", listing(unproved(run, branch).map(item))),
    section("Who decided what", listing(decided(run, branch).map(item))),
    section("For review", listing(review)),
    folded("Attempts", listing(attemptRows(run), ["", "Attempt", "Findings", "Commit", "Time", "Cost"])),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function asked({ start, stepResults }: RunSummary, branch: BranchFacts | undefined): string[] {
  if (start.mode !== "run") return [];
  const states = { passed: "", failed: " (not passed)", "already-delivered": " (delivered before this run)" };
  return start.steps.map(({ id, title }, at) => {
    const result = stepResults.get(id);
    const gist = result !== "already-delivered" && branch?.briefs.get(id);
    const state = result ? states[result] : " (not finished)";
    // A brief with no heading has its file's name for a title.
    const name = id.replace(/\.\w+$/, "").endsWith(`/${title}`) ? code(id) : `**${text(title)}**`;
    return `${at + 1}. ${name}${state}${gist ? `: ${text(gist, 600)}` : ""}`;
  });
}

/** The product's files come first, and the recipe and proofs are folded away. */
function changed(files: readonly ChangedFile[]): (string | undefined)[] {
  const size = (some: readonly ChangedFile[]): string => {
    const sum = (side: "added" | "removed"): number => some.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
    return `+${sum("added")} −${sum("removed")}`;
  };
  const table = (some: readonly ChangedFile[]): string | undefined =>
    listing(
      some.map((file) => row([code(file.path), file.lines ? size([file]) : "binary"])),
      ["File", "Lines"],
    );
  const own = files.filter(({ path }) => path.startsWith(".harness/"));
  const product = files.filter((file) => !file.path.startsWith(".harness/"));
  return [
    product.length > 1 ? `${count(product.length, "file")}, ${size(product)}` : undefined,
    table(product),
    folded(`${count(own.length, "file")} under .harness/`, table(own)),
  ];
}

function verified(run: RunSummary): (string | undefined)[] {
  const how = { judged: "An evaluator judged it", replayed: "Its proof was replayed" };
  const assertions = latestAssertions(run).map(({ assertion, statement, passed, by, summary }) =>
    row([mark(passed), `${text(assertion)}: ${text(statement)}`, how[by], text(summary)]),
  );
  const { commands = [], checks = [] } = run.attempts.findLast((attempt) => attempt.checks.length > 0) ?? {};
  // A command may exit with 0 and still lack the output that it owes.
  const ran = commands.map((event) => {
    const { name, command, exitCode } = event;
    const check = checks.findLast((each) => each.check === checkOfCommand(event));
    return row([mark(check ? check.result === "pass" : exitCode === 0), text(name), code(command)]);
  });
  const routes = latestRoutes(run).map(({ path, passed, status }) =>
    row([mark(passed), text(path), `Opened in a browser: ${status ? `status ${status}` : "no answer"}`]),
  );
  const others = checks
    .filter(({ check, result }) => result === "pass" && !/^(command:|deploy$)/.test(check))
    .map(({ check }) => code(check));
  return [
    listing(assertions, ["", "Assertion", "How", "Result"]),
    listing([...ran, ...routes], ["", "Check", "How"]),
    others.length > 0 ? `The harness's own checks that passed: ${listSome(others, 15)}.` : undefined,
  ];
}

function unproved(run: RunSummary, branch: BranchFacts | undefined): string[] {
  const assertions = latestAssertions(run);
  const isUngraded = assertions.length === 0 && verdictOf(run) === "passed";
  return [
    ...(isUngraded ? ["No assertion was graded, so only the checks above stand behind this pass."] : []),
    ...assertions.flatMap(({ assertion, passed, unproved: why }) =>
      passed && why ? `${assertion} was judged once, and nothing will check it again: ${why}` : [],
    ),
    ...assertions.flatMap(({ assertion, passed, weak }) =>
      passed && weak ? `${assertion} has a weak proof: ${weak}` : [],
    ),
    ...(branch?.unjudged ?? []).map((act) => `After the last attempt, ${act}`),
    ...attentionOf(run).flatMap(({ kind, message }) => (kind === "skipped" ? `Skipped: ${message}` : [])),
  ];
}

/** The events know what was decided, and only the commits know by whom. */
function decided({ gates }: RunSummary, branch: BranchFacts | undefined): string[] {
  if (branch) return branch.acts.length > 0 ? branch.acts : ["No person made a decision or a commit during this run."];
  return gates.flatMap(({ gate, decision }) =>
    decision ? `At "${gate.title}", a person ${describeDecision(decision)}` : [],
  );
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
    describeSandbox(run.start),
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

function attemptRows(run: RunSummary): string[] {
  return finishedAttempts(run).flatMap(({ number, kind, model, step, end }) => {
    if (!kind) return [];
    const title = run.start.steps.find(({ id }) => id === step)?.title ?? step;
    const about = [run.start.steps.length > 1 && title, ATTEMPT_KINDS[kind], model].filter(Boolean).join(", ");
    const cost = formatCost(spendOf(run.calls.filter((call) => call.attempt === number)));
    const commit = end.commit ? code(shortSha(end.commit)) : "";
    const time = formatDuration(end.durationMs);
    return row([mark(end.passed), `${number} (${text(about)})`, movement(end), commit, time, text(cost)]);
  });
}
