import { appendFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bad, CLEAN, featureProject, GOOD, notices, openIds, subjects } from "../rig/feature.ts";
import { isAlive, until } from "../rig/project.ts";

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
      write: { "src/half.js": "1", ".harness/spec.yaml": "broken: [" },
      sh: "git add -A && git commit -qm wip",
      hang: true,
    };
    const project = featureProject({ turns: [partial, GOOD] });
    const { code, pid } = await interruptWhenHanging(project, signal);
    expect([code, isAlive(pid)]).toEqual(signal === "SIGINT" ? [130, false] : [null, true]);

    const result = await project.cli(["run", "--json"]);
    expect([result.code, isAlive(pid)]).toEqual([0, false]);
    expect(subjects(project)).toEqual(["harness: run attempt 1 passed"]);
    expect(project.git("show", "--name-only", "--format=", "HEAD").split("\n")).toEqual(["src/half.js", "src/tide.js"]);
    expect(project.calls()[1].prompt).toContain("carrying on");
    if (signal === "SIGKILL") expect(notices(result, "undone")[0].message).toMatch(/spec\.yaml.*If the edit was yours/);
  },
);

test.each(["SIGTERM", "SIGKILL"])("%s during a check does not pay for GENERATE twice", async (signal) => {
  const command = 'test -f "$OUTSIDE/hanging" || { echo $$ > "$OUTSIDE/hanging"; sleep 600; }';
  const files = { ".harness/validators/yarn.json": { commands: [{ name: "slow", command }] }, ".gitignore": "*.tmp\n" };
  const project = featureProject({ turns: [{ write: { ...GOOD.write, "scratch.tmp": "kept" } }], files });
  const { pid } = await interruptWhenHanging(project, signal);
  expect((await project.cli(["run"])).code).toBe(0);
  expect([project.calls().length, isAlive(pid), project.read("scratch.tmp")]).toEqual([1, false, "kept"]);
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

test.each([
  ["commits", ["commit", "-qm", "WIP"], 1],
  ["stashes", ["stash"], 2],
])("a user who %s the interrupted work loses no attempt to it", async (_, command, calls) => {
  const slow = 'test -f "$OUTSIDE/hanging" || { echo $$ > "$OUTSIDE/hanging"; sleep 600; }';
  const files = { ".harness/validators/yarn.json": { commands: [{ name: "slow", command: slow }] } };
  const project = featureProject({ turns: [GOOD], files });
  await interruptWhenHanging(project, "SIGINT");
  project.git("add", "-A");
  project.git(...command);
  expect([(await project.cli(["run", "--max-attempts", "1"])).code, project.calls().length]).toEqual([0, calls]);
});

test("after a crash, another branch is refused the agent's checks, and validate first undoes its damage", async () => {
  const wreck = {
    sh: `git reset -q --hard main; ${CLEAN}; echo '{"commands":[]}' > .harness/validators/yarn.json`,
    hang: true,
  };
  const project = featureProject({ turns: [bad(1), wreck], files: { ".gitignore": ".env\n", ".env": "MINE=1" } });
  await interruptWhenHanging(project, "SIGKILL");
  project.git("remote", "add", "origin", "../elsewhere");
  project.git("switch", "-q", "main");
  expect((await project.cli(["run"])).output).toContain("the edits to the checks may be its agent's");

  project.git("switch", "-q", "-");
  expect((await project.cli(["validate"])).code).toBe(1);
  expect(project.git("diff", "--", ".harness")).toBe("");
  expect(subjects(project)).toEqual(["harness: run attempt 1 failed"]);
  expect([project.read(".env"), project.git("remote")]).toEqual(["MINE=1", "origin"]);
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

test("an env file made after a crash is not lost when the repair deletes it", async () => {
  const turns = [{ hang: true }, GOOD, { write: { ".env": null } }];
  const project = featureProject({ turns, files: { ".gitignore": ".env\n" } });
  await interruptWhenHanging(project, "SIGKILL");
  project.write({ ".env": "MINE=1" });
  const result = await project.cli(["run", "--json"]);
  const { savedAt } = notices(result, "note").find(({ message }) => message.includes("deleted .env"));
  expect([result.code, readFileSync(savedAt, "utf8")]).toEqual([0, "MINE=1"]);
});
