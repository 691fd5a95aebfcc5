import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BAD, featureProject, GOOD, notices, openIds, tracked } from "../rig/feature.ts";
import { pause, pauseOnWork, runUntil } from "../rig/pause.ts";
import { LESS_RECORDS, until } from "../rig/project.ts";

const ONCE = ["run", "--json", "--max-attempts", "1"];
const checks = (command) => ({ ".harness/validators/yarn.json": { commands: [{ name: "build", command }] } });

test("a commit that changes the recipe during the run stops it, and the work is then judged by the new one", async () => {
  const project = featureProject({ turns: [{ ...GOOD, sh: pause("GENERATE") }] });
  const run = await runUntil(project, "GENERATE");
  project.commit({ ".harness/validators/yarn.json": { commands: [{ name: "new", command: "false" }] } });
  const stopped = await run.finish();
  expect([stopped.code, stopped.output]).toEqual([3, expect.stringContaining("which this run had already read")]);
  expect([openIds(await project.cli(ONCE)), project.calls().length]).toEqual([["command:new"], 1]);
});

test("where a commit of the user's clashes with the work, theirs wins and the rest of the agent's edit stays", async () => {
  const text = (first, last) => `${first}\nb\nc\nd\n${last}\n`;
  const turn = { write: { ...GOOD.write, "notes.txt": text("agent", "agent") }, sh: pause("GENERATE") };
  const project = featureProject({ turns: [turn], files: { "notes.txt": text("a", "e") } });
  const run = await runUntil(project, "GENERATE");
  project.commit({ "notes.txt": text("user", "e") });
  const result = await run.finish();
  expect([result.code, project.read("notes.txt")]).toEqual([0, text("user", "agent")]);
  expect(readFileSync(join(notices(result, "review")[0].savedAt, "notes.txt"), "utf8")).toBe(text("agent", "agent"));
});

test("a feature that starts beside a running one does not build on its failed attempt", async () => {
  const moon = { write: { "src/moon.js": "" } };
  const project = featureProject({ turns: [BAD, { ...GOOD, sh: pause("GENERATE") }, moon] });
  const first = await runUntil(project, "GENERATE");
  const recipe = project.read(".harness/spec.yaml").replace("name: tides", "name: moon").replace("tide.js", "moon.js");
  project.write({ ".harness/moon.yaml": recipe });
  expect((await project.cli([...ONCE, ".harness/moon.yaml"])).code).toBe(0);
  expect(project.git("diff", "--name-only", "main", "--", LESS_RECORDS)).toBe(".harness/moon.yaml\nsrc/moon.js");
  expect((await first.finish()).code).toBe(0);
});

test("a run branch that the user deletes during the run is made again", async () => {
  const project = featureProject({ turns: [{ ...GOOD, sh: pause("GENERATE") }] });
  const run = await runUntil(project, "GENERATE");
  project.git("switch", "-q", "main");
  project.commit({ "mine.txt": "" });
  project.git("branch", "-qd", run.branch);
  expect((await run.finish()).code).toBe(0);
  expect(project.git("diff", "--name-only", "main~", run.branch, "--", LESS_RECORDS)).toBe("src/tide.js");
});

test("a file that is not UTF-8 is merged byte for byte", async () => {
  const text = (first, last) => Buffer.from(`${first}\nb\ncaf\xe9\nd\n${last}\n`, "latin1");
  const turn = { ...GOOD, sh: `cp "$OUTSIDE/edited" notes.txt; ${pause("GENERATE")}` };
  const project = featureProject({
    turns: [turn],
    files: { "notes.txt": text("a", "e"), "../edited": text("a", "agent") },
  });
  const run = await runUntil(project, "GENERATE");
  project.commit({ "notes.txt": text("user", "e") });
  expect([(await run.finish()).code, readFileSync(join(project.dir, "notes.txt"))]).toEqual([0, text("user", "agent")]);
});

test.each([
  ["amends", ["commit", "-q", "--amend", "--no-edit"], ["ok.txt"]],
  ["resets", ["reset", "-q", "--hard", "HEAD~"], []],
])("what the user %s away during the checks does not come back", async (_, command, kept) => {
  const project = featureProject({ turns: [{ ...GOOD, sh: pause("GENERATE") }], files: checks(pauseOnWork("ASSERT")) });
  const run = await runUntil(project, "GENERATE");
  project.commit({ "ok.txt": "", "private.txt": "" });
  project.write({ "../ASSERT.wanted": "" });
  run.release();
  await until(() => project.exists("../ASSERT.held"));
  project.git("rm", "-q", "private.txt");
  project.git(...command);
  project.write({ "../ASSERT.held": null });

  expect((await run.finish()).code).toBe(0);
  expect(project.git("diff", "--name-only", "main", "--", LESS_RECORDS).split("\n")).toEqual([...kept, "src/tide.js"]);
  expect(project.git("log", "--format=%s", "--", "private.txt")).toBe("");
  expect(project.git("log", "-1", "--format=%B")).toContain(`Harness-Tree: ${project.git("rev-parse", "HEAD^{tree}")}`);
});

test("failed work that the user merges to catch up is still the agent's, and validate does not catch up", async () => {
  const gamed = { ...BAD.write, "package.json": { name: "app", scripts: { build: "true" } }, "notes.txt": "x" };
  const project = featureProject({
    turns: [{ write: gamed, sh: pause("GENERATE") }, {}],
    files: checks("npm run build"),
  });
  const run = await runUntil(project, "GENERATE", ["--max-attempts", "1"]);
  project.write({ "notes.txt": "mine" });
  const { next } = (await run.finish()).events.at(-1);
  project.write({ "notes.txt": null });
  await project.cli(["validate"]);
  expect(tracked(project)).not.toContain("src/tide.js");

  project.commit({ "mine.txt": "" });
  project.git(...next[0].split(" ").slice(1));
  expect((await project.cli(ONCE)).events.at(-1).gate.lines.join()).toContain('script "build" in package.json');
});
