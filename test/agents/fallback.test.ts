import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { withPrograms } from "../rig/fake-cursor.ts";
import { featureProject, notices, ofType } from "../rig/feature.ts";
import { until } from "../rig/project.ts";
import { realAgent } from "../rig/real-agents.ts";

const refusal = (status, type, message) => ({ status, error: { type, code: type, message } });
const NO_CREDIT = refusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.");
const write = (text) => ({ sh: `mkdir -p src; echo '// ${text}' > src/tide.js` });
const started = (result) => ofType(result, "agent.started").map(({ agent, model }) => [agent, model].join(" ").trim());

test("when an agent runs out of credit, the next takes the attempt and keeps it for the repair", async () => {
  const agent = await realAgent("claude", { generator: [write("low"), NO_CREDIT, { say: "Done." }, write("high")] });
  const project = featureProject({ ...agent, recipe: { ...agent.recipe, agent: ["claude", "codex"] } });
  const result = await project.cli(["run", "--json"], { env: { HARNESS_MODEL: "haiku" } });

  expect([result.code, ofType(result, "attempt.finished").length], result.output).toEqual([0, 2]);
  expect(started(result)).toEqual(["claude haiku", "codex", "codex"]);
  expect(notices(result, "warning")[0].message).toMatch(/out of credit.*Codex takes over/);
  expect(agent.requests("generator").at(-1).text).toMatch(/Another agent began this task.*the tide is not high/);
  expect(readdirSync(agent.env.CODEX_HOME).filter((name) => name.endsWith(".config.toml"))).toEqual([]);
});

const printing = (...events) => `${events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n")}`;
const failed = (result, status) => ({
  type: "result",
  subtype: "success",
  is_error: true,
  api_error_status: status,
  result,
});
const DONE = `${write("high").sh}; ${printing({ type: "result", subtype: "success", result: "Done." })}`;
const limit = (more) => ({
  type: "rate_limit_event",
  rate_limit_info: { status: "rejected", resetsAt: Math.floor(Date.now() / 1000) + 300, ...more },
});
const withFakes = (agent, scripts) =>
  featureProject({ recipe: { agent, generator: undefined }, env: withPrograms(scripts) });

test("a limit is not waited out while another agent could work, and when all are out each is named", async () => {
  const project = withFakes("claude", {
    claude: printing(limit(), failed("You have hit your limit", 429)),
    "cursor-agent": 'echo "You hit your spend cap" >&2; exit 1',
  });
  const result = await project.cli(["run", "--json", "--agent", "claude,cursor"]);
  expect([result.code, result.events.at(-1).fault.cause]).toEqual([
    3,
    expect.stringMatching(/^Claude Code hit a rate limit.*Cursor is out of credit/),
  ]);
});

test("a fallback that is not installed is only a warning", async () => {
  const result = await withFakes(["claude", "qwen"], { claude: `[ "$1" = auth ] && exit; ${DONE}` }).cli([
    "run",
    "--json",
  ]);
  expect([result.code, notices(result, "warning")[0].message]).toEqual([
    0,
    expect.stringContaining("Qwen Code is not installed"),
  ]);
});

test("a fallback that cannot work is passed over, and does not cut short the wait of the last that can", async () => {
  const project = withFakes(["cursor", "qwen", "claude", "copilot"], {
    "cursor-agent": 'echo "You hit your spend cap" >&2; exit 1',
    claude: printing(limit(), failed("You have hit your limit", 429)),
  });
  const { child, seen, done } = project.start(["run"]);
  await until(() => /Claude Code takes over[\s\S]*retrying in \d{3} seconds/.test(seen.output), "the wait");
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
});

test("on a plan without Opus, Claude Code uses its own default, unless the user named the model", async () => {
  const lacking = printing(failed("Claude Opus is not available with the Claude Pro plan.", 400));
  const project = withFakes("claude", { claude: `case "$*" in auth*) ;; *opus*) ${lacking} ;; *) ${DONE} ;; esac` });
  expect((await project.cli(["run"], { env: { HARNESS_MODEL: "opus" } })).output).toContain(
    "cannot use the model opus",
  );
  const result = await project.cli(["run", "--json"]);
  expect([result.code, started(result)]).toEqual([0, ["claude opus", "claude"]]);
});

test("on extra usage, an overload is retried at once and not at the plan's reset", async () => {
  const overloaded = printing(limit({ overageStatus: "allowed" }), failed("Overloaded", 529));
  const claude = `[ "$1" = auth ] && exit; if [ -f "$OUTSIDE/tried" ]; then ${DONE}; else touch "$OUTSIDE/tried"; ${overloaded}; fi`;
  const { code, output } = await withFakes("claude", { claude }).cli(["run"], {
    env: { HARNESS_RATE_LIMIT_WAIT_S: "10" },
  });
  expect([code, output]).toEqual([0, expect.stringContaining("retrying in 2 seconds")]);
});

test("Codex does not read OPENAI_API_KEY, so that is no login", async () => {
  const project = withFakes("codex", { codex: 'echo "Not logged in" >&2; exit 1' });
  const doctor = async (env) => (await project.cli(["doctor", "--no-browser"], { env })).output;
  expect(await doctor({ OPENAI_API_KEY: "dummy" })).toMatch(/Codex is not logged in[\s\S]*CODEX_API_KEY/);
  expect(await doctor({ CODEX_API_KEY: "dummy" })).toContain("Codex has credentials");
});
