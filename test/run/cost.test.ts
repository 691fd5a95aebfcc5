import { expect, test } from "vitest";
import { BAD, featureProject, GOOD, subjects } from "../rig/feature.ts";

const costing = (turn, usd) => ({
  ...turn,
  sh: `echo '${JSON.stringify({ type: "result", is_error: false, result: "Done", total_cost_usd: usd, usage: { input_tokens: 9, output_tokens: 9 } })}'`,
});

test("the cost limit stops the run before the next agent call, over continues too, until it is raised", async () => {
  const project = featureProject({ turns: [costing(BAD, 1.5), costing(GOOD, 1)] });
  for (const [flags, env] of [[["--max-cost", "1"]], [[], { HARNESS_MAX_COST_USD: "1.25" }]]) {
    const { code, stdout } = await project.cli(["run", ...flags], { env });
    expect([code, project.calls().length]).toEqual([1, 1]);
    expect(stdout).toContain("$1.50 spent");
  }
  expect((await project.cli(["run"], { env: { HARNESS_MAX_COST_USD: "5 dollars" } })).code).toBe(2);
  expect((await project.cli(["run", "--max-cost", "5"])).code).toBe(0);
  expect(subjects(project)).toEqual(["harness: run attempt 1 failed", "harness: run attempt 2 passed"]);
});
