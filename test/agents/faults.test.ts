import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeCursor, withPrograms } from "../rig/fake-cursor.ts";
import { createProject } from "../rig/project.ts";
import { REAL_AGENTS, realAgent } from "../rig/real-agents.ts";

const WORK = { write: "tides.txt", content: "High tide\n" };
const refusal = (status, type, message) => ({ status, error: { type, code: type, message } });
const LIMITED = refusal(429, "rate_limit_error", "Slow down");

/** Its one check leaves a line in `$OUTSIDE/builds` each time it runs, in the baseline too. */
function projectWith({ recipe, env }, { more, files, command = "echo >> $OUTSIDE/builds" } = {}) {
  const baseline = { commands: [{ name: "install", command }] };
  const project = createProject({ files, recipe: { ...recipe, baseline }, env: { ...env, ...more } });
  const log = join(project.outside, "builds");
  return Object.assign(project, { builds: () => (existsSync(log) ? readFileSync(log, "utf8").length : 0) });
}

/** The fault of a run that must have stopped without spending an attempt. */
async function faultOf(project, options) {
  const { code, events, output } = await project.cli(["run", "--json"], options);
  expect(code, output).toBe(3);
  expect(events.filter(({ type }) => type === "attempt.finished")).toEqual([]);
  const { cause, remedy } = events.at(-1).fault;
  return `${cause} ${remedy}`;
}

test("an agent that is missing or logged out stops the run before any command", async () => {
  const claude = await realAgent("claude", {});
  const cases = [
    [{ recipe: { generator: { command: "no-such-agent" } } }, {}, /no-such-agent was not found/],
    [claude, { ANTHROPIC_API_KEY: undefined }, /not logged in.*claude auth login/],
    [fakeCursor({}), { FAKE_CURSOR_LOGGED_OUT: "1" }, /not logged in.*agent login/],
  ];
  for (const [agent, more, expected] of cases) {
    const project = projectWith(agent, { more });
    expect(await faultOf(project)).toMatch(expected);
    expect(project.builds()).toBe(0);
  }
});

test.each(REAL_AGENTS)("%s: a bad key, no credit and an unknown model each stop at the first answer", async (name) => {
  const noCredit =
    name === "claude"
      ? refusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.")
      : refusal(429, "insufficient_quota", "You exceeded your current quota.");
  const noModel = refusal(404, "model_not_found", "The model `nope` does not exist.");
  let answer = refusal(401, "authentication_error", "Invalid API key");
  const agent = await realAgent(name, { generator: [Object.assign(() => answer, { always: true })] });
  const project = projectWith(agent);
  expect(await faultOf(project)).toMatch(/not logged in/);
  answer = noCredit;
  expect(await faultOf(project)).toMatch(/out of credit/);
  answer = noModel;
  expect(await faultOf(project, { env: { HARNESS_MODEL: "nope" } })).toMatch(/the model nope.*HARNESS_MODEL/);
  // One install in each workspace, and none for the later runs.
  expect(project.builds()).toBe(2);
});

test("Claude Code is not left to retry a rejected key", async () => {
  const rejected = refusal(401, "authentication_error", "Invalid API key");
  const agent = await realAgent("claude", { generator: [{ ...rejected, always: true }] });
  expect(await faultOf(projectWith(agent, { more: { CLAUDE_CODE_MAX_RETRIES: "100" } }))).toMatch(/not logged in/);
});

test("a long baseline is cut short when a probe shows that the key is bad", async () => {
  const agent = await realAgent("claude", { probe: [refusal(401, "authentication_error", "Invalid API key")] });
  expect(await faultOf(projectWith(agent, { command: "sleep 170" }))).toMatch(/not logged in/);
  expect(agent.requests("generator")).toEqual([]);
});

test.each(REAL_AGENTS)("%s: a rate limit in mid-work is waited out in the same conversation", async (name) => {
  const agent = await realAgent(name, { generator: [WORK, LIMITED, { say: "Done." }] });
  const { code, events } = await projectWith(agent).cli(["run", "--json"]);
  expect(code).toBe(0);
  expect(events.filter(({ type }) => type === "attempt.finished")).toHaveLength(1);
  expect(events.find(({ message }) => /rate limit; retrying in 2 seconds/.test(message))).toBeDefined();
  expect(agent.requests("generator").at(-1).text).toMatch(/High tide.*Carry on/);
});

test("a rate limit that outlasts the bound stops the run, with the reset time if there is one", async () => {
  const resetsAt = Math.floor(Date.now() / 1000) + 7200;
  const stream = [
    { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt } },
    { type: "result", subtype: "success", is_error: true, api_error_status: 429, result: "You have hit your limit" },
  ];
  const env = withPrograms({
    claude: `${stream.map((event) => `echo '${JSON.stringify(event)}'`).join("\n")}; exit 1`,
  });
  const announced = projectWith({ recipe: { agent: "claude", generator: undefined }, env });
  expect(await faultOf(announced)).toContain(new Date(resetsAt * 1000).toISOString());

  const agent = await realAgent("claude", { generator: [{ ...LIMITED, always: true }] });
  const more = { HARNESS_RATE_LIMIT_WAIT_S: "1", CLAUDE_CODE_MAX_RETRIES: "100" };
  expect(await faultOf(projectWith(agent, { more }))).toMatch(/rate limit.*HARNESS_RATE_LIMIT_WAIT_S/);
});

test("a conversation that the agent has lost is started again", async () => {
  const agent = await realAgent("claude", { generator: [{ sh: "touch first.txt" }, { say: "Done." }, WORK] });
  const recipe = { ...agent.recipe, requiredFiles: ["tides.txt"] };
  const claude = `CLAUDE_CONFIG_DIR="$(mktemp -d "$OUTSIDE/forgetful-XXXXXX")" PATH="${agent.env.PATH}" exec claude "$@"`;
  const { code, output } = await projectWith({ ...agent, recipe }, { more: withPrograms({ claude }) }).cli(["run"]);
  expect(code, output).toBe(0);
  expect(output).toContain("could not resume its conversation");
});

test("Claude Code stops itself at the cost limit", async () => {
  const agent = await realAgent("claude", { generator: [{ sh: "date >> busy.txt", always: true }] });
  const { code, output } = await projectWith(agent).cli(["run", "--max-cost", "0.01"]);
  expect(code).toBe(1);
  expect(output).toContain("cost limit");
});

test("an agent whose own permissions keep it from working costs no attempt", async () => {
  const agent = await realAgent("claude", { generator: [{ sh: "touch tides.txt" }] });
  const files = { ".claude/settings.json": { permissions: { deny: ["Bash(touch *)"] } } };
  expect(await faultOf(projectWith(agent, { files }))).toMatch(/denied permission.*Bash/);
});
