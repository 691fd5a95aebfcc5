import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate as letSignalsIn } from "node:timers/promises";
import { APPS } from "./apps.mjs";
import { choose, git, HARNESS, middle, ROOT, readLines, row, scratch, write } from "./measure.mjs";
import { checkRound, filesOf, SCENARIOS } from "./scenarios.mjs";
import { RECIPES, runTool } from "./workload.mjs";

/** Ours, as its events tell it. The floor is the last build and the last SMOKE, with its server's start. */
function readEvents(stdout, calls) {
  const events = stdout.trim().split("\n").map(JSON.parse);
  const attempts = events.filter(({ type }) => type === "attempt.finished").length;
  if (attempts !== calls.length) throw new Error(`${attempts} attempts for ${calls.length} calls of the agent.`);
  const seconds = (matches) => events.findLast(matches).durationMs / 1000;
  return {
    build: seconds(({ type, name }) => type === "command.finished" && name === "build"),
    smoke: seconds(({ type, check }) => type === "check.finished" && check === "smoke"),
    commit: git(ROOT, "rev-parse", "--short", "HEAD"),
  };
}

function measure(app, { tool, scenario: name, recipe = "shared", think = 0 }, { other, workspaces }) {
  const scenario = SCENARIOS[name];
  const isOurs = tool === "ours";
  const script = {
    edits: scenario.edits.map((edit) => filesOf(edit, app)),
    think,
    sumUp: scenario.early ? think / 3 : 0,
    build: scenario.builds && (isOurs ? "hedera-harness check" : app.commands.build),
  };
  const command = isOurs ? [...HARNESS, "run", "--json"] : other.split(" ");
  const env = { HARNESS_WORKSPACE_DIR: workspaces };
  const { seconds, calls, stdout, endedAt } = runTool(app, { command, recipe: RECIPES[recipe], script, env });
  checkRound(scenario, calls, isOurs);
  return { seconds, verdict: (endedAt - calls.at(-1).stoppedAt) / 1000, ...(isOurs && readEvents(stdout, calls)) };
}

/** The other tool does nothing while its agent works, so one set of its rounds serves wherever the edits are the same. */
function otherSide(app, name) {
  const work = ({ edits, builds }) => `${edits} ${builds}`;
  const scenario = Object.keys(SCENARIOS).find((each) => work(SCENARIOS[each]) === work(SCENARIOS[name]));
  return { app, tool: "other", scenario };
}

const matching = (results, key) =>
  results.filter((result) => Object.entries(key).every(([name, value]) => result[name] === value));

function printRow(results, ours) {
  const [warm, cold] = ["warm", "cold"].map((workspaces) => matching(results, { ...ours, workspaces }));
  const other = matching(results, otherSide(ours.app, ours.scenario));
  const all = (rounds, field = "seconds") => rounds.map((round) => round[field]);
  const figure = (label, rounds, field, hasRatio) => {
    if (rounds.length === 0) return;
    const values = all(rounds, field);
    const spread = `${Math.min(...values).toFixed(1)}-${Math.max(...values).toFixed(1)}`;
    const ratio = hasRatio && other.length > 0 ? `${(middle(all(other)) / middle(values)).toFixed(2)}x` : "";
    row(`  ${label}`, middle(values), spread, `${values.length}`, ratio);
  };
  row(`${ours.app}, ${ours.scenario}, ${ours.recipe}, think ${ours.think}`, "median", "spread", "rounds", "ratio");
  figure("the other tool", other);
  figure("  from the last word to the verdict", other, "verdict");
  figure("ours, cold workspaces", cold, "seconds", true);
  figure("ours, warm workspaces", warm, "seconds", true);
  figure("  from the last word to the verdict", warm, "verdict");
  const floors = warm.map(({ build, smoke }) => ({ seconds: build + smoke }));
  figure("  the floor of one build and one smoke", floors, "seconds", true);
}

/** Takes the rounds that the results lack, the two tools in turn, and prints the table. */
export async function workload(options) {
  const { project, other, results: file = join(scratch(), "results.jsonl") } = options;
  const name = options.app ?? (project ? "scaffold" : "tiny");
  choose(APPS, name);
  if ((name === "scaffold") !== Boolean(project))
    throw new Error("--project goes with the scaffold, and no other app.");
  const think = Number(options.think ?? 180);
  const rows = choose(SCENARIOS, options.scenario).flatMap((scenario) =>
    choose(RECIPES, options.recipe).map((recipe) => ({ app: name, tool: "ours", scenario, recipe, think })),
  );
  // The scaffold's take long to make, so they wait beside the results for the next invocation.
  const workspaces = project ? resolve(`${file}.workspaces`) : scratch();
  const isWarm = () => existsSync(join(workspaces, "warm"));
  let app;

  function take(key) {
    app ??= APPS[name](project && resolve(project));
    const result = { ...key, ...measure(app, key, { other, workspaces }), at: new Date().toISOString() };
    appendFileSync(file, `${JSON.stringify(result)}\n`);
    row([key.tool, key.scenario, key.recipe, key.workspaces, key.round].filter(Boolean).join(", "), result.seconds);
  }

  for (let round = 1; round <= Number(options.rounds); round++) {
    for (const ours of rows) {
      const sides = [other && otherSide(name, ours.scenario), { ...ours, workspaces: "warm" }].filter(Boolean);
      for (const side of sides) {
        if (matching(readLines(file), { ...side, round }).length > 0) continue;
        try {
          if (side.tool === "ours" && !isWarm()) {
            rmSync(workspaces, { recursive: true, force: true });
            take({ ...ours, workspaces: "cold" });
            write(workspaces, { warm: "" });
          }
          take({ ...side, round });
        } catch (error) {
          // One bad round should not cost the hours that follow.
          console.error(`Not counted: ${side.tool}, ${side.scenario}, round ${round}. ${error.message}`);
          process.exitCode = 1;
        }
        await letSignalsIn();
      }
    }
  }
  for (const ours of rows) {
    console.log();
    printRow(readLines(file), ours);
  }
}
