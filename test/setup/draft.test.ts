import { expect, test } from "vitest";
import { parse } from "yaml";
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

test("Claude Code's corrected proposal becomes files that load, beside those that exist", async () => {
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
  expect(project.git("status", "--porcelain").split("\n")).toEqual([
    "?? .harness/claims.json",
    "?? .harness/validators/smoke.yaml",
    "?? .harness/validators/static.draft.json",
  ]);
  expect(project.git("branch")).toBe("* main");
  expect(result.stdout).toContain("validators.playwright: .harness/validators/smoke.yaml");
  expect(JSON.parse(project.read(".harness/validators/static.draft.json")).fileAssertions.required).toEqual([
    "package.json",
    "pages/tides.html",
  ]);

  const validators = { playwright: ".harness/validators/smoke.yaml", static: ".harness/validators/static.draft.json" };
  project.write({ ".harness/spec.yaml": { ...parse(project.read(".harness/spec.yaml")), validators } });
  expect((await project.cli(["doctor", "--recipe-only"])).code).toBe(0);
});

test("each increment gets its own files, and a second draft overwrites nothing", async () => {
  const project = createProject({
    recipe: { prd: [".harness/prd.md", ".harness/wind.md"] },
    files: { ...withServer, ".harness/wind.md": "Add the wind." },
    turns: [says(answer(PROPOSAL))],
  });
  expect((await project.cli(["draft"])).stdout).toContain("contract: .harness/checks/2-wind.contract.json");
  project.commit({ ".harness/checks/1-prd.contract.json": "mine" });

  expect((await project.cli(["draft"])).code).toBe(0);
  expect(project.git("diff", "--name-only")).toBe("");
  expect(JSON.parse(project.read(".harness/checks/1-prd.contract.draft.json")).assertions).toEqual(PROPOSAL.assertions);
});

test("two invalid answers write nothing", async () => {
  const project = createProject({ turns: [says("I would check the tides."), says(answer({ assertions: [] }))] });
  const result = await project.cli(["draft"]);

  expect(result.code).toBe(3);
  expect(result.stderr).toContain("needs at least one assertion");
  expect(project.calls()).toHaveLength(2);
  expect(project.git("status", "--porcelain")).toBe("");
});
