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
