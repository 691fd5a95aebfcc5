import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { commit, git, HARNESS, row, scratch, time } from "./measure.mjs";
import { builtInApp, scaffoldApp, scriptedAgent } from "./projects.mjs";

const SMOKE = {
  defaults: { timeoutMs: 180_000, failOnConsoleError: false },
  routes: [
    { name: "home", path: "/" },
    { name: "debug", path: "/debug" },
    { name: "tides", path: "/tides" },
  ],
  forbidden: { visibleText: ["Coming soon"] },
};

/** In the oldest format, which both tools read. */
function sharedRecipe(app, generator) {
  const commands = Object.entries(app.commands).map(([name, command]) => ({ name, command, timeoutMs: 900_000 }));
  const validators = {
    static: ".harness/static.json",
    commands: ".harness/commands.json",
    playwright: ".harness/smoke.yaml",
  };
  return {
    [validators.static]: {},
    [validators.commands]: { commands },
    [validators.playwright]: {
      server: { command: app.server, url: "http://localhost:3000", timeoutMs: 300_000 },
      ...SMOKE,
    },
    ".harness/spec.yaml": {
      name: "bench",
      prd: ".harness/prd.md",
      generator,
      extend: { baseline: { commands } },
      validators,
      requiredFiles: ["package.json"],
      forbiddenFiles: [".env"],
      maxAttempts: 3,
      logging: { jsonl: ".harness/runs/harness.log.jsonl", notes: ".harness/runs/harness-notes.md" },
    },
  };
}

/** What `init` writes, with the workload's agent and routes. */
function initRecipe({ dir }, generator) {
  time([...HARNESS, "init"], { cwd: dir });
  const read = (path) => parse(readFileSync(join(dir, path), "utf8"));
  const spec = read(".harness/spec.yaml");
  const { playwright } = spec.validators;
  return { ".harness/spec.yaml": { ...spec, generator }, [playwright]: { ...read(playwright), ...SMOKE } };
}

/** Runs on a branch of its own, and leaves the project as it was. */
function measure(app, label, { tool, recipe, script, expect, env, flags = [] }) {
  const { dir } = app;
  if (git(dir, "status", "--porcelain")) throw new Error(`${dir} has uncommitted changes.`);
  if (existsSync(join(dir, ".harness"))) throw new Error(`${dir} has a .harness folder. Use a scratch checkout.`);
  const branches = () => git(dir, "branch", "--format=%(refname:short)").split("\n");
  const [home, before] = [git(dir, "branch", "--show-current"), branches()];
  const agent = scriptedAgent(script);
  for (const cache of [".next", "tsconfig.tsbuildinfo"]) {
    rmSync(join(dir, "packages/nextjs", cache), { recursive: true, force: true });
  }
  git(dir, "switch", "-qc", "harness-bench");
  try {
    commit(dir, {
      ...recipe(app, agent.generator),
      ".harness/prd.md": "Add a tides page.",
      ".harness/runs/.gitignore": "*",
    });
    const options = { cwd: dir, expect, env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", HUSKY: "0", ...env } };
    const began = Date.now();
    const { seconds, stdout, status } = time([...tool, ".harness/spec.yaml", ...flags], options);
    if (process.env.BENCH_VERBOSE) console.log(stdout);
    row(label, seconds - agent.seconds(), `${agent.calls()} calls`, `exit ${status}`);
    if (agent.startedAt()) row("  of which before the agent started", (agent.startedAt() - began) / 1000);
  } finally {
    git(dir, "add", "-A");
    git(dir, "switch", "-qf", home);
    for (const made of [".harness", ".git/hedera-harness"]) rmSync(join(dir, made), { recursive: true, force: true });
    git(dir, "branch", "-qD", ...branches().filter((name) => !before.includes(name)));
  }
}

/** Each figure is wall time less the agent's own. */
export function workload(name, { project, other, think = project ? "180" : "0" }) {
  if (name === "workload-init" && !project) return row("needs --project");
  const app = project ? scaffoldApp(resolve(project)) : builtInApp();
  const tool = name.startsWith("other-") ? other.split(" ") : [...HARNESS, "run"];
  const recipe = name.endsWith("-init") ? initRecipe : sharedRecipe;
  const turns = [app.page("High water", true), app.page("Coming soon"), app.page("High water")];
  if (!name.endsWith("doomed")) {
    return measure(app, "type error, forbidden text, pass", {
      tool,
      recipe,
      script: { turns, think: Number(think) },
      expect: [0],
    });
  }
  // The other tool would spend every attempt. Holding it to one saves half an hour, in its favour.
  const doomed = { tool, recipe, expect: [0, 1, 3], flags: name === "doomed" ? [] : ["--max-attempts", "1"] };
  const env = { HARNESS_BROWSER_PATH: join(scratch(), "none"), PLAYWRIGHT_BROWSERS_PATH: scratch() };
  measure(app, "expired login", { ...doomed, script: { turns: [], refuse: true } });
  measure(app, "missing browser", { ...doomed, script: { turns: turns.slice(-1) }, env });
  measure(app, "an agent that changes nothing", { ...doomed, script: { turns: [] } });
}
