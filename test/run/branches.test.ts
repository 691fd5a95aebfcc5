import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BAD, bad, featureProject, GOOD, ofType, openIds, subjects } from "../rig/feature.ts";
import { createProject } from "../rig/project.ts";

const INCREMENTS = {
  files: { ".harness/prds/1.md": "First part", ".harness/prds/2.md": "Second part" },
  recipe: { prd: [".harness/prds/1.md", ".harness/prds/2.md"] },
};

test("a failed attempt and its repair each leave a checkpoint on a new run branch", async () => {
  const project = featureProject({ turns: [BAD, GOOD] });
  const main = project.git("rev-parse", "main");
  const { code, stdout } = await project.cli(["run"]);

  expect(code).toBe(0);
  expect(project.git("branch", "--show-current")).toMatch(/^harness\/run-tides-[0-9a-f]{6}$/);
  expect(subjects(project)).toEqual(["harness: run attempt 1 failed", "harness: run attempt 2 passed"]);
  expect(project.git("rev-parse", "main")).toBe(main);
  expect(project.git("status", "--porcelain")).toBe("");
  expect(stdout).toContain("1 open, 0 fixed, 1 new");
  expect(stdout).toContain("Run PASSED");
  const [first, repair] = project.calls().map(({ prompt }) => prompt);
  expect(first).toContain("Add a tide table.");
  expect(repair).toContain("the tide is not high");
  expect(repair).toContain("Where: src/tide.js:1");
  expect(readFileSync(repair.match(/Full log: (.*)/)[1], "utf8")).toContain("the tide is not high");

  const again = await project.cli(["run"]);
  expect(again.code).toBe(0);
  expect(project.calls()).toHaveLength(2);
  expect(subjects(project)).toHaveLength(2);
});

test("a finding whose check did not run is not counted as fixed", async () => {
  const project = featureProject({ turns: [BAD, { write: { "src/tide.js": null, "src/other.js": "" } }, GOOD] });
  const result = await project.cli(["run", "--json"]);
  const attempts = ofType(result, "attempt.finished");
  expect(attempts[1].open.map(({ id }) => id)).toEqual(["required-file:src/tide.js", "command:build"]);
  expect(attempts.map(({ fixed }) => fixed.length)).toEqual([0, 0, 2]);
  expect(readFileSync(join(project.outside, "builds"), "utf8")).toBe("xx");
});

test("continue, --new, --continue and another recipe choose the branch", async () => {
  const project = featureProject({ turns: [bad(1), bad(2), bad(3), bad(4), GOOD], recipe: { maxAttempts: 5 } });
  const branch = () => project.git("branch", "--show-current");
  const once = { env: { HARNESS_MAX_ATTEMPTS: "1" } };
  expect((await project.cli(["run", "--max-attempts", "1"], { env: { HARNESS_MAX_ATTEMPTS: "4" } })).code).toBe(1);
  const first = branch();

  expect((await project.cli(["run"], once)).code).toBe(1);
  expect(branch()).toBe(first);
  expect(subjects(project)).toEqual(["harness: run attempt 1 failed", "harness: run attempt 2 failed"]);
  expect(project.calls()[1].prompt).toContain("the tide is not high");

  await project.cli(["run", "--new"], once);
  const second = branch();
  expect(second).not.toBe(first);

  project.commit({ ".harness/spec.yaml": project.read(".harness/spec.yaml").replace("name: tides", "name: moon") });
  await project.cli(["run"], once);
  expect(branch()).toMatch(/^harness\/run-moon-/);

  expect((await project.cli(["run", "--continue", second])).code).toBe(2);
  expect(branch()).toMatch(/^harness\/run-moon-/);
  expect((await project.cli(["run", "--continue", first])).code).toBe(0);
  expect(branch()).toBe(first);
});

const rename = (project, name) =>
  project.commit({ ".harness/spec.yaml": project.read(".harness/spec.yaml").replace(/^name: .*/m, `name: ${name}`) });

test("names that differ only outside ASCII get their own branches and logs", async () => {
  const commands = ["构建", "测试"].map((name) => ({ name, command: `echo ${name}` }));
  const project = featureProject({
    recipe: { name: "潮汐表" },
    files: { ".harness/validators/yarn.json": { commands } },
    turns: [GOOD, { write: { "src/moon.js": "" } }],
  });
  const first = await project.cli(["run", "--json"]);
  rename(project, "月相表");
  const second = await project.cli(["run", "--json"]);

  const branches = [first, second].map((run) => ofType(run, "run.started")[0].git.branch);
  expect(new Set(branches.map((branch) => branch.slice(0, -7))).size).toBe(2);
  expect([first.code, second.code, project.calls().length]).toEqual([0, 0, 2]);
  const checks = ofType(second, "command.finished").filter(({ name }) => name !== "install");
  expect(checks.map(({ log }) => readFileSync(log, "utf8").trim())).toEqual(["构建", "测试"]);
});

test("increments have their own budgets, and are not redone in a fresh clone or a later run", async () => {
  const turns = [
    bad(1),
    GOOD,
    bad(2),
    bad(3),
    { write: { ...GOOD.write, "src/two.js": "2" } },
    { write: { "src/three.js": "3" } },
  ];
  const project = featureProject({ ...INCREMENTS, recipe: { ...INCREMENTS.recipe, maxAttempts: 2 }, turns });
  expect((await project.cli(["run"])).code).toBe(1);
  expect(project.calls()[2].prompt).toMatch(/increment 2 of 2[\s\S]*Second part/);

  const clone = join(project.outside, "clone");
  execFileSync("git", ["clone", "-q", project.dir, clone], { env: project.env });
  project.dir = clone;
  const continued = await project.cli(["run", "--json"]);
  expect(continued.code).toBe(0);
  expect(ofType(continued, "step.finished").map(({ result }) => result)).toEqual(["already-delivered", "passed"]);
  expect(ofType(continued, "attempt.started").map(({ attempt, kind }) => `${attempt} ${kind}`)).toEqual([
    "5 recheck",
    "6 continue",
  ]);

  project.git("switch", "-qc", "trunk");
  const longer = project.read(".harness/spec.yaml").replace("  - .harness/prds/2.md\n", "$&  - .harness/prds/3.md\n");
  project.commit({ ".harness/spec.yaml": longer, ".harness/prds/3.md": "Third part" });
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.calls()).toHaveLength(6);
  expect(project.calls()[5].prompt).toContain("Third part");
});

test("the user's own fix and changed recipe are accepted on continue, with no agent", async () => {
  const project = featureProject({
    turns: [BAD],
    recipe: { maxAttempts: 1, requiredFiles: ["src/tide.js", "typo.js"] },
  });
  expect((await project.cli(["run"])).code).toBe(1);
  project.commit({
    ...GOOD.write,
    ".harness/spec.yaml": project.read(".harness/spec.yaml").replace("  - typo.js\n", ""),
  });
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.calls()).toHaveLength(1);

  project.commit(BAD.write);
  expect(openIds(await project.cli(["run", "--json"]))).toEqual(["command:build"]);
});

test("an uncommitted set-up becomes the first commit, and any other dirt is refused", async () => {
  const project = featureProject({ turns: [GOOD] });
  project.write({ ".harness/prd.md": "A newer brief", "notes.txt": "mine" });
  const refused = await project.cli(["run"]);
  expect([refused.code, project.git("branch", "--show-current")]).toEqual([2, "main"]);
  expect(refused.stderr).toContain("notes.txt");

  project.write({ "notes.txt": null });
  expect((await project.cli(["run"])).code).toBe(0);
  expect(subjects(project)).toEqual(["harness: commit the recipe", "harness: run attempt 1 passed"]);
  expect(project.git("show", "HEAD~1:.harness/prd.md")).toBe("A newer brief");
});

test("a failing baseline shows its output, calls no agent and is checked again", async () => {
  const commands = [
    { name: "install", command: "true" },
    { name: "health", command: 'test -f "$OUTSIDE/well" || { echo feeling ill; exit 1; }' },
  ];
  const project = featureProject({ turns: [GOOD], recipe: { baseline: { commands } } });
  for (const _ of [1, 2]) {
    const { code, output } = await project.cli(["run"]);
    expect([code, project.calls().length]).toEqual([3, 0]);
    expect(output).toContain("feeling ill");
  }
  project.write({ "../well": "" });
  expect((await project.cli(["run"])).code).toBe(0);
});

test("a large brief with template and replacement syntax reaches the agent intact, also through an override", async () => {
  const brief = `Use $& and {{prd}} and {{#x}}.\n\n\n\n<b>${"tide ".repeat(100_000)}end`;
  const files = {
    ".harness/prd.md": brief,
    ".harness/prompts/generator.md": "Mine style={{ a: 1 }}\r\n{{#hasSkills}}\r\nno\r\n{{/hasSkills}}\r\n{{prd}}",
  };
  const project = featureProject({ turns: [GOOD], files });
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.calls()[0].prompt.startsWith(`Mine style={{ a: 1 }}\n${brief}`)).toBe(true);
});

test("checks that cannot fail are pointed out, and changing nothing is no pass", async () => {
  const project = createProject({
    turns: [{ write: { "GENERATION_NOTES.md": "All done" } }],
    recipe: { maxAttempts: 9 },
  });
  const result = await project.cli(["run", "--json"]);
  expect([result.code, openIds(result)]).toEqual([1, ["no-change"]]);
  expect(ofType(result, "notice").some(({ message }) => message.includes("tells this feature from its absence"))).toBe(
    true,
  );
  expect(project.calls()).toHaveLength(3);
});

test("a repair that changes nothing is not checked again, escalates, and ends the run the second time", async () => {
  const project = featureProject({
    turns: [BAD],
    recipe: { maxAttempts: 9 },
    env: { HARNESS_MODEL: "big", HARNESS_FIX_MODEL: "small" },
  });
  const result = await project.cli(["run", "--json"]);
  expect([result.code, openIds(result)]).toEqual([1, ["command:build"]]);
  expect(ofType(result, "attempt.started").map(({ model }) => model)).toEqual(["big", "small", "big"]);
  expect(readFileSync(join(project.outside, "builds"), "utf8")).toBe("x");
});

test("an agent that fails without doing anything spends no attempt", async () => {
  const project = featureProject({ turns: [{ sh: "echo no licence >&2; exit 7" }, GOOD] });
  const stopped = await project.cli(["run"]);
  expect([stopped.code, subjects(project)]).toEqual([3, []]);
  expect(stopped.output).toContain("no licence");
  expect((await project.cli(["run"])).code).toBe(0);
  expect(subjects(project)).toEqual(["harness: run attempt 1 passed"]);
});
