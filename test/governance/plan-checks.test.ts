import { expect, test } from "vitest";
import { notices, ofType } from "../rig/feature.ts";
import { writeFiles } from "../rig/project.ts";
import { governed, PLAN, review, run, subjects, task } from "./rig.ts";

const verify = (...lines) => `<verify>${lines.map((line) => `<automated>${line}</automated>`).join("")}</verify>`;
const TEST = { "tide.test.cjs": 'require("assert").equal(require("./tide.cjs"), "high");' };
const tide = (level) => ({ write: { "tide.cjs": `module.exports = "${level}";` } });
const failures = (result) => ofType(result, "attempt.finished").map(({ open }) => open.map(({ id }) => id));
const withTests = {
  "package.json": { name: "app", scripts: { test: "node --test" } },
  ".harness/validators/yarn.json": { commands: [{ name: "test", command: "node --test" }] },
};
const recipe = { validators: { commands: ".harness/validators/yarn.json" } };

test("lines that cannot fail, or cannot pass, fail broken work and pass good work", async () => {
  const project = governed({}, { files: TEST, turns: [tide("low"), tide("high")] });
  writeFiles(project.outside, { "other/.git/HEAD": "", "other/tide.test.cjs": "" });
  const check = "node tide.test.cjs";
  const lines = [
    `${check} 2>&1 | tail -5`,
    `${check} && echo PASS || echo FAIL`,
    `${check}; echo done`,
    `cd ${project.outside}/other && ${check}`,
    `cd ${project.dir} && ${check}`,
    `cd /Users/ada/code/tides &amp;&amp; ${check} 2>&1`,
    "[[ $(cat tide.cjs) == *high* ]]",
    'grep "high" tide.cjs confirms export',
  ];
  project.commit({ [PLAN]: task("Raise the tide", verify(...lines)) + task("Publish it", verify("echo done")) });
  const result = await run(project);
  expect([result.code, failures(result).map((ids) => ids.length)]).toEqual([0, [lines.length, 0, 0]]);
  expect(result.stdout).toContain(`\`${lines[0]}\` runs as \`${check} 2>&1\``);
  expect(notices(result, "review").at(-1).message).toMatch(/"Publish it" is unverified/);
});

test("a line that looks outside the project, or a last task that leaves the recipe's tests red, is refused", async () => {
  const project = governed(recipe, { files: { ...withTests, [PLAN]: `\n${task("A", verify("cd ../other && ls"))}` } });
  expect(await run(project)).toMatchObject({ code: 2, stderr: expect.stringMatching(/PLAN\.md:2:1.*leaves the repo/) });
  project.commit({ [PLAN]: task("Write a failing test", verify("node --test")) });
  expect(await run(project)).toMatchObject({ code: 2, stderr: expect.stringContaining("leaves tests failing") });
  expect(project.calls()).toEqual([]);
});

test("a test-first plan sees its test fail, then pass, and ends with every check", async () => {
  const plan =
    task("Write a failing test", verify("node --test tide.test.cjs 2>&1 | tail -20")) +
    task("Raise the tide", verify("node --test tide.test.cjs"));
  const broken = { write: { ...tide("high").write, "old.test.cjs": "throw 1" } };
  const turns = [{ write: { "tide.test.cjs": "" } }, { write: TEST }, broken, { write: { "old.test.cjs": "" } }];
  const project = governed(recipe, { files: { ...withTests, [PLAN]: plan }, turns });
  const result = await run(project);
  expect([result.code, failures(result)]).toEqual([0, [["command:verify-15-05.1"], [], ["command:test"], []]]);
  const ofRecipe = ofType(result, "check.finished").filter(({ check }) => check === "command:test");
  expect(ofRecipe.map((check) => check.result)).toEqual(["skipped", "skipped", "skipped", "findings", "pass"]);
  expect(project.calls()[2].prompt).not.toContain("! node");
  expect((await project.cli(["validate"])).code).toBe(0);
});

test("a lasting negative check defers nothing, and a later task must keep it", async () => {
  const plan =
    task("Reject junk", verify(`! node -e "require('./cli.cjs')"`)) + task("Add more", verify("test -f more.txt"));
  const rejects = { write: { "cli.cjs": "process.exit(1)" } };
  const turns = [rejects, { write: { "cli.cjs": "", "more.txt": "" } }, rejects];
  const result = await run(governed({}, { files: { [PLAN]: plan }, turns }));
  expect([result.code, failures(result)]).toEqual([0, [[], ["command:verify-15-05.1"], []]]);
});

test("a tdd plan's feature is a task, checked by the plan's verification", async () => {
  const plan = `---\ntype: tdd\n---\n<feature><name>Tides</name><behavior>It says high</behavior></feature>
<verification>\n- \`node --test\` passes all cases\n- The code is tidy\n</verification>`;
  const turns = [{ write: { ...TEST, ...tide("low").write } }, tide("high")];
  const project = governed({}, { files: { [PLAN]: plan }, turns });
  const result = await run(project);
  expect([result.code, failures(result)]).toEqual([0, [["command:verify-15-05.1"], []]]);
  expect(project.calls()[0].prompt).toMatch(/test first.*It says high/s);
  expect(subjects(project)[0]).toBe("feat(15-05): Tides");
});

test("a run that pauses while its tests are red can be continued, also in a fresh clone", async () => {
  const plan = task("Add a test", verify("! node --test")) + review("Read it") + task("Raise it", verify("npm test"));
  const commands = ["install", "test"].map((name) => ({ name, command: name === "test" ? "node --test" : "true" }));
  const files = { "package.json": withTests["package.json"], [PLAN]: plan };
  const project = governed({ baseline: { commands } }, { files, turns: [{ write: TEST }, tide("high")] });
  expect((await run(project)).code).toBe(4);
  await project.cli(["approve"]);
  project.git("clone", "-q", ".", "../clone");
  for (const cwd of [project.dir, `${project.outside}/clone`]) {
    const result = await run(project, [], { cwd });
    expect([result.code, result.end.fault]).toEqual([0, undefined]);
  }
});
