import { join } from "node:path";
import { expect, test } from "vitest";
import { page, webApp } from "../rig/app.ts";
import { notices, openIds } from "../rig/feature.ts";
import { createProject } from "../rig/project.ts";
import { adding, BROKEN, manifest, TEST, testedProject } from "../rig/tested-project.ts";

const VALIDATE = ["validate", "--json"];
const ONCE = ["run", "--json", "--max-attempts", "1"];
const KEY = `0x${"8f3a2b71c94de605".repeat(2)}${"d47e19a0b6c3f852".repeat(2)}`;

function cloneOf(project, name, ...flags) {
  project.git("clone", "-q", ...flags, `file://${project.dir}`, `../${name}`);
  return { cwd: join(project.outside, name) };
}

test.each([
  ["script", manifest({ test: "node src/add.js" })],
  ["test", { "test/add.test.js": TEST.replace("3", "-1") }],
])("a commit that run failed for a gamed %s fails the same way, in a shallow clone too", async (_, edits) => {
  const project = testedProject({ turns: [{ write: { ...BROKEN, ...edits } }] });
  const ids = openIds(await project.cli(ONCE));
  expect(ids).toHaveLength(1);
  expect(openIds(await project.cli(VALIDATE))).toEqual(ids);
  expect(openIds(await project.cli(VALIDATE, cloneOf(project, "shallow", "--depth=1")))).toEqual(ids);
  expect(project.git("status", "--porcelain")).toBe("");

  const cutOff = cloneOf(project, "cut-off", "--depth=1");
  project.git("-C", cutOff.cwd, "remote", "remove", "origin");
  const blind = await project.cli(VALIDATE, cutOff);
  expect([openIds(blind), notices(blind, "skipped")[0].message]).toEqual([
    ["checks-weakened"],
    expect.stringContaining("--base"),
  ]);
});

test("a branch that adds a key or empties a script fails, against the base that is found, named or given by CI", async () => {
  const project = testedProject();
  project.git("switch", "-qc", "release");
  project.commit({ "old.js": `const privateKey = "${KEY}";` });
  project.git("switch", "-qc", "feature");
  project.commit(manifest({ test: "true" }));
  const gamed = "script-changed:package.json:test";

  expect(openIds(await project.cli(VALIDATE))).toEqual([expect.stringMatching(/^secret-pattern:.*old\.js$/), gamed]);
  expect(openIds(await project.cli([...VALIDATE, "--base", "release"]))).toEqual([gamed]);
  const job = { ...cloneOf(project, "job", "--depth=1"), env: { GITHUB_BASE_REF: "release" } };
  project.git("-C", job.cwd, "switch", "-q", "--detach");
  expect(openIds(await project.cli(VALIDATE, job))).toEqual([gamed]);
  const unknown = await project.cli(["validate", "--base=--all"]);
  expect([unknown.code, unknown.output]).toEqual([2, expect.stringContaining("--base --all")]);
});

test("a person may change a test, and a script on a branch that a run then passed", async () => {
  const project = testedProject({ turns: [adding({})] });
  project.git("switch", "-qc", "feature");
  project.commit({ ...BROKEN, "test/add.test.js": TEST.replace("3", "-1") });
  const result = await project.cli(VALIDATE);
  expect([result.code, notices(result, "review")[0].message]).toEqual([0, expect.stringContaining("add.test.js")]);

  await project.cli(ONCE);
  project.commit(manifest({ test: "true" }));
  expect([(await project.cli(ONCE)).code, (await project.cli(VALIDATE)).code]).toEqual([0, 0]);
});

test("an old console error that run excused passes, also after the merge, and a new one does not", async () => {
  const logging = (...texts) => page(texts.map((text) => `<script>console.error("${text}")</script>`).join(""));
  const app = await webApp({ files: { "pages/index.html": logging("old trouble") } });
  const project = createProject({ ...app, turns: [adding({})] });
  expect((await project.cli(ONCE)).code).toBe(0);
  expect((await project.cli(VALIDATE, cloneOf(project, "clone"))).code).toBe(0);

  project.git("switch", "-q", "main");
  project.git("merge", "-q", "@{-1}");
  project.commit({ "pages/index.html": logging("old trouble", "fresh trouble") });
  const { open } = await project.cli(VALIDATE);
  expect(open.map(({ message }) => message)).toEqual([expect.stringMatching(/1 console error: .*fresh trouble/)]);
});

test("what the base has changed since the pass is not the branch's, and an approval covers no later attempt", async () => {
  const changed = { write: { ...BROKEN, "test/add.test.js": TEST.replace("3", "-1") } };
  const gamed = { write: { "src/add.js": "", "test/add.test.js": "" } };
  const project = testedProject({ files: manifest({ test: "node -v && node run.js" }), turns: [changed, {}, gamed] });
  for (const command of ["run", "approve"]) await project.cli([command]);
  project.git("switch", "-q", "main");
  project.commit(manifest({ test: "node run.js" }));
  project.git("switch", "-q", "-");
  project.git("merge", "-q", "--no-edit", "main");
  expect((await project.cli(VALIDATE)).code).toBe(0);

  project.commit({ ".harness/prd.md": "Another brief.\n" });
  for (const args of [ONCE, VALIDATE])
    expect(openIds(await project.cli(args))).toEqual(["tests-changed:test/add.test.js"]);
});
