import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort, webApp } from "../rig/app.ts";
import { withPrograms } from "../rig/fake-cursor.ts";
import { createProject, writeFiles } from "../rig/project.ts";
import { realAgent } from "../rig/real-agents.ts";

async function doctor(project, flags = [], env = {}) {
  const { code, stdout } = await project.cli(["doctor", "--json", ...flags], { env });
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const withStatus = (wanted) => checks.filter(({ status }) => status === wanted).map(({ id }) => id);
  const told = (id) => JSON.stringify(checks.filter((check) => check.id === id));
  return { fine: withStatus("ok"), warned: withStatus("warn"), failed: withStatus("fail"), told };
}

test("a sound set-up passes with an uncommitted brief, and is left as it was", async () => {
  const project = createProject(await webApp());
  project.write({ ".harness/prd.md": "Add a moon phase.\n" });
  const { fine, warned, failed } = await doctor(project);
  expect([...warned, ...failed]).toEqual([]);
  expect(fine).toEqual([
    "node",
    "git",
    "repository",
    "workspaces",
    "recipe",
    "agent",
    "boundaries",
    "sandbox",
    "browser",
    "port",
  ]);
  expect(project.git("status", "--porcelain", "--ignored")).toBe("M .harness/prd.md");
});

test("every problem is reported at once, a bad recipe among them", async () => {
  const port = await freePort();
  const holder = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void holder.close());
  const operator = { accountIdEnv: "OPERATOR_ID", privateKeyEnv: "OPERATOR_KEY" };
  const app = await webApp({
    smoke: { server: { command: "no-such-server", url: `http://127.0.0.1:${port}` } },
    files: { ".harness/prompts/generator.md": "{{prd}}", ".harness/prompts/validater.md": "Grade it." },
    recipe: {
      generator: { command: "no-such-agent" },
      validators: { static: ".harness/absent.json" },
      chainValidation: { network: "testnet", operator },
    },
  });
  const project = createProject({ ...app, env: { HARNESS_BROWSER_PATH: "/no/such/browser" } });
  project.write({ "notes.txt": "mine" });

  const { warned, failed, told } = await doctor(project);
  expect(failed).toEqual(["repository", "recipe", "agent", "chain:OPERATOR_ID", "chain:OPERATOR_KEY", "browser"]);
  expect(warned).toEqual(["prompts", "prompts", "programs", "port"]);
  expect(told("recipe")).toMatch(/spec\.yaml:\d+:\d+ .*absent\.json/);
  expect(told("prompts")).toContain("rename it to validator.md");

  const { code, stdout } = await project.cli(["doctor", "--no-browser"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^fail +The working tree has uncommitted changes: notes\.txt\.\n +fix: git /m);
  expect(stdout).toMatch(/\n5 problems, 4 warnings\.\n$/);
  const recipeOnly = await project.cli(["doctor", ".harness/spec.yaml", "--recipe-only"]);
  expect(recipeOnly.code).toBe(0);
  expect(recipeOnly.stdout).toContain("Next: hedera-harness doctor .harness/spec.yaml\n");
});

test("a missing or unreadable recipe is a problem, not a crash", async () => {
  const project = createProject();
  project.write({ ".harness/spec.yaml": "name: [" });
  expect((await doctor(project, ["--recipe-only"])).failed).toContain("recipe");
  const { failed, told } = await doctor(project, ["--workspace", project.home]);
  expect(failed).toEqual(["repository", "recipe"]);
  expect(told("recipe")).toContain("init");
});

test("the login check fails only a set-up that cannot work", async () => {
  const agent = await realAgent("claude", {});
  const project = createProject({ ...agent, env: { ...agent.env, ANTHROPIC_API_KEY: undefined } });
  const failed = async (name, env) => (await doctor(project, ["--agent", name], env)).failed;
  expect(await failed("claude")).toEqual(["agent-login"]);
  expect(await failed("claude", withPrograms({ claude: "touch took-it-for-a-task; exit 1" }))).toEqual([]);
  expect(project.exists("took-it-for-a-task")).toBe(false);
  project.commit({ ".claude/settings.json": { apiKeyHelper: "echo dummy" } });
  expect(await failed("claude")).toEqual([]);

  expect(await failed("codex")).toEqual([]);
  writeFiles(project.outside, { "codex/config.toml": "" });
  expect(await failed("codex", { CODEX_HOME: join(project.outside, "codex") })).toEqual(["agent-login"]);
});

test("Yarn 1 in a Yarn 3 project is sent to Corepack", async () => {
  const project = createProject({ files: { "package.json": { name: "app", packageManager: "yarn@3.2.3" } } });
  const old = await doctor(project, [], withPrograms({ yarn: "echo 1.22.22" }));
  expect(old.failed).toEqual(["package-manager"]);
  expect(old.told("package-manager")).toContain("corepack enable");
  expect((await doctor(project, [], withPrograms({ yarn: "echo 3.2.3" }))).failed).toEqual([]);
});
