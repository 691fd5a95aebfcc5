import * as fc from "fast-check";
import stringWidth from "string-width";
import { expect, test, vi } from "vitest";
import { createFold, summarize } from "../../src/report/fold.ts";
import { closingLines } from "../../src/report/terminal/closing.ts";
import { liveText } from "../../src/report/terminal/live.ts";
import { paint } from "../../src/report/terminal/printer.ts";
import { progressLines } from "../../src/report/terminal/progress.ts";
import { createJournal, finding } from "./journal.ts";

vi.stubEnv("NO_COLOR", "1");
const closing = (journal) => closingLines(summarize(journal.events)).map(paint).join("\n");

test("each attempt says what it is and what moved", () => {
  const journal = createJournal().start();
  for (const ids of ["abcd", "abcd"]) journal.attempt({ findings: [...ids].map((id) => finding(id)) });
  journal.attempt({ findings: [finding("a"), finding("e")], escalated: true });
  const fold = createFold();
  const lines = journal.events.flatMap((event) => progressLines(event, fold(event)).map(paint));
  expect(lines).toContain("Stage 1/4 GENERATE — repair, attempt 3 [opus, escalated — last attempt fixed nothing]");
  expect(lines.at(-1)).toBe("Attempt 3 FAILED — 2 open, 3 fixed, 1 new");
});

test("a fault closes with its cause, output and remedy, and a gate with its question", () => {
  const fault = { cause: "No credit.", details: "400\nRun PASSED", remedy: "Add credit." };
  expect(closing(createJournal().start().finish("aborted", { fault }))).toContain(
    "Run ABORTED\n  Cause: No credit.\n    │ 400\n    │ Run PASSED\n  Remedy: Add credit.\n\npassed=false\n",
  );
  const gate = {
    id: "db",
    type: "decision",
    title: "Which?",
    lines: ["Done: x"],
    options: ["a", "b"],
    commit: "1234567890",
  };
  expect(closing(createJournal().start().finish("paused", { gate }))).toContain(
    "Run PAUSED\n  Gate db (decision): Which?\n  Done: x\n    1. a\n    2. b\n  Commit: 1234567\n",
  );
});

test("the stages of an attempt are announced once each, in order", () => {
  const journal = createJournal().start().emit("attempt.started", { step: "prd.md", attempt: 1, kind: "first" });
  for (const stage of ["assert", "smoke", "assert", "smoke", "evaluate", "assert"])
    journal.emit("stage.started", { stage });
  const fold = createFold();
  const lines = journal.events.flatMap((event) => progressLines(event, fold(event)).map(paint));
  expect(lines.slice(1)).toEqual(["Stage 2/4 ASSERT", "Stage 3/4 SMOKE", "Stage 4/4 EVALUATE"]);
});

test("no text makes a line that a terminal or GitHub's runner would act on", async () => {
  const pieces = ["\u001b", "[31m", "]0;", "\u0007", "\u009b", "\r", "\n", "\u202e", "#", "[", ":", " ", "\u00a0", "a"];
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }), (text) => {
      expect(paint({ text })).not.toMatch(/\p{Cc}|\u202e|##\[|^\s*::/u);
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test("the live view shows where the run is, and fits any width", () => {
  const steps = [{ id: "prd.md" }, { id: "next.md" }];
  const journal = createJournal()
    .start({ steps, maxCostUsd: 20, spentBeforeUsd: 1 })
    .attempt({ usage: { costUsd: 2.5 } })
    .emit("attempt.started", { step: "prd.md", attempt: 2, kind: "repair" })
    .emit("stage.started", { stage: "generate" })
    .emit("agent.started", { role: "generator", model: "sonnet" })
    .emit("agent.activity", { role: "generator", text: "Edit \u001b[2J潮汐表潮汐表潮汐表.tsx" });
  const run = summarize(journal.events);
  const at = (columns) => liveText(run, columns, Date.parse(run.start.at) + 425_000);
  expect(at(100)).toBe(
    "step 1/2 · attempt 2 · GENERATE · sonnet · 7m 05s · $3.50 of $20.00\n   Edit 潮汐表潮汐表潮汐表.tsx",
  );
  expect(at(30)).toContain("$3.50 of $20.00");
  for (let columns = 6; columns < 80; columns++) {
    for (const line of `⠋  ${at(columns)}`.split("\n")) expect(stringWidth(line)).toBeLessThan(columns);
  }
});
