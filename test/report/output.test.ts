import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../rig/project.ts";

const NOISY_BUILD = `
if (!require("fs").existsSync("fixed.txt")) {
  console.log("\\x1b[31mError: <b>tide</b> ]]>\\x1b[0m\\x1b]0;title\\x07\\n::set-output name=x::y\\n##[add-mask]z");
  process.exit(1);
}`;

const noisyProject = (turns = []) =>
  createProject({
    files: {
      "build.cjs": NOISY_BUILD,
      ".harness/validators/commands.json": { commands: [{ name: "build", command: "node build.cjs" }] },
    },
    recipe: { validators: { commands: ".harness/validators/commands.json" } },
    turns,
  });

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const facts = (stdout) => Object.fromEntries([...stdout.matchAll(/^(\w+)=(.*)$/gm)].map((match) => match.slice(1)));

test("a failed run and its continuation leave the lines and files that scripts read", async () => {
  const project = noisyProject([{ write: { "a.txt": "a" } }, { write: { "fixed.txt": "yes" } }]);
  const failed = await project.cli(["run", "--max-attempts", "1"], { env: { CI: "true" } });
  expect(failed.code).toBe(1);
  expect(failed.stdout).toContain("\n[hedera-harness] Attempt 1 FAILED — 1 open, 0 fixed, 1 new\n");
  expect(failed.stdout).toMatch(/^Run FAILED\n.*│ Error: <b>tide<\/b> ]]>\n.*^Next:\n/ms);
  expect(failed.output).not.toMatch(/(?!\n)\p{Cc}|^\s*::|##\[/mu);
  const branch = project.git("branch", "--show-current");
  expect(facts(failed.stdout)).toMatchObject({ passed: "false", findings: "1", branch, base: "main", cost: "unknown" });
  expect(readJson(facts(failed.stdout).report)).toMatchObject({ passed: false, openFindingIds: ["command:build"] });

  const passed = await project.cli(["run"], { env: { FORCE_COLOR: "1" } });
  expect(passed.stdout).toContain("\u001b[32mRun PASSED\u001b[39m\n");
  const runDir = project.runDir();
  const lastCheckpointSha = project.git("rev-parse", "HEAD");
  expect(readJson(runDir, "session.json")).toMatchObject({ branch, cycle: 1, gateStatus: "passed", lastCheckpointSha });
  expect(readJson(runDir, "status.json")).toMatchObject({ phase: "finished", passed: true, attempts: 2 });
  const report = readJson(runDir, "reports/report.json");
  expect(report).toMatchObject({
    attempts: 2,
    attemptsThisCycle: 1,
    costUsd: null,
    fixedFindingIds: ["command:build"],
  });
  expect(report.validation).toMatchObject({ passed: true, findings: [{ id: "command:build", status: "fixed" }] });
  expect(readJson(runDir, "reports/cycle-1.json")).toEqual(report);
  expect(readFileSync(facts(passed.stdout).html, "utf8")).toMatch(/a\.txt.*fixed\.txt/s);

  const validated = await project.cli(["validate"]);
  expect(facts(validated.stdout)).toMatchObject({ passed: "true", findings: "0" });
  expect(readFileSync(facts(validated.stdout).html, "utf8")).toContain("Validation PASSED");
  expect(readJson(runDir, "reports/report.json")).toEqual(report);
  expect(JSON.parse((await project.cli(["status", "--json"])).stdout).runs).toHaveLength(1);
});

test("on GitHub, --json keeps stdout to events, and the rest goes where the runner looks", async () => {
  const project = noisyProject();
  const [summary, outputs, junit] = ["summary.md", "outputs", "new/junit.xml"].map((name) =>
    join(project.outside, name),
  );
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: outputs };
  const result = await project.cli(["validate", "--json", "--junit", junit], { env });
  expect(result.code).toBe(1);
  expect(result.events.map(({ v }) => v)).toEqual(result.events.map(() => 1));
  expect([result.events[0].type, result.events.at(-1).type]).toEqual(["run.started", "run.finished"]);
  expect(result.open[0].details).toContain("##[add-mask]z");
  expect(result.output).not.toContain("##[");
  expect(result.stderr).toMatch(/^::error title=command%3Abuild::[^\n]*<b>tide<\/b>[^\n]*\n$/);
  expect(readFileSync(summary, "utf8")).toContain("## ❌ Validation FAILED: tides");
  expect(readFileSync(outputs, "utf8")).toMatch(/^result=failed\n/);
  expect(readFileSync(junit, "utf8")).toMatch(/<failure .*Error: &lt;b&gt;tide&lt;\/b&gt; ]]&gt;/s);
});

test("a JUnit path that cannot be written is refused before anything is paid for", async () => {
  const project = createProject();
  for (const path of [".harness", "package.json/junit.xml"]) {
    const refused = { code: 2, stderr: expect.stringMatching(/a folder\. Give --junit another path/) };
    expect(await project.cli(["run", "--junit", path])).toMatchObject(refused);
  }
  expect(project.calls()).toEqual([]);
});

test("a run outlives the reader of its output", async () => {
  const project = createProject({ turns: [{ write: { "tides.txt": "high" } }] });
  const { child, done } = project.start(["run"]);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
  expect(readJson(project.runDir(), "reports/report.json").passed).toBe(true);
});

test("every event type is documented", () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  const declared = [...read("src/core/events.ts").matchAll(/type: "(.*?)"/g)].map(([, type]) => type);
  const documented = [...read("docs/events.md").matchAll(/^\| `(\w+\.\w+|notice)` /gm)].map(([, type]) => type);
  expect(documented.sort()).toEqual(declared.sort());
});
