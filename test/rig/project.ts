import { execFileSync, execSync, spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli.js");

/** A pathspec for listings of what a run changed, without the record that every pass adds. */
export const LESS_RECORDS = ":(top,exclude,glob)**/.harness/delivered/*";

/** For a script that stands in for git. On Linux the harness starts git through a shell of its own. */
export const KILL_HARNESS =
  'kill -9 $(if grep -qs "^/bin/sh" /proc/$PPID/cmdline; then cut -d" " -f4 /proc/$PPID/stat; else echo $PPID; fi)';

/** Playwright keeps its browser under the real HOME, which the CLI under test does not get. */
const CACHE = { darwin: "Library/Caches", win32: "AppData/Local" }[process.platform] ?? ".cache";
const { PLAYWRIGHT_BROWSERS_PATH = join(homedir(), CACHE, "ms-playwright") } = process.env;

/** Many tests have the agent play the user, or note process ids. Those that need the sandbox turn it on. */
const { TEST_SANDBOX: HARNESS_SANDBOX = "false" } = process.env;

/** A folder that is removed when the test ends. */
export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "harness-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}

/** Writes strings as they are and objects as YAML or JSON; `null` deletes. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(dir, path);
    rmSync(file, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(file), { recursive: true });
    const asIs = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(file, asIs ? content : /\.ya?ml$/.test(path) ? stringify(content) : JSON.stringify(content, null, 2));
  }
}

export async function until(condition, what = "a condition") {
  for (let tries = 0; tries < 4000; tries++) {
    if (await condition()) return;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/**
 * A committed git project with a recipe and a scripted agent, and an emptied environment with a fresh HOME.
 * A turn is `{ write: { path: content }, sh, exit, hang }`. `$OUTSIDE` is a scratch folder outside the project.
 * `recipe` is laid over the default one, and `undefined` removes a key.
 */
export function createProject({ files = {}, recipe = {}, turns = [], env = {}, subfolder = "" } = {}) {
  const outside = tempDir();
  const repo = join(outside, "project");
  const dir = join(repo, subfolder);
  const home = join(outside, "home");
  const { PATH, SystemRoot } = process.env;
  const baseEnv = { PATH, SystemRoot, PLAYWRIGHT_BROWSERS_PATH, HOME: home, OUTSIDE: outside, HARNESS_SANDBOX, ...env };
  writeFiles(outside, {
    "turns.json": turns,
    "home/.gitconfig": "[user]\nname = Tester\nemail = tester@example.com\n",
  });
  writeFiles(dir, {
    "package.json": { name: "app", private: true, scripts: { build: "node build.cjs" } },
    "build.cjs": "",
    ".gitignore": "node_modules\n",
    ".harness/prd.md": "Add a tide table.\n",
    ".harness/spec.yaml": {
      schemaVersion: 2,
      name: "tides",
      generator: { command: process.execPath, args: [join(import.meta.dirname, "agent.mjs"), outside] },
      baseline: { commands: [{ name: "install", command: "true" }] },
      ...recipe,
    },
    ...files,
  });

  const project = {
    dir,
    outside,
    home,
    env: baseEnv,
    git: (...args) =>
      execFileSync("git", args, { cwd: project.dir, env: baseEnv, encoding: "utf8", stdio: "pipe" }).trim(),
    write: (more) => writeFiles(project.dir, more),
    read: (path) => readFileSync(join(project.dir, path), "utf8"),
    exists: (path) => existsSync(join(project.dir, path)),
    commit(more = {}, message = "A change by the user") {
      project.write(more);
      project.git("add", "-A", ":/");
      project.git("commit", "-q", "--allow-empty", "-m", message);
    },
    /** Every call of the scripted agent so far: `{ prompt, args, env, pid }`. */
    calls: () =>
      existsSync(join(outside, "calls.jsonl")) ? jsonLines(readFileSync(join(outside, "calls.jsonl"), "utf8")) : [],
    /** The newest run's artifact folder. */
    runDir() {
      const runs = join(project.dir, ".harness/runs");
      return join(
        runs,
        readdirSync(runs)
          .filter((name) => /^\d/.test(name))
          .sort()
          .at(-1),
      );
    },
    /** Starts the built CLI. `done` gives `{ code, stdout, stderr, output }`, and `events` after `--json`. */
    start(args, options = {}) {
      const [node, cli] = options.program ?? [process.execPath, CLI];
      const child = spawn(node, [cli, ...args], {
        ...options.user,
        cwd: options.cwd ?? project.dir,
        env: { ...baseEnv, ...options.env },
        stdio: ["ignore", "pipe", "pipe"],
      });
      onTestFinished(() => child.kill());
      const seen = { stdout: "", stderr: "", output: "" };
      for (const stream of ["stdout", "stderr"]) {
        child[stream].setEncoding("utf8").on("data", (chunk) => {
          seen[stream] += chunk;
          seen.output += chunk;
        });
      }
      const done = new Promise((resolve) => child.on("close", resolve)).then((code) => ({
        code,
        ...seen,
        get events() {
          return jsonLines(seen.stdout);
        },
        /** The findings that were open at the end, after `--json`. */
        get open() {
          return this.events.findLast((event) => event.type === "run.finished").open;
        },
      }));
      return { child, seen, done };
    },
    cli: (args, options) => project.start(args, options).done,
  };
  // One child, since each start copies this process's large heap.
  const start = "git init -q -b main && git add -A && git -c maintenance.auto=false commit -q --allow-empty -m Start";
  execSync(start, { cwd: repo, env: baseEnv, stdio: "pipe" });
  return project;
}
