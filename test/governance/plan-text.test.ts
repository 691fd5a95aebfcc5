import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "../../src/core/errors.ts";
import { withBlock } from "../../src/governance/artifacts/blocks.ts";
import { describeCheckpoint } from "../../src/governance/plan/checkpoint.ts";
import { ProjectPaths } from "../../src/governance/plan/folders.ts";
import { idOf } from "../../src/governance/plan/names.ts";
import { inDependencyOrder } from "../../src/governance/plan/order.ts";
import { parsePlan } from "../../src/governance/plan/parse.ts";
import { taskOf, titleOf } from "../../src/governance/plan/tasks.ts";
import { task } from "./rig.ts";

const parse = (text) => parsePlan(text, "PLAN.md");

function problem(attempt) {
  try {
    attempt();
  } catch (error) {
    return `${error.diagnostics[0].line}: ${error.diagnostics[0].message}`;
  }
}

test("a plan is read as people write it", () => {
  const plan = parse(`---
phase: 15-factory
plan: 05
depends_on:
  - "15-02"
  - 03
must_haves: "not: valid" yaml
---
<objective>Ship it</objective>
Write each \`<task>\` like this:
\`\`\`xml
${task("An example")}\`\`\`
<!-- ${task("Dropped")} -->
<tasks>
<task type='auto' tdd=true><name>R&D <b></name><action>Make Map<string, T> when a < b && c</action></task>
<TASK type="decision"><name>Pick</name><options>red | green</options></TASK>
<task type="checkpoint:human-action">Enter the key</task>
</tasks>`);
  expect(plan).toMatchObject({ objective: "Ship it", dependsOn: [{ name: "15-02" }, { name: "03" }] });
  expect(idOf("x/PLAN.md", plan)).toBe("15-05");
  expect(plan.tasks.map((each) => [each.type, titleOf(each)])).toEqual([
    ["auto", "R&D <b>"],
    ["decision", "Pick"],
    ["human-action", "Enter the key"],
  ]);
  expect(plan.tasks[0].body).toContain("Map<string, T> when a < b && c");
  expect(describeCheckpoint(plan.tasks[1]).options).toEqual(["red", "green"]);
});

test.each([
  [`\n<task type="auto"><name>A</name>\n${task("B")}`, "2: this <task> has no </task>"],
  [`${task("A")}<task type="chekpoint"></task>`, '6: "chekpoint" is not a task type'],
  [`${task("A")}\`\`\`\n${task("B")}`, "6: this code block is never closed"],
  [`depends_on: [01\n${task("A")}`, "1: depends_on must be a name"],
  ["Only prose.", "1: there is no <task"],
])("a broken plan is located: %j", (text, expected) => expect(problem(() => parse(text))).toContain(expected));

test("any text is either a plan or a refusal, and a task's text comes through whole", async () => {
  const piece = fc.constantFrom(
    "<task>",
    "</task>",
    "<name>",
    "</name>",
    "<!--",
    "-->",
    "```",
    "\n",
    "<",
    "&",
    "`",
    "a",
  );
  const parses = (pieces) => {
    try {
      return parse(pieces.join("")).tasks.every((each) => titleOf(each) !== "");
    } catch (error) {
      return error instanceof Refusal;
    }
  };
  await fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), parses), { seed: 8, numRuns: 500 });
  const prose = fc.stringMatching(/^[a-z<>&"' =]{0,40}$/);
  const survives = (text) => parse(task("A", `<done>[${text}]</done>`)).tasks[0].body.includes(`[${text}]`);
  await fc.assert(fc.property(prose, survives), { seed: 8 });
});

test("prose in verify is a contract only when there is an evaluator", () => {
  const plan = {
    ...parse(task("Write", "<verify>It covers all KPIs</verify>")),
    path: "PLAN.md",
    project: new ProjectPaths(".", []),
  };
  const [judged, unjudged] = [true, false].map((evaluated) => taskOf(plan, plan.tasks[0], "write", "p.1", evaluated));
  expect(judged.step.contract.assertions[0].statement).toBe("It covers all KPIs");
  expect([unjudged.step.contract, unjudged.checkedBy, unjudged.step.mayChangeNothing]).toEqual([
    undefined,
    undefined,
    false,
  ]);
});

test("a cycle is named, and a failed summary does not satisfy a dependency", () => {
  const plan = (id, name) => ({ id, path: `${id}-PLAN.md`, dependsOn: [{ name, line: 2 }], tasks: [] });
  const summaries = [{ path: "2-1-SUMMARY.md", ids: ["2-1"], failure: "failed" }];
  const order = (...plans) => problem(() => inDependencyOrder(plans, { plans: [], summaries }));
  expect(order(plan("1-1", "1-2"), plan("1-2", "01-03"), plan("1-3", "2"))).toContain("1-2 -> 1-3 -> 1-2");
  expect(order(plan("1-1", "02-01"))).toContain('has the status "failed"');
});

test("a block is replaced in place, and the text around it stays", () => {
  const once = `${withBlock("Before", "position", ["old"])}After`;
  expect(withBlock(once, "position", ["$& new"])).toBe(once.replace("old", "$$& new"));
});
