import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { APPS } from "./apps.mjs";
import { commit, git, HARNESS, row, scratch, time } from "./measure.mjs";
import { scriptedAgent } from "./projects.mjs";
import { filesOf } from "./scenarios.mjs";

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
      server: { command: app.server, url: `http://localhost:${app.port}`, timeoutMs: 300_000 },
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
function initRecipe(app, generator) {
  time([...HARNESS, "init"], { cwd: app.dir });
  const read = (path) => parse(readFileSync(join(app.dir, path), "utf8"));
  const spec = read(".harness/spec.yaml");
  // It does not take the tiny app for a web app, and names no server there.
  const { playwright = ".harness/smoke.yaml" } = spec.validators ?? {};
  const smoke = spec.validators?.playwright ? read(playwright) : sharedRecipe(app)[playwright];
  return {
    ".harness/spec.yaml": { ...spec, generator, validators: { ...spec.validators, playwright } },
    [playwright]: { ...smoke, ...SMOKE },
  };
}

export const RECIPES = { shared: sharedRecipe, init: initRecipe };

/** Runs on a branch of its own, and leaves the project as it was. `seconds` is wall time less the agent's own. */
export function runTool(app, { command, recipe = sharedRecipe, script, expect, env, flags = [] }) {
  const { dir } = app;
  if (git(dir, "status", "--porcelain")) throw new Error(`${dir} has uncommitted changes.`);
  if (existsSync(join(dir, ".harness"))) throw new Error(`${dir} has a .harness folder. Use a scratch checkout.`);
  const branches = () => git(dir, "branch", "--format=%(refname:short)").split("\n");
  const [home, before] = [git(dir, "branch", "--show-current"), branches()];
  const agent = scriptedAgent(script);
  for (const cache of app.caches) rmSync(join(dir, cache), { recursive: true, force: true });
  git(dir, "switch", "-qc", "harness-bench");
  try {
    commit(dir, {
      ...recipe(app, agent.generator),
      ".harness/prd.md": "Add a tides page.",
      ".harness/runs/.gitignore": "*",
    });
    const options = { cwd: dir, expect, env: { ...process.env, ...env } };
    const startedAt = Date.now();
    const { seconds, stdout, status } = time([...command, ".harness/spec.yaml", ...flags], options);
    const endedAt = Date.now();
    if (process.env.BENCH_VERBOSE) console.log(stdout);
    return { seconds: seconds - agent.seconds(), calls: agent.calls(), stdout, status, startedAt, endedAt };
  } finally {
    git(dir, "add", "-A");
    git(dir, "switch", "-qf", home);
    for (const made of [".harness", ".git/hedera-harness"]) rmSync(join(dir, made), { recursive: true, force: true });
    git(dir, "branch", "-qD", ...branches().filter((name) => !before.includes(name)));
  }
}

/** Runs that cannot pass. Without `other`, they are ours. */
export function doomed({ app: name, project }, other) {
  const app = project ? APPS.scaffold(resolve(project)) : APPS[name ?? "tiny"]();
  const command = other?.split(" ") ?? [...HARNESS, "run"];
  // The other tool would spend every attempt. Holding it to one saves half an hour, in its favour.
  const flags = other ? ["--max-attempts", "1"] : [];
  const measure = (label, script, env) => {
    const { seconds, calls, status, startedAt } = runTool(app, { command, flags, script, env, expect: [0, 1, 3] });
    row(label, seconds, `${calls.length} calls`, `exit ${status}`);
    if (calls.length > 0) row("  of which before the agent started", (calls[0].startedAt - startedAt) / 1000);
  };
  const noBrowser = { HARNESS_BROWSER_PATH: join(scratch(), "none"), PLAYWRIGHT_BROWSERS_PATH: scratch() };
  measure("expired login", { edits: [], refuse: true });
  measure("missing browser", { edits: [filesOf("right", app)] }, noBrowser);
  measure("an agent that changes nothing", { edits: [] });
}
