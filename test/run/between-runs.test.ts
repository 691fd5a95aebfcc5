import { join } from "node:path";
import { expect, test } from "vitest";
import { BAD, featureProject, GOOD, openIds } from "../rig/feature.ts";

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

test("what the agent hid from git is still missed by a run from main, and a file that the user fills in is theirs", async () => {
  const write = { "src/tide.js": 'require("../vendor/a.js")', "vendor/a.js": "", ".env": "KEY=" };
  const hide = { write, sh: "git init -q vendor && echo vendor >> .git/info/exclude" };
  const project = featureProject({
    files: { "build.cjs": 'require("./src/tide.js")', ".gitignore": ".env\n" },
    turns: [hide, { write: { "src/tide.js": write["src/tide.js"], ".env": null } }],
  });
  expect(openIds(await project.cli(ONCE))).toContain("forbidden-file:.env");
  project.write({ ".env": "KEY=mine" });
  project.git("switch", "-q", "main");
  expect(openIds(await project.cli(ONCE))).toEqual(["command:build", "hidden-from-git"]);
  expect([project.read(".env"), project.exists("vendor/.git/HEAD")]).toEqual(["KEY=mine", true]);
});

test("a commit on the agent's own branch does not start a new run as if it were the user's", async () => {
  const project = featureProject({ turns: [{ ...BAD, sh: "git switch -qc mine && git add -A && git commit -qm x" }] });
  expect((await project.cli(ONCE)).code).toBe(3);
  const again = await project.cli(ONCE);
  expect([again.code, again.output]).toEqual([2, expect.stringContaining("git switch harness/run-tides-")]);
});
