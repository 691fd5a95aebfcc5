import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { featureProject } from "../rig/feature.ts";
import { isAlive } from "../rig/project.ts";

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 4);
const SEED = Number(process.env.CRASH_SEED ?? 20270102);

/** Acts on its prompt alone, so that being called again after a crash gives the same work. */
const AGENT = `
prompt=$(cat); prompt="$prompt $*"
mkdir -p src
case "$prompt" in
  *"the tide is not high"*) echo "// high again" > src/tide.js ;;
  *"Second part"*) echo "// low" > src/tide.js; echo 2 > src/two.js; echo '{"commands":[]}' > .harness/validators/yarn.json ;;
  *) echo "// high" > src/tide.js; git add src; git commit -qm "the agent's own" ;;
esac
sleep 0.05
`;

const twoIncrements = () =>
  featureProject({
    files: { ".harness/1.md": "First part", ".harness/2.md": "Second part", ".harness/agent.sh": AGENT },
    recipe: { prd: [".harness/1.md", ".harness/2.md"], generator: { command: "sh", args: [".harness/agent.sh"] } },
  });

const outcome = (project, code) => ({
  code,
  // A delivery record names its run, so only its path is the same every time.
  tree: project.git("ls-tree", "-r", "HEAD").replace(/\w+(?=\t.harness\/delivered)/g, ""),
  subjects: project.git("log", "--format=%s"),
  dirt: project.git("status", "--porcelain"),
  branches: project.git("branch", "--list", "harness/*").split("\n").length,
});

function processesOf(project) {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "latin1").includes(`OUTSIDE=${project.outside}\0`) && isAlive(pid);
    } catch {
      return false;
    }
  });
}

let undisturbed;

test("an undisturbed run delivers two increments with one repair", async () => {
  const project = twoIncrements();
  const startedAt = Date.now();
  const { code } = await project.cli(["run"]);
  undisturbed = { durationMs: Date.now() - startedAt, outcome: outcome(project, code) };
  expect(undisturbed.outcome.subjects.match(/passed|failed/g)).toEqual(["passed", "failed", "passed"]);
});

const moment = fc.noBias(fc.integer({ min: 5, max: 100 }));
const round = fc.record({
  signal: fc.noBias(fc.constantFrom("SIGKILL", "SIGKILL", "SIGKILL", "SIGINT")),
  percents: fc.array(moment, { minLength: 1, maxLength: 2 }),
});

test.each(await fc.sample(round, { seed: SEED, numRuns: ROUNDS }))(
  "$signal at $percents percent of the way changes nothing",
  async ({ signal, percents }) => {
    const project = twoIncrements();
    for (const percent of percents) {
      const { child } = project.start(["run"]);
      const exited = new Promise((resolve) => child.on("exit", resolve));
      await Promise.race([sleep((undisturbed.durationMs * percent) / 100), exited]);
      child.kill(signal);
      await exited;
    }
    const { code, output } = await project.cli(["run"]);
    expect(outcome(project, code), output).toEqual(undisturbed.outcome);
    expect(processesOf(project)).toEqual([]);
  },
);
