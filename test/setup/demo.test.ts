import { join } from "node:path";
import { expect, test } from "vitest";
import { loadRecipe } from "../../src/recipe/load.ts";
import { createExample } from "../../src/setup/demo.ts";
import { createProject } from "../rig/project.ts";
import { realAgent } from "../rig/real-agents.ts";

/** Set it to 50 to look for flakes. */
const REPLAYS = Number(process.env.PROOF_REPLAYS ?? 1);

test("the demo fails once, is repaired, and leaves proofs that replay", { timeout: 180_000 * REPLAYS }, async () => {
  const user = createProject();
  user.write({ "../home/.gitconfig": null });
  const { code, output } = await user.cli(["demo", "../my demo"]);

  expect(output).toContain("REPLAYED");
  expect(output).toMatch(/Route tides \(\/tides\) threw TypeError[\s\S]*EVALUATE/);
  expect(output).toMatch(/changed the balance of 0x11feb0a7\w+ by 1 HBAR.*Local EVM/);
  expect(code).toBe(0);
  user.dir = join(user.outside, "my demo");
  expect(user.git("log", "--format=%s")).toMatch(/attempt 2 passed\n.*attempt 1 failed\nStart the example app$/);
  expect(user.git("status", "--porcelain")).toBe("");
  expect(user.exists(".gitignore")).toBe(true);

  for (let round = 0; round < REPLAYS; round++) {
    const replay = await user.cli(["validate", "--json"]);
    const graded = replay.events.filter(({ type }) => type === "assertion.graded");
    expect(graded.map(({ assertion, by, passed }) => `${assertion} ${by} ${passed}`).sort()).toEqual([
      "C1 replayed true",
      "C2 replayed true",
      "C3 replayed true",
    ]);
    expect(replay.code).toBe(0);
  }
});

test("with --agent a real agent gets the brief, and the replay is nowhere to be found", async () => {
  const agent = await realAgent("claude", { generator: [{ say: "I changed nothing." }] });
  const user = createProject({ env: { ...agent.env, HARNESS_MAX_ATTEMPTS: "1" } });
  const { code, output } = await user.cli(["demo", "../real", "--agent", "claude"]);

  expect(code).toBe(1);
  expect(output).not.toContain("REPLAYED");
  expect(agent.requests("generator")[0].text).toContain("Tide look-up");
  expect(user.exists("../real/.harness/replay")).toBe(false);
  expect(user.read("../real/.harness/spec.yaml")).not.toContain("replay");
});

// The built CLI always finds the anvil that it came with.
test("without anvil the example has no chain, and its journey stops before the payment", async () => {
  const user = createProject();
  const workspace = await createExample(join(user.outside, "demo"), { hasChain: false }, process.env);
  const { recipe, warnings } = await loadRecipe({ workspace });
  expect([warnings, recipe.chain]).toEqual([[], undefined]);
  expect(recipe.smoke.routes.flatMap(({ steps }) => steps).at(-1)).toEqual({ see: "High water at Brest" });
});

test("a folder that holds anything is refused and left as it was", async () => {
  const user = createProject();
  for (const target of [".", "package.json"]) {
    const { code, stderr } = await user.cli(["demo", target]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("new or empty folder")]);
  }
  expect(user.git("status", "--porcelain")).toBe("");
});
