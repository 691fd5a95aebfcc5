import type { Finding } from "../core/outcome.ts";
import { escapeMarkup } from "../core/plain.ts";
import { ON_LOCAL_EVM } from "../recipe/networks.ts";
import { type Attempt, headline, type RunSummary, verdictOf, workedMs } from "./summary.ts";
import { describeFinding } from "./wording.ts";

interface TestCase {
  name: string;
  group: string;
  durationMs?: number;
  problem?: { tag: "failure" | "error" | "skipped"; message: string; body?: string };
}

interface Suite {
  name: string;
  cases: TestCase[];
  /** What an agent that changed nothing said. */
  output?: string;
}

/** A suite per step, from its last attempt: a failure that a repair fixed is no failure of the run. */
export function renderJunit(run: RunSummary): string {
  const lastAttempts = new Map(run.attempts.map((attempt) => [attempt.step, attempt]));
  const suites = [...lastAttempts].map(([step, attempt]): Suite => {
    const name = run.start.steps.length > 1 && step ? `${run.start.name}: ${step}` : run.start.name;
    const heard = run.notices.findLast((notice) => notice.quote && notice.attempt === attempt.number);
    return { name, cases: casesOf(attempt), output: heard && `${heard.message}\n${heard.quote}` };
  });
  const cases = suites.flatMap((suite) => suite.cases);
  const verdict = verdictCase(run, cases);
  if (verdict) suites.push({ name: `${run.start.name}: result`, cases: [verdict] });
  if (run.start.network === "evm") for (const suite of suites) suite.name += ` (${ON_LOCAL_EVM})`;
  const all = totals(verdict ? [...cases, verdict] : cases, workedMs(run));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: "hedera-harness", ...all })}>`,
    ...suites.flatMap((suite) => [
      `  <testsuite${attributes({ name: suite.name, ...totals(suite.cases), timestamp: run.start.at.slice(0, 19) })}>`,
      ...suite.cases.map(renderCase),
      ...(suite.output ? [`    <system-out>${escapeMarkup(suite.output)}</system-out>`] : []),
      "  </testsuite>",
    ]),
    "</testsuites>\n",
  ].join("\n");
}

/** Checks, routes and assertions. A finding appears once: under its route or assertion, else under its check. */
function casesOf({ checks, routes, assertions }: Attempt): TestCase[] {
  const unclaimed = new Set(checks.flatMap((check) => check.findings));
  const failure = (belongs: (finding: Finding) => boolean, otherwise?: string): TestCase["problem"] => {
    const findings = [...unclaimed].filter(belongs);
    for (const finding of findings) unclaimed.delete(finding);
    return failureOf(findings) ?? (otherwise === undefined ? undefined : { tag: "failure", message: otherwise });
  };
  const routeCases = routes.map(({ name, path, passed, durationMs }): TestCase => {
    const here = ({ route, category }: Finding): boolean => category === "playwright" && route === path;
    const problem = passed ? undefined : failure(here, "The route failed.");
    return { name: name === path ? `route ${path}` : `route ${name} (${path})`, group: "smoke", durationMs, problem };
  });
  const assertionCases = assertions.map(({ assertion, statement, passed, summary }): TestCase => {
    const problem = passed ? undefined : failure((finding) => finding.assertion === assertion, summary);
    return { name: `${assertion}: ${statement}`, group: "evaluate", problem };
  });
  const checkCases = checks.flatMap(({ check, stage, result, reason, findings, durationMs }): TestCase[] => {
    const test = { name: check, group: stage, durationMs };
    if (result === "pass") return [test];
    if (result === "skipped") return [{ ...test, problem: { tag: "skipped", message: reason ?? "Skipped." } }];
    // The fault itself is the run's result.
    if (result === "fault") return [{ ...test, problem: { tag: "skipped", message: "It could not run." } }];
    const problem = failureOf(findings.filter((finding) => unclaimed.has(finding)));
    return problem ? [{ ...test, problem }] : [];
  });
  return [...checkCases, ...routeCases, ...assertionCases];
}

function failureOf(findings: readonly Finding[]): TestCase["problem"] {
  const [first, ...rest] = findings;
  const body = findings.map((finding) =>
    `[${finding.id}] ${describeFinding(finding)}\n${finding.details ?? ""}`.trim(),
  );
  const more = rest.length > 0 ? ` (and ${rest.length} more)` : "";
  return first && { tag: "failure", message: first.message + more, body: body.join("\n\n") };
}

/** Says what no check does, so that the file is never empty and never green for a run that did not pass. */
function verdictCase(run: RunSummary, cases: readonly TestCase[]): TestCase | undefined {
  const test = { name: "result", group: "harness" };
  const verdict = verdictOf(run);
  if (verdict === "passed") return cases.length === 0 ? test : undefined;
  const { fault, reason, gate } = run.end ?? {};
  const message = fault?.cause ?? reason ?? gate?.title ?? headline(run);
  if (verdict === "failed") {
    if (cases.some(({ problem }) => problem?.tag === "failure")) return undefined;
    return { ...test, problem: { tag: "failure", message, body: failureOf(run.open)?.body } };
  }
  const body = [headline(run), fault?.details, fault?.remedy, ...(gate?.lines ?? [])].filter(Boolean).join("\n");
  return { ...test, problem: { tag: "error", message, body } };
}

function totals(cases: readonly TestCase[], durationMs?: number): Record<string, string | number> {
  const tagged = (tag: string): number => cases.filter(({ problem }) => problem?.tag === tag).length;
  const time = seconds(durationMs ?? cases.reduce((sum, test) => sum + (test.durationMs ?? 0), 0));
  return {
    tests: cases.length,
    failures: tagged("failure"),
    errors: tagged("error"),
    skipped: tagged("skipped"),
    time,
  };
}

function renderCase({ name, group, durationMs, problem }: TestCase): string {
  const opening = `    <testcase${attributes({ name, classname: group, time: seconds(durationMs ?? 0) })}`;
  if (!problem) return `${opening}/>`;
  const { tag, message, body = "" } = problem;
  return `${opening}>\n      <${tag}${attributes({ message })}>${escapeMarkup(body)}</${tag}>\n    </testcase>`;
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeMarkup(String(value))}"`)
    .join("");
}
