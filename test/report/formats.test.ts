import * as fc from "fast-check";
import { expect, test } from "vitest";
import { explainCost, formatUsd, spendOf, spentUsd } from "../../src/report/cost.ts";
import { summarize } from "../../src/report/fold.ts";
import { annotations } from "../../src/report/github.ts";
import { renderJunit } from "../../src/report/junit.ts";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { findingHistory } from "../../src/report/review.ts";
import { workedMs } from "../../src/report/summary.ts";
import { formatDuration } from "../../src/report/wording.ts";
import { createJournal, finding } from "./journal.ts";

const started = () => createJournal().start();
const cost = (journal) => explainCost(spendOf(summarize(journal.events).calls));

test("an unknown cost is never zero, and a partly known one is a floor", () => {
  const journal = started();
  expect(cost(journal)).toBe("none");
  journal.attempt({ usage: { inputTokens: 10 } });
  expect([cost(journal), spentUsd(journal.events)]).toEqual(["unknown", undefined]);
  journal.attempt({ usage: { costUsd: 0.7 } }).attempt({ usage: { costUsd: 0.1 } });
  expect([cost(journal), spentUsd(journal.events)]).toEqual(["at least $0.80 (1 call of unknown cost)", 0.8]);
  expect([0.004, 0.00001, 12.345].map(formatUsd)).toEqual(["$0.0040", "<$0.0001", "$12.35"]);
});

test("a call that was killed has an unknown cost, and calls side by side each count once", () => {
  const journal = started().emit("agent.started", { role: "generator" });
  journal.start({ cycle: 1 }).emit("agent.started", { role: "evaluator" }).emit("agent.started", { role: "evaluator" });
  for (const costUsd of [1, 2]) journal.emit("agent.finished", { role: "evaluator", usage: { costUsd } });
  expect(cost(journal)).toBe("at least $3.00 (1 call of unknown cost)");
});

test("a continued run is one run, whose time leaves out the wait between invocations", () => {
  const first = started()
    .attempt({ findings: [finding("a")] })
    .finish("failed");
  const nextDay = createJournal("/app", { from: "2027-01-03T10:00:00.000Z" }).start({ cycle: 1 });
  const run = summarize([...first.events, ...nextDay.events]);
  expect(run).toMatchObject({ end: undefined, open: [{ id: "a" }], startedAt: "2027-01-02T10:00:00.000Z" });
  expect(formatDuration(workedMs(run))).toBe("6m 48s");
});

test("a finding that comes back has two lives", () => {
  const journal = started();
  for (const ids of [["a", "b"], ["b"], ["a"]]) journal.attempt({ findings: ids.map((id) => finding(id)) });
  const lives = findingHistory(summarize(journal.events)).map((life) => [life.finding.id, life.foundIn, life.fixedIn]);
  expect(lives).toEqual([
    ["a", 1, 2],
    ["b", 1, 3],
    ["a", 3, undefined],
  ]);
});

test("durations round without a 60 in them", () => {
  const texts = [3, 999.7, 9960, 59_600, 185_000, 3_599_700].map(formatDuration);
  expect(texts).toEqual(["3ms", "1.0s", "10s", "1m 00s", "3m 05s", "1h 00m"]);
});

const junitTotals = (journal) =>
  /<testsuites [^>]*?(tests=.*skipped="\d+")/.exec(renderJunit(summarize(journal.events)))[1];

test("JUnit is green only for a pass, and counts a finding once", () => {
  const repaired = started().attempt({ findings: [finding("a")] });
  expect(junitTotals(repaired.attempt().finish("passed"))).toBe('tests="1" failures="0" errors="0" skipped="0"');

  const findings = [finding("route", { category: "playwright", route: "/b" })];
  const badRoute = started().attempt({ findings, routes: [{ path: "/a" }, { path: "/b", passed: false }] });
  expect(junitTotals(badRoute.finish("failed"))).toBe('tests="3" failures="1" errors="0" skipped="0"');

  const overBudget = started().attempt().finish("failed", { reason: "The budget is spent." });
  expect(junitTotals(overBudget)).toBe('tests="2" failures="1" errors="0" skipped="0"');
  for (const result of ["aborted", "paused", "interrupted"]) {
    expect(junitTotals(started().finish(result))).toBe('tests="1" failures="0" errors="1" skipped="0"');
  }
});

test("annotations name files from the checkout's root, and stay one command each whatever the text", async () => {
  const annotate = (more) => {
    const journal = createJournal("/checkout/web").start();
    return annotations(
      summarize(journal.attempt({ findings: [finding("id", more)] }).finish("failed").events),
      "/checkout",
    );
  };
  expect(annotate({ file: "a,b.ts", line: 3, message: "100%", details: "x\r\ny" })).toEqual([
    "::error file=web/a%2Cb.ts,line=3,title=id::100%25%0Ax%0Ay",
  ]);
  const nasty = fc.string({ unit: fc.constantFrom(..."#[:,%\r\n\u001b a") });
  await fc.assert(
    fc.property(nasty, nasty, (id, message) => {
      const [line] = annotate({ id, message });
      expect(line).toMatch(/^::error title=[^:,\p{Cc}]*::\P{Cc}*$/u);
      expect(line).not.toContain("##[");
    }),
    { seed: 6 },
  );
});

test("the Markdown summary keeps quoted text as text", () => {
  const message = "<img src=x> [a](b) | **c** @octocat fixes #12";
  const findings = [finding("id", { message, details: "```\n# Title\n\u001b[31m<b>" })];
  const markdown = renderMarkdown(summarize(started().attempt({ findings }).finish("failed").events));
  expect(markdown).toContain("&lt;img src=x&gt; \\[a\\](b) \\| \\*\\*c\\*\\* @\u2060octocat fixes #\u206012");
  expect(markdown).toContain("  ````text\n  ```\n  # Title\n  <b>\n  ````");
});

test("the Markdown summary fits a pull request, and says what it left out", () => {
  const findings = Array.from({ length: 2000 }, (_, n) => finding(`f${n}`, { details: "x".repeat(5000) }));
  const markdown = renderMarkdown(summarize(started().attempt({ findings }).finish("failed").events));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/Open findings \(2000\)[\s\S]*\n19\d\d more in the HTML report/);
});
