import { expect, test } from "vitest";
import { gradesOf, report, SCRIPTED_EVALUATOR, withEvaluator } from "../../rig/evaluation.ts";
import { ofType } from "../../rig/feature.ts";
import { createProject } from "../../rig/project.ts";

const PLAN = `<task type="auto">
  <name>Write the report</name>
  <action>Write report.md.</action>
  <verify>The report covers spring tides</verify>
</task>`;

test("with no web app, what the evaluator read is the evidence", async () => {
  const project = withEvaluator(
    createProject({
      files: { "PLAN.md": PLAN, ".gitignore": ".env\n", ".env": "NOTE=spring\n", "empty.txt": "" },
      recipe: { agent: "claude", plan: "PLAN.md", validator: SCRIPTED_EVALUATOR },
      turns: [{ write: { "report.md": "\ufeffSpring tides are the highest.\r\n" } }],
    }),
  );
  project.evaluator({
    task: [
      { list_files: {} },
      report({ passed: true }),
      ...["../turns.json", ".git/config", ".env"].map((path) => ({ read_file: { path } })),
      { search_files: { text: "SPRING" } },
      { read_file: { path: "report.md" } },
      report({ passed: true, summary: "It does." }),
    ],
  });
  const run = await project.cli(["run", "--json"]);

  expect(gradesOf(run).flatMap(Object.values)).toEqual(["judged pass"]);
  expect(run.code).toBe(0);
  expect(ofType(run, "assertion.graded")[0].evidence).toContain("read report.md");
  const [{ calls, prompt, tools }] = project.evaluations();
  expect(prompt).toContain('"report.md" (added)');
  expect(tools.map(({ name }) => name)).toEqual(["report_assertion", "list_files", "search_files", "read_file"]);
  expect(calls.map(({ isError }) => isError)).toEqual([false, true, true, true, true, false, false, false]);
  expect(calls[0].text.split("\n")).toEqual(expect.arrayContaining(["report.md", "empty.txt", "package.json"]));
  expect(calls[5].text).toMatch(/^PLAN.md:4: .*\nreport.md:1: Spring tides are the highest.$/);
  expect(calls[6].text).toBe("Spring tides are the highest.\r\n");
  expect(project.exists(".harness/proofs")).toBe(false);
});
