import { join } from "node:path";
import { expect, test } from "vitest";
import { loadRecipe } from "../../src/recipe/load.ts";
import { createProject } from "../rig/project.ts";
import { realAgent } from "../rig/real-agents.ts";

const PROPOSAL = {
  assertions: [{ id: "C1", statement: "A tide table is shown.", route: "/tides" }],
  routes: [{ path: "/tides", steps: [{ see: "High water" }] }],
  static: { fileAssertions: { required: ["pages/tides.html"] } },
};
const answer = (proposal) => `Here it is.\n\`\`\`json\n${JSON.stringify(proposal, null, 2)}\n\`\`\``;
const says = (text) => ({ sh: `cat <<'END'\n${text}\nEND` });
const withServer = { "package.json": { name: "app", scripts: { dev: "node server.cjs" } } };

test("Claude Code's corrected proposal becomes files that the recipe uses, beside those that exist", async () => {
  const mistaken = { ...PROPOSAL, routes: [{ path: "/tides", steps: [{ fill: "Port" }] }] };
  const agent = await realAgent("claude", { drafter: [{ say: answer(mistaken) }, { say: answer(PROPOSAL) }] });
  const project = createProject({
    env: agent.env,
    recipe: { ...agent.recipe, contract: ".harness/claims.json", validator: { enabled: true } },
    files: { ...withServer, ".harness/validators/static.json": { fileAssertions: { required: ["package.json"] } } },
  });
  const result = await project.cli(["draft"]);

  expect(result.code).toBe(0);
  expect(agent.requests("drafter")[0].text).toContain("Add a tide table.");
  expect(agent.requests("drafter")[1].text).toMatch(/step needs \W+with/);
  expect(project.git("diff", "--name-only")).toBe(".harness/spec.yaml");
  expect(project.git("branch")).toBe("* main");

  const { recipe, warnings } = await loadRecipe({ workspace: project.dir });
  expect(warnings).toEqual([]);
  expect(recipe.smoke.routes).toMatchObject(PROPOSAL.routes);
  expect(recipe.static.required).toMatchObject([{ path: "package.json" }]);
  expect(recipe.increments).toMatchObject([
    {
      contract: { path: join(project.dir, ".harness/claims.json"), assertions: PROPOSAL.assertions },
      static: { required: [{ path: "pages/tides.html" }] },
    },
  ]);
});

test("each increment gets its own files, and a second draft keeps the user's checks and comments", async () => {
  const project = createProject({
    files: { ...withServer, ".harness/wind.md": "Add the wind." },
    turns: [says(answer(PROPOSAL))],
  });
  const settings = `${project.read(".harness/spec.yaml")}requiredFiles: [package.json]   # mine\n`;
  const briefs = "prd:\n  # the tides\n  - .harness/prd.md\n  - .harness/wind.md # the wind\n";
  project.commit({ ".harness/spec.yaml": `${briefs}${settings}` });
  expect((await project.cli(["draft"])).stdout).toContain(".harness/checks/2-wind.contract.yaml");
  project.commit({ ".harness/checks/1-prd.contract.yaml": { assertions: [{ id: "C1", statement: "Mine." }] } });

  expect((await project.cli(["draft"])).code).toBe(0);
  expect(project.git("diff", "--name-only")).toBe(".harness/spec.yaml");
  expect(project.read(".harness/spec.yaml")).toMatch(/# the tides.*# the wind/s);
  expect(project.read(".harness/spec.yaml")).toContain(settings);
  const { recipe } = await loadRecipe({ workspace: project.dir });
  expect(recipe.evaluator).toBeDefined();
  expect(recipe.increments[0].contract.assertions).toMatchObject([
    { id: "C1", statement: "Mine." },
    { id: "C1-2", statement: "A tide table is shown." },
  ]);
});

test("two invalid answers write nothing", async () => {
  const project = createProject({ turns: [says("I would check the tides."), says(answer({ assertions: [] }))] });
  const result = await project.cli(["draft"]);

  expect(result.code).toBe(3);
  expect(result.stderr).toContain("needs at least one assertion");
  expect(project.calls()).toHaveLength(2);
  expect(project.git("status", "--porcelain")).toBe("");
});
