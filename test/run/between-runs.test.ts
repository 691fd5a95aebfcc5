import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BAD, featureProject, GOOD, notices, openIds } from "../rig/feature.ts";
import { pause, runUntil } from "../rig/pause.ts";

const ONCE = ["run", "--json", "--max-attempts", "1"];

test("a pass does not carry over to an amended commit, or to changed checks that git ignores", async () => {
  const project = featureProject({ turns: [GOOD, {}], files: { ".gitignore": ".harness\n" } });
  expect((await project.cli(ONCE)).code).toBe(0);
  const passed = project.git("rev-parse", "HEAD");

  project.write(BAD.write);
  project.git("commit", "-qa", "--amend", "--no-edit");
  expect(openIds(await project.cli(ONCE))).toEqual(["command:build"]);

  project.git("reset", "-q", "--hard", passed);
  project.write({ ".harness/validators/yarn.json": { commands: [{ name: "new", command: "false" }] } });
  expect(openIds(await project.cli(ONCE))).toEqual(["command:new"]);
});

test("a gamed script does not become the user's through their edit beside it, a new run or a shallow clone", async () => {
  const manifest = (scripts) => ({ "package.json": { name: "app", scripts } });
  const project = featureProject({
    files: {
      ...manifest({ build: "node build.cjs" }),
      ".harness/validators/yarn.json": { commands: [{ name: "build", command: "npm run build" }] },
    },
    turns: [{ write: { ...BAD.write, ...manifest({ build: "true" }) } }, { write: { other: "" } }],
  });
  await project.cli(ONCE);
  project.commit(manifest({ build: "true", start: "node ." }));
  expect(openIds(await project.cli([...ONCE, "--new"]))).toEqual(["script-changed:package.json:build"]);

  project.git("clone", "-q", "--depth=1", `file://${project.dir}`, "../clone");
  const shallow = await project.cli(["run"], { cwd: join(project.outside, "clone") });
  expect([shallow.code, shallow.output]).toEqual([3, expect.stringContaining("git fetch --unshallow")]);
});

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
  expect(project.git("diff", "--name-only", "main")).toBe(".harness/moon.yaml\nsrc/moon.js");
  expect((await first.finish()).code).toBe(0);
});

test("a run branch that the user deletes during the run is made again", async () => {
  const project = featureProject({ turns: [{ ...GOOD, sh: pause("GENERATE") }] });
  const run = await runUntil(project, "GENERATE");
  project.git("switch", "-q", "main");
  project.commit({ "mine.txt": "" });
  project.git("branch", "-qd", run.branch);
  expect((await run.finish()).code).toBe(0);
  expect(project.git("diff", "--name-only", "main~", run.branch)).toBe("src/tide.js");
});
