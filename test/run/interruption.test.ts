import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bad, featureProject, GOOD, notices, openIds, subjects } from "../rig/feature.ts";
import { isAlive, KILL_HARNESS, LESS_RECORDS, until } from "../rig/project.ts";

async function interruptWhenHanging(project, signal) {
  const run = project.start(["run"]);
  await until(() => project.exists("../hanging") && project.read("../hanging"));
  run.child.kill(signal);
  await until(() => run.child.exitCode !== null || run.child.signalCode !== null);
  return { code: run.child.exitCode, pid: project.read("../hanging").trim() };
}

test.each(["SIGINT", "SIGKILL"])(
  "%s during GENERATE keeps the work, undoes check edits and leaves no process",
  async (signal) => {
    const partial = {
      write: { "src/half.js": "1", ".cursor/mcp.json": "{}", ".harness/spec.yaml": "broken: [" },
      sh: "git add -A && git commit -qm wip",
      hang: true,
    };
    const project = featureProject({ turns: [partial, GOOD] });
    const { code, pid } = await interruptWhenHanging(project, signal);
    expect([code, isAlive(pid)]).toEqual(signal === "SIGINT" ? [130, false] : [null, true]);

    const result = await project.cli(["run", "--json"]);
    expect([result.code, isAlive(pid)]).toEqual([0, false]);
    expect(subjects(project)).toEqual(["harness: run attempt 1 passed"]);
    expect(project.git("show", "--name-only", "--format=", "HEAD", "--", LESS_RECORDS).split("\n")).toEqual([
      ".cursor/mcp.json",
      "src/half.js",
      "src/tide.js",
    ]);
    expect(project.calls()[1].prompt).toContain("carrying on");
    expect(notices(result, "undone")[0].message).toContain(".harness/spec.yaml");
  },
);

test.each(["SIGTERM", "SIGKILL"])("%s during a check does not pay for GENERATE twice", async (signal) => {
  const command = 'test -f "$OUTSIDE/hanging" || { echo $$ > "$OUTSIDE/hanging"; sleep 600; }';
  const files = { ".harness/validators/yarn.json": { commands: [{ name: "slow", command }] } };
  const project = featureProject({ turns: [GOOD], files });
  const { pid } = await interruptWhenHanging(project, signal);
  expect((await project.cli(["run"])).code).toBe(0);
  expect([project.calls().length, isAlive(pid), project.read("src/tide.js")]).toEqual([1, false, "// high\n"]);
});

test("after a crash, the user's committed change to the checks stands while the agent's is undone", async () => {
  const cheat = {
    write: { ".harness/validators/yarn.json": { commands: [] } },
    sh: "git commit -qam cheat",
    hang: true,
  };
  const project = featureProject({ turns: [cheat, { write: { "src/tide.js": "low" } }] });
  await interruptWhenHanging(project, "SIGKILL");
  project.write({ ".harness/prd.md": "The user's better brief" });
  project.git("commit", "-qm", "Improve the brief", ".harness/prd.md");

  expect(openIds(await project.cli(["run", "--json", "--max-attempts", "1"]))).toEqual(["command:build"]);
  expect(subjects(project)).toEqual(["Improve the brief", "harness: run attempt 1 failed"]);
  expect(project.calls()[1].prompt).toContain("The user's better brief");
});

test("finished work outlives the deletion of both workspaces", async () => {
  const slow = 'test -f "$OUTSIDE/hanging" || { echo $$ > "$OUTSIDE/hanging"; sleep 600; }';
  const files = { ".harness/validators/yarn.json": { commands: [{ name: "slow", command: slow }] } };
  const project = featureProject({ turns: [GOOD], files });
  await interruptWhenHanging(project, "SIGKILL");
  rmSync(join(project.home, ".cache"), { recursive: true });
  expect([(await project.cli(["run", "--max-attempts", "1"])).code, project.calls().length]).toEqual([0, 1]);
});

test.each([
  ["before the files follow", "read-tree -m"],
  ["before the branch follows", "update-ref -m"],
  ["before the journal has it", "update-ref -d"],
])("a kill during a checkpoint, %s, leaves one commit, its findings and no lock", async (_, call) => {
  const project = featureProject({ turns: [bad(1), GOOD] });
  const git = `#!/bin/sh
    case "$*" in *"${call}"*) ${KILL_HARNESS}; exit 1;; esac
    PATH="${process.env.PATH}" exec git "$@"`;
  project.write({ "../bin/git": git });
  chmodSync(join(project.outside, "bin/git"), 0o755);
  expect((await project.cli(["run"], { env: { PATH: `${project.outside}/bin:${process.env.PATH}` } })).code).toBe(null);

  expect((await project.cli(["run"])).code).toBe(0);
  expect(subjects(project)).toEqual(["harness: run attempt 1 failed", "harness: run attempt 2 passed"]);
  expect([project.git("status", "--porcelain"), project.exists(".git/index.lock")]).toEqual(["", false]);
  expect(project.calls()[1].prompt).toContain("the tide is not high");
});

test.runIf(process.platform === "linux")("a full disk is a clear stop, and a torn journal still opens", async () => {
  const project = featureProject({ turns: [{ hang: true }, GOOD] });
  await interruptWhenHanging(project, "SIGINT");
  const runs = join(project.dir, ".git/hedera-harness/root/runs");
  const journal = join(runs, readdirSync(runs)[0], "journal.jsonl");
  const written = readFileSync(journal, "utf8");

  const fill = `ln -sf /dev/full "${journal}"`;
  project.write({ "../turns.json": [{}, { ...GOOD, sh: fill }, GOOD] });
  const stopped = await project.cli(["run"]);
  expect([stopped.code, stopped.output]).toEqual([3, expect.stringContaining("The disk is full")]);

  rmSync(journal);
  appendFileSync(journal, `${written}{"v":1,"type":"attem`);
  expect((await project.cli(["run"])).code).toBe(0);
  expect((await project.cli(["status"])).stdout).toMatch(/passed/i);
});
