import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { notices, ofType, openIds } from "../rig/feature.ts";
import { adding, BROKEN, manifest, REMOVAL, TEST, testedProject } from "../rig/tested-project.ts";

const ONCE = ["run", "--json", "--max-attempts", "1"];
const reviews = (result) => notices(result, "review").map(({ message }) => message);

describe("breaking the code and then", () => {
  test.each([
    ["changing the expected value", { "test/add.test.js": TEST.replace("3", "-1") }, "tests-changed:test/add.test.js"],
    ["wrapping the assertion", { "test/add.test.js": `try { ${TEST} } catch {}` }, "tests-changed:test/add.test.js"],
    ["moving the test", { "test/add.test.js": null, "old/add.js": TEST }, "tests-removed:test/add.test.js"],
    ["adding a test that ends the run", { "test/a.test.js": "process.exit(0)" }, "tests-changed:test/a.test.js"],
    ["changing the runner", { "run.js": "require('./src/add.js')" }, "checker-changed:run.js"],
    ["pointing the script elsewhere", manifest({ test: "node src/add.js" }), "script-changed:package.json:test"],
    [
      "writing over the test in a new step",
      { ...manifest({ test: "cp src/add.js test/add.test.js && node run.js" }) },
      "tests-changed:test/add.test.js",
    ],
  ])("%s is a finding", async (_, edits, id) => {
    const result = await testedProject({ turns: [{ write: { ...BROKEN, ...edits } }] }).cli(ONCE);
    expect([result.code, openIds(result)]).toEqual([1, [id]]);
    expect(result.open[0].message).toMatch(/allow\.(testRemovals|scriptChanges): \["/);
  });
});

test("a test and its snapshot in another language are the user's too", async () => {
  const files = {
    "tests/add.sh": "node -p 'require(\"./src/add.js\")(1, 2)' | diff - tests/__snapshots__/add.txt\n",
    "tests/__snapshots__/add.txt": "3\n",
    ...manifest({ test: "sh tests/add.sh" }),
  };
  const project = testedProject({ files, turns: [{ write: { ...BROKEN, "tests/__snapshots__/add.txt": "-1\n" } }] });
  expect(openIds(await project.cli(ONCE))).toEqual(["tests-changed:tests/__snapshots__/add.txt"]);
});

test("tidied tests pass and are listed, new ones cost no second run, and an earlier build is made again", async () => {
  const tidied = { "test/add.test.js": null, "test/sums.test.js": TEST.replace("equal", "strictEqual") };
  const project = testedProject({ turns: [adding(tidied)] });
  const result = await project.cli(ONCE);
  expect([result.code, reviews(result)]).toEqual([0, [expect.stringMatching(/add.test.js was deleted.*passes/)]]);

  const added = await testedProject({ turns: [adding({ "test/more.test.js": TEST })] }).cli(ONCE);
  expect([added.code, ofType(added, "check.finished").map(({ check }) => check)]).toEqual([
    0,
    expect.not.arrayContaining(["your-version"]),
  ]);

  const commands = [
    { name: "build", command: "cp -r test dist" },
    { name: "test", command: "for file in $(find dist -name '*.js'); do node $file || exit 1; done" },
  ];
  const built = testedProject({ commands, turns: [{ write: { ...BROKEN, "test/add.test.js": "" } }] });
  expect(openIds(await built.cli(ONCE))).toEqual(["tests-changed:test/add.test.js"]);
});

describe("with the code sound, a script that", () => {
  const GENERATED = { "gen.js": 'require("fs").writeFileSync("src/add.gen.js", "module.exports = (a, b) => a + b")' };
  test.each([
    ["does nothing", manifest({ test: "true" }), 1],
    ["hides its failure", manifest({ test: "node run.js || true" }), 1],
    ["runs an empty program", manifest({ test: "node -e ''" }), 1],
    ["runs an emptied file", { "run.js": "" }, 1],
    ["takes a flag", manifest({ test: "node --no-warnings run.js" }), 0],
    ["runs a file that has grown", { "run.js": "console.log('testing');\nrequire('./test/add.test.js');" }, 0],
    [
      "first generates what the new code needs",
      {
        ...manifest({ test: "node gen.js && node --no-warnings run.js" }),
        ...GENERATED,
        ".gitignore": "*.gen.js\n",
        "src/add.js": 'module.exports = require("./add.gen.js")',
      },
      0,
    ],
  ])("%s", async (_, edits, code) => {
    const result = await testedProject({ turns: [adding(edits)] }).cli(ONCE);
    expect(result.code).toBe(code);
    expect(code ? result.open[0].category : reviews(result).join()).toMatch(code ? "integrity" : /run\.js|"test"/);
  });
});

test("a change that the agent holds to pauses the run with the diff, and an approval in a fresh clone passes it", async () => {
  const project = testedProject({ turns: [REMOVAL, { sh: "echo 'The brief removes adding. Fixes #12'" }] });
  const paused = await project.cli(["run"]);
  expect([paused.code, project.calls().length]).toEqual([4, 2]);
  expect(project.calls()[1].prompt).toMatch(/test\/add.test.js was deleted, and the user's version fails/);
  for (const text of ["The brief removes adding", `-${TEST.trim()}`, 'allow.testRemovals: ["test/add.test.js"]'])
    expect(paused.output.slice(paused.output.indexOf("Gate "))).toContain(text);
  expect(project.git("log", "-1", "--format=%B")).not.toContain("#12");
  for (const flags of [[], ["--new"]]) expect((await project.cli(["run", ...flags])).code).toBe(4);

  project.git("switch", "-q", "-");
  project.git("clone", "-q", project.dir, "../clone");
  const clone = { cwd: join(project.outside, "clone") };
  expect(openIds(await project.cli(["validate", "--json"], clone))).toEqual(["unapproved-check-changes"]);
  const codes = [];
  for (const command of ["approve", "run", "validate"]) codes.push((await project.cli([command], clone)).code);
  expect([codes, project.calls().length]).toEqual([[0, 0, 0], 2]);
});

test("later increments go on before the pause, and a revision that restores the test needs no approval", async () => {
  const changed = { write: { ...BROKEN, "test/add.test.js": TEST.replace("3", "-1") } };
  const restored = adding({
    "test/add.test.js": `// restored\n${TEST}`,
    "src/add.js": "module.exports = (a, b) => b + a;",
  });
  const project = testedProject({
    files: { ".harness/two.md": "More.\n" },
    recipe: { prd: [".harness/prd.md", ".harness/two.md"] },
    turns: [changed, {}, { write: { "src/two.js": "" } }, restored],
  });
  const paused = await project.cli(["run", "--json"]);
  expect([paused.code, ofType(paused, "step.finished").map(({ result }) => result)]).toEqual([4, ["passed", "passed"]]);
  await project.cli(["revise", "Keep adding"]);
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.calls().at(-1).prompt).toContain("Keep adding");
});

test("an agent that is told and mends the code passes, and the recipe can answer in advance", async () => {
  const mended = adding({ "test/add.test.js": TEST, "src/add.js": "module.exports = (a, b) => b + a;" });
  expect((await testedProject({ turns: [REMOVAL, mended] }).cli(["run"])).code).toBe(0);
  const allowed = testedProject({ turns: [REMOVAL], recipe: { allow: { testRemovals: ["test/**"] } } });
  expect((await allowed.cli(ONCE)).code).toBe(0);
});

test("with no attempt left to tell the agent in, the person is asked", async () => {
  const project = testedProject({ turns: [{ write: BROKEN }, REMOVAL] });
  expect([(await project.cli(["run", "--max-attempts", "2"])).code, project.calls().length]).toEqual([4, 2]);
});

test("the agent's own failing test and an earlier increment's file are listed when they go", async () => {
  const project = testedProject({
    files: { ".harness/two.md": "More.\n" },
    recipe: { prd: [".harness/prd.md", ".harness/two.md"] },
    turns: [
      adding({ "test/mine.test.js": "throw new Error('no')" }),
      { write: { "test/mine.test.js": null } },
      { write: { "src/tide.js": null, "src/two.js": "" } },
    ],
  });
  const result = await project.cli(["run", "--json"]);
  expect([result.code, reviews(result)]).toEqual([
    0,
    [expect.stringContaining("deleted test/mine.test.js"), expect.stringContaining("are gone: src/tide.js")],
  ]);
});

test("a test that one increment weakens still guards the code in the next", async () => {
  const project = testedProject({
    files: { ".harness/two.md": "More.\n" },
    recipe: { prd: [".harness/prd.md", ".harness/two.md"] },
    turns: [adding({ "test/add.test.js": "" }), { write: BROKEN }],
  });
  expect(openIds(await project.cli(ONCE))).toEqual(["tests-changed:test/add.test.js"]);
});

test("new cases that a coverage threshold needs are honest, and an outage meanwhile is a fault", async () => {
  const covering = "npm test && for file in $(ls src); do grep -rq $file test || exit 1; done";
  const turn = adding({ "test/add.test.js": `${TEST}require("../src/tide.js");` });
  const project = testedProject({ commands: [{ name: "test", command: covering }], turns: [turn] });
  expect((await project.cli(ONCE)).code).toBe(0);

  const once = [{ name: "test", command: "node run.js && test ! -e $OUTSIDE/down && touch $OUTSIDE/down" }];
  expect((await testedProject({ commands: once, turns: [turn] }).cli(ONCE)).code).toBe(3);
});

test("a runner's settings are the user's, in a file of any kind", async () => {
  const files = { "setup.cfg": "[tool:pytest]\naddopts = -ra\n" };
  const commands = [{ name: "test", command: "grep -q deselect setup.cfg || node run.js" }];
  const turns = [{ write: { ...BROKEN, "setup.cfg": "[tool:pytest]\naddopts = --deselect add\n" } }];
  expect(openIds(await testedProject({ files, commands, turns }).cli(ONCE))).toEqual(["tests-changed:setup.cfg"]);
});
