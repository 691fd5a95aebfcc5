import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, LESS_RECORDS, until } from "../rig/project.ts";
import { REAL_AGENTS, realAgent } from "../rig/real-agents.ts";
import { gitRemote, skillText } from "./remotes.ts";

const HEDERA = {
  "plugins/dev-intelligence/skills/quality-gates/SKILL.md": skillText("Quality Gates"),
  "plugins/cross-chain/skills/axelar-gmp/SKILL.md": skillText("axelar-gmp"),
  "plugins/hackathon-helper/skills/hackathon-prd/SKILL.md": skillText("hackathon-prd"),
};
const outside = (project, name) => readFileSync(join(project.outside, name), "utf8");

test("skills are staged whole and read-only beside the project's own, and leave no trace", async () => {
  const token = crypto.randomUUID();
  const remote = await gitRemote(
    { "tides/SKILL.md": skillText("tides"), "tides/refs/moon.md": "Moon", "own/SKILL.md": skillText("own") },
    { token },
  );
  const look = `cat .agents/skills/tides/refs/moon.md .harness/runtime/skills/own/SKILL.md >> "$OUTSIDE/seen"
    ls -l .agents/skills/inline/SKILL.md >> "$OUTSIDE/seen"; git status --porcelain > "$OUTSIDE/status"`;
  const project = createProject({
    env: { SKILLS_ACCESS: token },
    recipe: {
      requiredFiles: ["done.ts"],
      baseline: {
        commands: [
          { name: "install", command: "true" },
          { name: "lint", command: "test ! -e .agents/skills/tides" },
        ],
      },
      skills: [
        { source: remote.url, auth: { type: "bearer", tokenEnv: "SKILLS_ACCESS" } },
        { name: "inline", description: "Given inline.", files: { "SKILL.md": "The body of inline." } },
      ],
    },
    files: { ".agents/skills/own/SKILL.md": "The user's own" },
    turns: [{ write: { "a.ts": "" }, sh: "git add -f . && git clean -fdxq" }, { sh: `${look}; touch done.ts` }],
  });
  const result = await project.cli(["run"]);
  expect(result.code, result.output).toBe(0);
  expect(outside(project, "seen")).toMatch(/^Moon[\s\S]*The body of own[\s\S]*-r--r--r--/);
  expect(outside(project, "status")).toBe("");
  const [{ prompt, env }] = project.calls();
  for (const part of ["Use for tides.", ".agents/skills/tides/SKILL.md", ".harness/runtime/skills/own/SKILL.md"])
    expect(prompt).toContain(part);
  expect(prompt).not.toContain("The body of");
  expect(JSON.stringify(env) + result.output).not.toContain(token);
  expect(spawnSync("grep", ["-rl", token, project.outside], { encoding: "utf8" }).stdout).toBe("");
  expect(project.git("log", "--name-only", "--format=", "main..", "--", LESS_RECORDS).split("\n")).toEqual([
    "done.ts",
    "a.ts",
  ]);
  expect([project.read(".agents/skills/own/SKILL.md"), project.exists(".agents/skills/tides")]).toEqual([
    "The user's own",
    false,
  ]);
});

test("a run continued after a crash keeps the commit that it began with", async () => {
  const remote = await gitRemote({ "SKILL.md": skillText("tides"), version: "first" });
  const project = createProject({
    recipe: { skills: [remote.url], agent: "claude" },
    turns: [{ hang: true }, { sh: "cp .claude/skills/tides/version version.txt" }],
  });
  const crashed = project.start(["run"]);
  await until(() => project.exists("../hanging"), "the agent to start");
  crashed.child.kill("SIGKILL");
  await crashed.done;
  remote.commit({ version: "second" });
  rmSync(join(project.home, ".cache"), { recursive: true });

  const result = await project.cli(["run"]);
  expect(result.code, result.output).toBe(0);
  expect([project.read("version.txt"), project.exists(".agents"), project.exists(".claude")]).toEqual([
    "first",
    false,
    false,
  ]);
});

test("a skills folder that links out of the project is not written through", async () => {
  const project = createProject({
    recipe: { skills: ["./guides/tides"] },
    files: { "guides/tides/SKILL.md": skillText("tides") },
    turns: [{ sh: 'ls "$OUTSIDE/shared" > found.txt; cat .harness/runtime/skills/tides/SKILL.md' }],
  });
  mkdirSync(join(project.outside, "shared"));
  symlinkSync(join(project.outside, "shared"), join(project.dir, ".agents"));
  project.commit();
  expect([(await project.cli(["run"])).code, project.read("found.txt")]).toEqual([0, ""]);
});

test("a broken local skill stops the run before it begins", async () => {
  const project = createProject({ recipe: { skills: ["./absent"] } });
  const result = await project.cli(["run"]);
  expect([result.code, project.git("branch", "--show-current")]).toEqual([2, "main"]);
  expect(result.output).toContain("./absent");
});

test("schema 3 gets its default set, and only a warning when that is out of reach", async () => {
  const remote = await gitRemote(HEDERA);
  const project = createProject({ recipe: { schemaVersion: 3 }, turns: [{ write: { "a.ts": "" } }] });
  const listing = await project.cli(["skills", "--json"], {
    env: { HARNESS_SKILLS_REPO: remote.dir, HARNESS_SKILLS_REF: "master" },
  });
  expect(JSON.parse(listing.stdout).skills.map(({ name, sha }) => [name, sha])).toEqual([
    ["quality-gates", remote.sha],
    ["axelar-gmp", remote.sha],
  ]);

  remote.close();
  const result = await project.cli(["run"], { env: { HARNESS_SKILLS_REPO: remote.url } });
  expect([result.code, result.output]).toEqual([0, expect.stringContaining("Could not fetch")]);
});

test("init vendors named skills, which serve when there is neither network nor cache", async () => {
  const remote = await gitRemote(HEDERA);
  const project = createProject({ env: { HARNESS_SKILLS_REPO: remote.url } });
  project.commit({ ".harness": null });
  expect((await project.cli(["init", "--skills", "hackathon-prd"])).code).toBe(0);
  expect((await project.cli(["skills"])).stdout).toContain(`${remote.url} at ${remote.sha.slice(0, 7)}`);

  remote.close();
  rmSync(join(project.home, ".cache"), { recursive: true });
  expect((await project.cli(["skills"])).stdout).toMatch(/^hackathon-prd\n.*\.harness\/skills/);
});

test.each(REAL_AGENTS)("the real %s finds a staged skill by itself", async (name) => {
  const agent = await realAgent(name, { generator: [{ write: "a.txt", content: "a" }, { say: "Done." }] });
  const project = createProject({
    env: agent.env,
    recipe: {
      ...agent.recipe,
      skills: [{ name: "tide-lore", description: "Explains neap tides.", files: { "SKILL.md": "The body." } }],
    },
    // With this prompt, the model can only have learned of the skill from the agent's own discovery.
    files: { ".harness/prompts/generator.md": "{{prd}}" },
  });
  const result = await project.cli(["run"]);
  expect(result.code, result.output).toBe(0);
  expect(JSON.stringify(agent.requests("generator")[0].body)).toContain("- tide-lore");
});
