import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { commit, git, HARNESS, median, middle, ROOT, row, scratch, time, write } from "./measure.mjs";
import { bareProject, sourceFiles } from "./projects.mjs";

export function startUp() {
  const node = median(() => time([process.execPath, "-e", "0"]).seconds, 21);
  const help = median(() => time([...HARNESS, "--help"]).seconds, 21);
  row("node -e 0", node);
  row("--help", help, `${(help / node).toFixed(2)}x`);
}

const library = (call) => [
  process.execPath,
  "--input-type=module",
  "-e",
  `import { createHarness } from "${pathToFileURL(join(ROOT, "dist/index.js"))}";
   const { exitCode } = await createHarness().${call};
   console.log(process.resourceUsage().maxRSS);
   process.exitCode = exitCode;`,
];

/** The seconds until `open` says that the app is running. */
async function timeOpen(cwd) {
  const startedAt = performance.now();
  const child = spawn(HARNESS[0], [HARNESS[1], "open", "HEAD", "--no-browser"], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  let seconds;
  child.stdout.on("data", (text) => {
    if (!text.includes("The app is running")) return;
    seconds = (performance.now() - startedAt) / 1000;
    child.kill("SIGINT");
  });
  const [status] = await once(child, "close");
  if (seconds === undefined) throw new Error(`open exited ${status} before the app ran.`);
  return seconds;
}

/** Every subcommand that needs no model, on a project with this many files and a run of this many attempts. */
async function commandTimes(files, attempts) {
  const edits = Array.from({ length: attempts + 3 }, (_, turn) => ({
    ...sourceFiles(5, turn + 1),
    ...(turn + 1 >= attempts && { done: `${turn}` }),
  }));
  const { dir: cwd, agent } = bareProject({ files, edits, recipe: { requiredFiles: ["done"], maxAttempts: attempts } });
  const harness = (args, expect) => time([...HARNESS, ...args.split(" ")], { cwd, expect }).seconds;
  const lessAgent = (args, expect) => {
    const used = agent.seconds();
    return harness(args, expect) - (agent.seconds() - used);
  };
  const times = { run: lessAgent("run"), "run, with nothing left to do": median(() => harness("run")) };
  for (const args of [
    "validate",
    "doctor --no-browser",
    "status",
    "skills",
    "sweep",
    "prune --dry-run",
    "migrate .harness/old.yaml --dry-run",
  ]) {
    times[args.split(" ")[0]] = median(() => harness(args, [0, 1]));
  }
  for (const args of ["validate --base main", "report --markdown"]) times[args] = median(() => harness(args));
  times.squash = median((_, index) => harness(`squash --branch squashed-${index}`));
  times["report, built afresh"] = median(() => {
    const runs = join(cwd, ".harness/runs");
    for (const run of readdirSync(runs).filter((name) => /^\d/.test(name)))
      rmSync(join(runs, run), { recursive: true });
    return harness("report");
  });
  times["library: validate()"] = median(() => time(library("validate()"), { cwd }).seconds);
  times.revise = harness("revise Again");
  times["run, after that"] = lessAgent("run");

  // The server comes only now, so that no browser is in the figures above.
  const spec = JSON.parse(readFileSync(join(cwd, ".harness/spec.yaml"), "utf8"));
  commit(cwd, {
    ".harness/spec.yaml": { ...spec, validators: { playwright: ".harness/smoke.yaml" } },
    ".harness/smoke.yaml": {
      server: { command: "npm start", url: "http://localhost:3000" },
      routes: [{ name: "home", path: "/" }],
    },
  });
  const opens = [];
  while (opens.length < 5) opens.push(await timeOpen(cwd));
  times["open, until the app runs"] = middle(opens);

  git(cwd, "switch", "-q", "main");
  write(cwd, { ".harness/gated.yaml": { name: "gated", generator: agent.generator, checkpoints: "before-merge" } });
  times["run, as far as a gate"] = lessAgent("run .harness/gated.yaml", [4]);
  times.approve = harness("approve");
  rmSync(join(cwd, ".harness"), { recursive: true });
  times.init = harness("init");
  return times;
}

export async function commands() {
  const [small, large] = [await commandTimes(10, 1), await commandTimes(20_000, 50)];
  row("", "10 files", "20,000 files");
  row("", "1 attempt", "50 attempts");
  for (const name of Object.keys(small)) row(name, small[name], large[name]);
  row("demo", time([...HARNESS, "demo", join(scratch(), "demo")]).seconds);
}

/** The harness's own work in one attempt, through the library. */
export function scale() {
  for (const [files, changed] of [
    [20_000, 1000],
    [200_000, 10_000],
  ]) {
    const { dir: cwd, agent } = bareProject({ files, edits: [sourceFiles(changed, 1)] });
    // A real project's index is settled. One written this very second makes git read every file.
    time([process.execPath, "-e", "setTimeout(() => {}, 1100)"]);
    git(cwd, "status", "--porcelain");
    const call = 'run({ onEvent: (event) => event.type === "attempt.finished" && console.log(event.durationMs) })';
    const { stdout, seconds } = time(library(call), { cwd });
    const [attemptMs, kilobytes] = stdout.trim().split("\n").map(Number);
    row(
      `${files} files, ${changed} changed: the attempt`,
      attemptMs / 1000 - agent.seconds(),
      `${Math.round(kilobytes / 1024)} MB`,
    );
    row("  the whole run", seconds - agent.seconds());
  }
}
