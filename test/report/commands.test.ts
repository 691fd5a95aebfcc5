import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, isAlive, until, writeFiles } from "../rig/project.ts";
import { BRANCH, createJournal, finding, RUN_ID } from "./journal.ts";

const GATE = { id: "review", type: "human-verify", title: "Look at the table", lines: [], commit: "a".repeat(40) };

/** A saved run on day `day`, with a screenshot, a log and a saved-aside file. */
function pastRun(project, day, result, more = {}) {
  const runId = `2027-01-0${day}T10-00-00-000Z-tides`;
  const journal = createJournal(project.dir, { runId, from: `2027-01-0${day}T10:00:00.000Z` });
  journal.start({ git: { branch: `harness/run-tides-00000${day}`, baseBranch: "main" } });
  journal.attempt({ routes: [{ path: "/", screenshot: journal.artifact("screenshots/home.png") }] });
  for (const path of ["logs/build.log", "undone/spec.yaml"]) journal.artifact(path, "text");
  if (result) journal.finish(result, more);
  journal.save();
  return journal;
}

test("status follows a run from none through running and dead to finished", async () => {
  const project = createProject({ turns: [{ hang: true }, { write: { "tides.txt": "high" } }] });
  const status = async () => JSON.parse((await project.cli(["status", "--json"])).stdout);
  expect(await status()).toEqual({ v: 1, state: "none", pid: null, run: null, runs: [] });
  expect(await project.cli(["report"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("No run has been made"),
  });

  const running = project.start(["run"]);
  await until(() => existsSync(join(project.outside, "hanging")), "the agent");
  const run = { attempt: 1, stage: "generate", result: null, costUsd: null, next: [] };
  expect(await status()).toMatchObject({ state: "running", pid: running.child.pid, run });
  const statusFile = join(project.runDir(), "status.json");
  await until(
    () => existsSync(statusFile) && readFileSync(statusFile, "utf8").includes("generator_running"),
    "status.json",
  );

  running.child.kill("SIGKILL");
  await until(() => !isAlive(running.child.pid), "the harness to die");
  const dead = await project.cli(["status"]);
  expect(dead.stdout).toMatch(/^tides: dead.*attempt 1 · GENERATE.*Next:\n {2}hedera-harness run/s);

  project.git("clean", "-fdx");
  const html = (await project.cli(["report"])).stdout.trim();
  expect(readFileSync(html, "utf8")).toContain("Last seen at attempt 1, GENERATE");
  expect(project.git("status", "--porcelain")).toBe("");

  expect((await project.cli(["run"])).code).toBe(0);
  const finished = { result: "passed", report: html, commit: project.git("rev-parse", "HEAD") };
  expect(await status()).toMatchObject({ state: "finished", pid: null, run: finished, runs: [finished] });
  expect(readFileSync(html, "utf8")).toContain("Run PASSED");
});

test("status shows a paused run's gate and findings until it is decided, and lists earlier runs", async () => {
  const project = createProject();
  pastRun(project, 1, "passed");
  pastRun(project, 2, undefined);
  const paused = pastRun(project, 3, "paused", { gate: GATE, open: [finding("a")], next: ["hedera-harness approve"] });
  const { stdout } = await project.cli(["status", "--workspace", project.dir], { cwd: project.outside });
  expect(stdout).toMatch(/^tides: paused.*Look at the table.*a is broken.*Next:\n {2}hedera-harness approve\n/s);
  expect(stdout).toMatch(/Earlier runs:\n.*dead .*unknown.*-000002\n.*passed .*-000001\n$/);

  paused
    .emit("gate.opened", { gate: GATE })
    .emit("gate.decided", { gate: GATE.id, decision: { kind: "approve" } })
    .save();
  expect((await project.cli(["status"])).stdout).toMatch(/The gate was approved.*Next:\n {2}hedera-harness run/s);
});

test("report finds a run by a part of its name, prints its summary, and opens it", async () => {
  const project = createProject();
  pastRun(project, 1, "passed");
  const latest = createJournal(project.dir)
    .start()
    .attempt({ findings: [finding("a")] });
  latest.finish("failed").save();
  expect((await project.cli(["report", "--markdown"])).stdout).toMatch(
    new RegExp(`^## ❌ Run FAILED: tides\n.*${BRANCH}`, "s"),
  );
  expect((await project.cli(["report", "000001", "--markdown"])).stdout).toContain("Run PASSED");
  expect(await project.cli(["report", "tides"])).toMatchObject({ code: 2, stderr: expect.stringContaining(RUN_ID) });
  expect(await project.cli(["report", "../.."])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("No run is"),
  });

  const [browser, opened] = ["browser", "opened"].map((name) => join(project.outside, name));
  const missing = await project.cli(["report", BRANCH, "--open"], { env: { BROWSER: browser } });
  expect(missing).toMatchObject({ code: 2, stdout: `${join(latest.runDir, "reports/report.html")}\n` });
  if (process.platform === "win32") return;
  writeFiles(project.outside, { browser: '#!/bin/sh\necho "$1" > "$OUTSIDE/opened"\n' });
  chmodSync(browser, 0o755);
  expect((await project.cli(["report", "--open"], { env: { BROWSER: browser } })).code).toBe(0);
  await until(() => existsSync(opened) && readFileSync(opened, "utf8") === missing.stdout, "the browser");
});

test("prune deletes only the bulk of old runs, and their reports keep the screenshots", async () => {
  const project = createProject({ files: { "docs/logs/keep.txt": "mine" } });
  const [paused, dead, newest] = [pastRun(project, 1, "paused"), pastRun(project, 2), pastRun(project, 3, "passed")];
  project.write({ ".harness/runs/2026-01-01T00-00-00-000Z-old/logs/a.log": "from an earlier version" });
  symlinkSync(join(project.dir, "docs"), join(project.dir, ".harness/runs/2025-01-01T00-00-00-000Z-link"), "junction");
  const whole = ["logs", "screenshots", "undone"];

  expect((await project.cli(["prune", "--keep", "-1"])).code).toBe(2);
  expect((await project.cli(["prune", "--keep", "1", "--dry-run"])).stdout).toMatch(/Would free \d+ kB from 2 runs/);
  expect(readdirSync(dead.runDir)).toEqual(whole);

  expect((await project.cli(["prune", "--keep", "1"])).stdout).toMatch(/Freed \d+ kB from 2 runs/);
  expect([paused, dead, newest].map(({ runDir }) => readdirSync(runDir))).toEqual([
    whole,
    ["reports", "undone"],
    whole,
  ]);
  expect(project.exists(".harness/runs/2026-01-01T00-00-00-000Z-old/logs")).toBe(false);
  expect(project.read("docs/logs/keep.txt")).toBe("mine");
  const html = (await project.cli(["report", "000002"])).stdout.trim();
  expect(readFileSync(html, "utf8")).toContain("data:image/png;base64,");
});
