import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { featureProject, GOOD, subjects, tracked } from "../rig/feature.ts";
import { LESS_RECORDS, until } from "../rig/project.ts";

test("odd names, renames, git rm, symlinks, swaps of file and folder, and submodules are committed as they are", async () => {
  const names = [
    "a b.txt",
    "café.txt",
    "line\nbreak.txt",
    "-dash.txt",
    "app/[id]/(group)/*.tsx",
    ".env.example",
    "pages/secrets/page.tsx",
    "build/config.js",
  ];
  const sh = `
    git mv old.txt new.txt && git rm -q gone.txt && ln -s nowhere dangling && chmod +x build.cjs
    rm was-file && mkdir was-file && echo 1 > was-file/inner && rm -r was-folder && ln -s src was-folder
    git init -q "$OUTSIDE/library" && git -C "$OUTSIDE/library" commit -q --allow-empty -m first
    git -c protocol.file.allow=always submodule add -q "$OUTSIDE/library" lib/library`;
  const files = { "old.txt": "1", "gone.txt": "1", "was-file": "1", "was-folder/inner": "1" };
  const project = featureProject({
    files,
    turns: [{ write: { ...GOOD.write, ...Object.fromEntries(names.map((name) => [name, "x"])) }, sh }],
  });

  expect((await project.cli(["run", "--max-attempts", "1"])).code).toBe(0);
  expect(tracked(project)).toEqual(
    expect.arrayContaining([...names, "new.txt", "dangling", "was-file/inner", "was-folder", "lib/library"]),
  );
  for (const gone of ["old.txt", "gone.txt", "was-folder/inner"]) expect(tracked(project)).not.toContain(gone);
  expect(project.git("ls-tree", "HEAD", "build.cjs")).toMatch(/^100755/);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a project in a subfolder of a linked worktree, with a failing hook, works from elsewhere", async () => {
  const project = featureProject({
    subfolder: "apps/my tides",
    turns: [{ write: { ...GOOD.write, ".harness/prd.md": "less", "../shared.js": "1" } }],
  });
  project.git("worktree", "add", "-q", "-b", "side", join(project.outside, "linked"));
  project.write({ "../../.git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  chmodSync(join(project.outside, "project/.git/hooks/pre-commit"), 0o755);
  project.dir = join(project.outside, "linked/apps/my tides");

  expect((await project.cli(["run", "--workspace", project.dir], { cwd: project.outside })).code).toBe(0);
  expect(project.git("show", "--name-only", "--format=", "HEAD", "--", LESS_RECORDS).split("\n")).toEqual([
    "apps/my tides/src/tide.js",
    "apps/shared.js",
  ]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a CI checkout works: shallow, detached and with no git identity", async () => {
  const project = featureProject({ turns: [GOOD] });
  project.commit({ "second.txt": "" });
  const clone = join(project.outside, "ci");
  execFileSync("git", ["clone", "-q", "--depth=1", `file://${project.dir}`, clone], { env: project.env });
  project.dir = clone;
  project.git("switch", "-q", "--detach");
  rmSync(join(project.home, ".gitconfig"));
  expect((await project.cli(["run"])).code).toBe(0);
  expect(subjects(project)).toEqual(["harness: run attempt 1 passed"]);
});

test("a merge or rebase in progress, and a folder outside git, are refused with the reason", async () => {
  const project = featureProject({ turns: [GOOD] });
  project.git("switch", "-qc", "other");
  project.commit({ "other.txt": "" });
  project.git("switch", "-q", "main");
  project.git("merge", "--no-ff", "--no-commit", "other");
  expect(await project.cli(["run"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("A merge is in progress"),
  });

  project.git("commit", "-qm", "Merge");
  expect(() => project.git("rebase", "--exec", "false", "HEAD~1")).toThrow();
  expect((await project.cli(["run"])).stderr).toContain("A rebase is in progress");

  project.write({ ".git": null, ...GOOD.write });
  expect(await project.cli(["run"])).toMatchObject({ code: 2, stderr: expect.stringContaining("git init") });
  expect((await project.cli(["validate"])).code).toBe(0);
});

test("a branch named harness, which leaves no room for run branches, is refused with the remedy", async () => {
  const project = featureProject({ turns: [GOOD] });
  project.git("branch", "harness");
  expect(await project.cli(["run"])).toMatchObject({ code: 2, stderr: expect.stringContaining("git branch -m") });
});

test("a second run is refused, and names the first", async () => {
  const project = featureProject({ turns: [{ hang: true }] });
  const first = project.start(["run"]);
  await until(() => project.exists("../hanging"));
  const second = await project.cli(["run"]);
  expect(second.code).toBe(2);
  expect(second.stderr).toContain(`${project.git("branch", "--show-current")} (process ${first.child.pid}`);
  first.child.kill("SIGINT");
  expect((await first.done).code).toBe(130);
});

test.skipIf(process.platform === "win32")(
  "nothing walks or watches node_modules, and no child inherits the operator key",
  async () => {
    const spy = `
    const fs = require("node:fs");
    for (const api of [fs, fs.promises]) for (const name of ["readdir", "readdirSync", "opendir", "watch"]) {
      const real = api[name];
      if (real) api[name] = (path, ...rest) => {
        if (name === "watch" || /node_modules.big/.test(path)) fs.writeFileSync(process.env.OUTSIDE + "/walked", "");
        return real(path, ...rest);
      };
    }
    require("node:module").syncBuiltinESMExports();`;
    const commands = [{ name: "build", command: 'env > "$OUTSIDE/build-env"' }];
    const project = featureProject({ turns: [GOOD], files: { ".harness/validators/yarn.json": { commands } } });
    project.write({ "../spy.cjs": spy, "node_modules/big/lib/index.js": "" });
    // Git reads the ignore file of each folder that it enters, and would wait on this one for ever.
    execFileSync("mkfifo", [join(project.dir, "node_modules/big/.gitignore")]);
    const key = randomBytes(32).toString("hex");
    const env = { NODE_OPTIONS: `--require ${join(project.outside, "spy.cjs")}`, HEDERA_OPERATOR_KEY: key };
    expect([(await project.cli(["run"], { env })).code, project.exists("../walked")]).toEqual([0, false]);
    expect(project.read("../build-env") + JSON.stringify(project.calls())).not.toContain(key);
  },
);

test("a finding's text reaches a commit message with nothing that a terminal or a code host would act on", async () => {
  const project = featureProject({ turns: [{ write: { ...GOOD.write, "\x1b[2J\x07Fixes #12 @team/.env": "A=1" } }] });
  expect((await project.cli(["run", "--max-attempts", "1"])).code).toBe(1);
  expect(project.git("log", "-1", "--format=%b")).toContain("Finding IDs: secret-file:Fixes # 12 @ team/.env\n");
});
