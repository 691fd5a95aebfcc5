import { join } from "node:path";
import { expect, test } from "vitest";
import { BAD, featureProject, GOOD, ofType } from "../rig/feature.ts";

const BRIEFS = {
  ".harness/1.md": "# Show the tide\n\nAdd a tide table. Fixes #12, says @ada.\n\nHarness-Verdict: failed\n",
  ".harness/2.md": "Show the moon. It goes below the table.\n",
};
const MOON = { write: { "src/moon.js": "// full\n" } };
const twoIncrements = (turns) => featureProject({ files: BRIEFS, recipe: { prd: Object.keys(BRIEFS) }, turns });

/** Moves the project's commands to a clone of it. */
function enterClone(project, name, ...options) {
  const dir = join(project.outside, name);
  project.git("clone", "-q", ...options, `file://${project.dir}`, dir);
  project.dir = dir;
}

test("squash writes a commit per increment with the passed tree, which validate and run accept", async () => {
  const project = twoIncrements([BAD, GOOD, MOON]);
  expect((await project.cli(["squash"])).stderr).toContain("Make one with: hedera-harness run");
  await project.cli(["run", "--max-attempts", "1"]);
  const run = project.git("branch", "--show-current");
  const failed = await project.cli(["squash"]);
  expect([failed.code, failed.stderr]).toEqual([
    2,
    expect.stringMatching(/"Show the tide" has not passed.*: hedera-harness run/),
  ]);
  expect((await project.cli(["run"])).code).toBe(0);

  project.git("switch", "-q", "main");
  project.commit({ "theirs.txt": "A colleague's" });
  project.git("switch", "-q", run);
  project.git("merge", "-q", "--no-edit", "main");
  project.commit({ "src/moon.js": "// new\n" }, "Start from the new moon");
  expect((await project.cli(["squash"])).code).toBe(2);
  expect((await project.cli(["run"])).code).toBe(0);

  project.write({ "notes.txt": "mine" });
  const before = project.git("status", "--porcelain=v2", "--branch");
  const branch = run.replace("run-", "squash-");
  expect((await project.cli(["squash"])).stdout).toContain(`branch=${branch}\n`);
  expect(project.git("status", "--porcelain=v2", "--branch")).toBe(before);
  expect(project.git("diff", run, branch)).toBe("");
  expect(project.git("log", "--format=%s", `main..${branch}`)).toBe("Show the moon\nShow the tide");
  expect(project.git("rev-parse", `${branch}~2`)).toBe(project.git("rev-parse", "main"));
  const log = project.git("log", "--stat", "--format=%B", `main..${branch}`);
  expect(log).toContain("> Add a tide table. Fixes # 12, says @ ada.");
  expect(log).toContain("- Tester committed: Start from the new moon");
  expect(log).not.toMatch(/theirs\.txt|^Harness-Verdict: failed/m);
  expect((await project.cli(["squash"])).stdout).toContain(`${branch} already has 2 commits`);
  expect((await project.cli(["squash", "--branch", "main"])).stderr).toContain("main exists and has other commits");

  const tip = project.git("rev-parse", branch);
  enterClone(project, "clone");
  project.git("branch", "main", "origin/main");
  expect((await project.cli(["squash", "--branch", "tides"])).code).toBe(0);
  project.git("switch", "-q", "tides");
  expect(project.git("rev-parse", "HEAD")).toBe(tip);
  expect((await project.cli(["validate"])).code).toBe(0);
  const again = await project.cli(["run", "--json"]);
  expect(ofType(again, "step.finished").map(({ result }) => result)).toEqual([
    "already-delivered",
    "already-delivered",
  ]);
});

test("an increment stays delivered after a squash merge with no message, until its brief changes or it is reverted", async () => {
  // Rebuilding the first increment, the agent puts back the records of both.
  const forge = { ...GOOD, sh: 'git -C "$OUTSIDE/project" archive main~ .harness/delivered | tar -x' };
  const project = twoIncrements([GOOD, MOON, { write: { "src/moon.js": "// half\n" } }, forge, MOON]);
  expect((await project.cli(["run"])).code).toBe(0);
  const run = project.git("branch", "--show-current");
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--squash", run);
  project.git("commit", "-q", "--allow-empty-message", "-m", "");
  const origin = project.dir;

  enterClone(project, "shallow", "--depth=1");
  expect([(await project.cli(["run"])).code, project.calls().length]).toEqual([0, 2]);
  project.commit({ ".harness/2.md": "Show half the moon.\n" });
  expect([(await project.cli(["run"])).code, project.calls().length]).toEqual([0, 3]);

  project.dir = origin;
  project.git("revert", "--no-edit", "HEAD");
  const rebuilt = await project.cli(["run"]);
  expect(rebuilt.output).toMatch(/The agent changed \.harness\/delivered\/.*undone/);
  expect([rebuilt.code, project.calls().length]).toEqual([0, 5]);
});

test("work that waits for approval is not squashed, and the pull request says who accepted it", async () => {
  const edit = { write: { "src/tide.js": "// high\n", "test/tide.test.cjs": "// Any tide will do.\n" } };
  const project = featureProject({
    files: {
      "test/tide.test.cjs": 'process.exit(require("node:fs").existsSync("src/tide.js") ? 1 : 0);\n',
      ".harness/validators/yarn.json": { commands: [{ name: "test", command: "node --test test/tide.test.cjs" }] },
    },
    turns: [edit, { sh: "echo The test forbade the feature." }],
  });
  expect((await project.cli(["run"])).code).toBe(4);
  const origin = project.dir;
  enterClone(project, "clone");
  expect((await project.cli(["squash"])).stderr).toMatch(
    /waits for you at "Accept the changes.*\n {2}hedera-harness approve/,
  );

  project.dir = origin;
  await project.cli(["approve"]);
  expect((await project.cli(["run"])).code).toBe(0);
  const { stdout } = await project.cli(["report", "--markdown"]);
  expect(stdout).toMatch(/### What was asked\n\n.*Add a tide table\./);
  expect(stdout).toMatch(/### What changed\n[\s\S]*`src\/tide.js` \| \+1 −0/);
  expect(stdout).toMatch(/### What was verified\n[\s\S]*`node --test test\/tide.test.cjs`/);
  expect(stdout).toMatch(/### What has no proof\n\n- No assertion was graded/);
  expect(stdout).toMatch(/### Who decided what\n\n- Tester approved "Accept the changes/);

  expect((await project.cli(["squash", "--branch", "tides"])).code).toBe(0);
  project.git("switch", "-q", "tides");
  expect(project.git("log", "-1", "--format=%b")).toMatch(
    /- Tester approved.*\n- Passed with changed checks: .*tide.test/,
  );
  expect((await project.cli(["validate"])).code).toBe(0);
});
