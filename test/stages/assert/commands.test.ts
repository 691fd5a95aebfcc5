import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../../src/process/program.ts";
import { ofType, openIds } from "../../rig/feature.ts";
import { createProject, tempDir, writeFiles } from "../../rig/project.ts";

const checks = (...commands) => ({ ".harness/validators/yarn.json": { commands } });
const results = (result) =>
  Object.fromEntries(ofType(result, "check.finished").map((event) => [event.check, event.result]));

test("quick commands all report, with the real error and its place, and the build is spared", async () => {
  const failing = `for (let i = 0; i < 3000; i++) { console.error("warning: old " + i); console.log("step " + i); }
    console.log("app/page.ts(4,2): error TS2304: Cannot find name 'tide'."); process.exitCode = 2;`;
  const project = createProject({
    files: {
      "package.json": { workspaces: ["web"] },
      "web/package.json": { name: "web", scripts: { types: "node types.cjs" } },
      "web/types.cjs": failing,
      "web/app/page.ts": "",
      ...checks(
        { name: "types", command: "npm run types -w web" },
        { name: "late", command: "trap 'exit 0' TERM; sleep 60 & wait", timeoutMs: 300 },
        { name: "none-ran", command: "echo 0 tests ran", expectOutput: { matches: ["[1-9]\\d* tests"] } },
        {
          name: "some-ran",
          command: "seq 200000; echo 3 tests ran; seq 200000",
          expectOutput: { contains: ["3 tests"] },
        },
        { name: "quotes", command: "echo 'sh: 1: forge: not found'; echo 'ENOSPC: no space left on device'; exit 127" },
        { name: "build", command: "true" },
      ),
    },
  });
  const result = await project.cli(["validate", "--json"]);
  expect(result.code).toBe(1);
  expect(openIds(result)).toEqual(["command:types", "command:late", "command:none-ran", "command:quotes"]);
  expect(result.open[0]).toMatchObject({
    file: "web/app/page.ts",
    line: 4,
    details: expect.stringContaining("TS2304"),
  });
  expect(readFileSync(result.open[0].log, "utf8")).toContain("step 1500");
  expect(result.open[1].message).toContain("timed out");
  expect(results(result)).toMatchObject({ "command:some-ran": "pass", "command:build": "skipped" });
});

test.each([
  ["yarn lint", "corepack enable"],
  ["sh scripts/all.sh", "Foundry"],
])("a program that %s lacks is a fault with its remedy", async (command, remedy) => {
  const project = createProject({ files: { "scripts/all.sh": "forge test", ...checks({ name: "lint", command }) } });
  const bin = tempDir();
  for (const name of ["git", "sh"]) symlinkSync(findProgram(name, ".", process.env), join(bin, name));
  const result = await project.cli(["validate"], { env: { PATH: bin } });
  expect(result.code, result.output).toBe(3);
  expect(result.output).toContain(remedy);
});

test("a program that went with a dependency that the agent removed is a finding", async () => {
  const scripts = { lint: "tidelint" };
  const project = createProject({
    recipe: { maxAttempts: 1 },
    files: {
      "package.json": { scripts, devDependencies: { tidelint: "1" } },
      ...checks({ name: "lint", command: "npm run lint" }),
    },
    turns: [{ write: { "package.json": { scripts } } }],
  });
  const result = await project.cli(["run", "--json"]);
  expect([result.code, openIds(result)]).toEqual([1, ["command:lint"]]);
});

test("a failing baseline shows its output and calls no agent", async () => {
  const commands = [
    { name: "install", command: "true" },
    { name: "build", command: "echo the hull leaks; exit 1" },
  ];
  const project = createProject({ recipe: { baseline: { commands } } });
  const result = await project.cli(["run"]);
  expect([result.code, project.calls()]).toEqual([3, []]);
  expect(result.output).toMatch(/baseline[\s\S]*the hull leaks/);
});

test.each([
  ["yarn", "yarn.lock", "node_modules/.yarn-state.yml", "rm -r node_modules/@a/b"],
  ["yarn", "yarn.lock", ".pnp.cjs", "rm .pnp.cjs"],
  ["pnpm", "pnpm-lock.yaml", "node_modules/.pnpm/lock.yaml", "git clean -fdxq -e '*.ts'"],
])("%s with %s and %s installs only when its inputs or output change", async (manager, lockfile, record, damage) => {
  const project = createProject({
    recipe: { maxAttempts: 5, baseline: { commands: [{ name: "install", command: `${manager} install` }] } },
    files: {
      ".gitignore": "node_modules\n.pnp.cjs\n",
      [lockfile]: "1",
      "web/package.json": {},
      ...checks({
        name: "test",
        command: "test -f done.ts || ! echo 1.ts:1:1 error in $(cat web/* | wc -c) bytes and $(ls *.ts)",
      }),
    },
    turns: [
      { write: { "1.ts": "" } },
      { write: { "web/package.json": { dependencies: { a: "1" } } } },
      { write: { "3.ts": "" }, sh: "mkdir -p node_modules/.cache/x" },
      { write: { "4.ts": "" }, sh: damage },
      { sh: `test -d node_modules/@a/b && test -f ${record} && touch done.ts` },
    ],
  });
  // Like the real ones, it brings the lockfile up to date.
  const standIn = `#!/bin/sh\n[ "$1" = install ] || exit 0\nmkdir -p node_modules/@a/b node_modules/.pnpm\ngrep -q dependencies web/package.json && echo 2 > ${lockfile}\ncp ${lockfile} ${record}`;
  writeFiles(project.outside, { [`bin/${manager}`]: standIn });
  chmodSync(join(project.outside, "bin", manager), 0o755);
  const result = await project.cli(["run", "--json"], { env: { PATH: `${project.outside}/bin:${process.env.PATH}` } });
  expect(result.code, result.output).toBe(0);
  const steps = result.events.flatMap((event) =>
    event.type === "attempt.started" ? event.attempt : event.name === "install" ? event.phase : [],
  );
  // The agent's damage is mended in its own workspace, as its last turn shows, and never reaches the checks'.
  expect(steps).toEqual(["baseline", 1, 2, "assert", 3, 4, 5]);
  expect(project.git("show", `HEAD:${lockfile}`)).toBe("2");
});

test("the real npm installs once, and a failed install stops the commands after it", async () => {
  const project = createProject({
    files: {
      "package.json": { dependencies: { local: "file:./local" } },
      "local/package.json": { name: "local", version: "1.0.0" },
      ...checks({ name: "install", command: "npm install --offline --no-audit" }, { name: "test", command: "true" }),
    },
  });
  const validate = async () => results(await project.cli(["validate", "--json"]));
  expect(await validate()).toMatchObject({ "command:install": "pass" });
  expect(await validate()).toMatchObject({ "command:install": "skipped", "command:test": "pass" });
  project.write({ "package.json": "{" });
  expect(await validate()).toMatchObject({ "command:install": "findings", "command:test": "skipped" });
});

test.each([
  ["install", "getaddrinfo ENOTFOUND registry.invalid", "Check the network"],
  ["lint", "ENOSPC: no space left on device", "The disk is full"],
])("%s failing with %j is the machine's fault", async (name, error, words) => {
  const project = createProject({
    files: {
      "full-disk.cjs": 'require("node:fs").promises.statfs = async () => ({ bavail: 0, bsize: 4096 });',
      ...checks({ name, command: `echo '${error}'; exit 1` }),
    },
  });
  const result = await project.cli(["validate"], { env: { NODE_OPTIONS: "--require ./full-disk.cjs" } });
  expect([result.code, result.output]).toEqual([3, expect.stringContaining(words)]);
});
