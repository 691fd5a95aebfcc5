import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeCursor } from "../rig/fake-cursor.ts";
import { createProject, isAlive, LESS_RECORDS, ROOT, until } from "../rig/project.ts";

const WORK = { "tides.txt": "High tide" };
const shellAgent = (script, more) => ({ generator: { command: "sh", args: ["-c", script], ...more } });
const outside = (project, name) => readFileSync(join(project.outside, name), "utf8").trim();
const printing = (...events) => events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n");

test("placeholders are filled once, and the model follows the environment", async () => {
  const brief = "Keep $& and $$ and {{x}} and {workspace} and `id` as they are.";
  const project = createProject({
    files: { ".harness/prd.md": brief },
    turns: [{ write: { "a.txt": "a" } }, { write: { "b.txt": "b" } }],
  });
  const script = join(ROOT, "test/rig/agent.mjs");
  const args = [script, project.outside, "--dir={workspace}", "--model", "mine", "{prompt}"];
  const recipe = project.read(".harness/spec.yaml").replace(/^generator:\n( .*\n)+/m, "");
  const generator = { command: process.execPath, args, env: { OWN: "yes" } };
  project.commit({
    ".harness/spec.yaml": `${recipe}requiredFiles: [a.txt, b.txt]\ngenerator: ${JSON.stringify(generator)}`,
  });

  expect((await project.cli(["run"], { env: { HARNESS_FIX_MODEL: "cheap" } })).code).toBe(0);
  const [first, repair] = project.calls();
  expect(first.args).toEqual([`--dir=${first.env.PWD}`, "--model", "mine", expect.stringContaining(brief)]);
  expect(first.env).toMatchObject({ OWN: "yes", HARNESS_ROLE: "generator" });
  expect(repair.args[2]).toBe("cheap");
});

test("a 500 KB brief arrives intact, on stdin and in a file", async () => {
  const brief = "Tides: $& {{x}} é 🌊 and more words.\n".repeat(13_000);
  const project = createProject({ files: { ".harness/prd.md": brief }, turns: [{ write: WORK }] });
  expect((await project.cli(["run"])).code).toBe(0);
  const [{ prompt, args, env }] = project.calls();
  expect(prompt.includes(brief.trim())).toBe(true);
  expect(readFileSync(env.HARNESS_PROMPT_FILE, "utf8") === prompt).toBe(true);
  expect(args.at(-1)).toContain(env.HARNESS_PROMPT_FILE);
});

test("an agent that prints its result and never exits is ended with its descendants, and its work is judged", async () => {
  const result = { type: "result", subtype: "success", result: "Done.", total_cost_usd: 0.25 };
  const script = `trap '' TERM; touch tides.txt; sleep 300 & echo $$ $! > $OUTSIDE/pids; ${printing(result)}; wait`;
  const project = createProject({ recipe: shellAgent(script) });
  const { code, events } = await project.cli(["run", "--json"]);
  expect(code).toBe(0);
  expect(events.find(({ type }) => type === "agent.finished").usage).toEqual({ costUsd: 0.25 });
  expect(outside(project, "pids").split(" ").map(isAlive)).toEqual([false, false]);
});

test("an agent that exits and leaves a child holding its output is not waited for", async () => {
  const project = createProject({ recipe: shellAgent("touch tides.txt; sleep 300 & echo $! > $OUTSIDE/pid") });
  expect((await project.cli(["run"])).code).toBe(0);
  expect(isAlive(outside(project, "pid"))).toBe(false);
});

test("silence is borne while the agent's own build runs, and not when nothing does", async () => {
  const env = { HARNESS_AGENT_IDLE_TIMEOUT_MS: "500" };
  const building = createProject({ env, recipe: shellAgent("sleep 1.5; touch tides.txt") });
  const stuck = createProject({ env, recipe: shellAgent("exec sleep 300") });
  const [built, ended] = await Promise.all([building, stuck].map((one) => one.cli(["run", "--max-attempts", "1"])));
  expect(built.code).toBe(0);
  expect(ended.code).toBe(3);
  expect(ended.output).toContain("HARNESS_AGENT_IDLE_TIMEOUT_MS");
});

test("HARNESS_AGENT_TIMEOUT_S outranks the recipe, and a bad value is named and ignored", async () => {
  const project = createProject({ recipe: shellAgent("exec sleep 300", { timeoutMs: 3_000_000 }) });
  const env = { HARNESS_AGENT_TIMEOUT_S: "0.3", HARNESS_AGENT_IDLE_TIMEOUT_MS: "soon" };
  const { code, output } = await project.cli(["run", "--max-attempts", "1"], { env });
  expect(code).toBe(1);
  expect(output).toContain("timed out after 0.3 s");
  expect(output).toContain("HARNESS_AGENT_IDLE_TIMEOUT_MS=soon");
});

test.runIf(process.platform === "linux")(
  "1 GB of output takes under 200 MB, and a split secret is redacted",
  async () => {
    const token = "ghp_0123456789abcdefghij";
    const script = [
      "yes $(printf '%0999d' 0) | head -c 1000000000",
      "printf '\\nThe token is ghp_0123456'; sleep 0.1; echo 789abcdefghij",
      "grep VmHWM /proc/$PPID/status > $OUTSIDE/peak; touch tides.txt",
    ].join("\n");
    const project = createProject({ env: { GITHUB_TOKEN: token }, recipe: shellAgent(script) });
    const { code, output } = await project.cli(["run"]);
    expect(code).toBe(0);
    expect(Number(/\d+/.exec(outside(project, "peak")))).toBeLessThan(200_000);
    const log = join(project.runDir(), "logs/generator-attempt-1.log");
    expect(statSync(log).size).toBeLessThan(9_000_000);
    expect(readFileSync(log, "utf8").replace(/^0*\n/gm, "")).toMatch(
      /^\[.*truncated.*\]\nThe token is \[REDACTED\]\n$/,
    );
    expect(output).not.toContain(token);
  },
);

test("after kill -9 the next command ends the agent and restores the user's Cursor files", async () => {
  const own = '{ "version": 1,\n  // mine\n  "hooks": { "preToolUse": [{ "command": "true" }], } }\n';
  const work = [{ sh: "cp .cursor/hooks.json $OUTSIDE" }];
  const agent = fakeCursor({ generator: [[...work, { hang: true }], [{ write: "tides.txt", content: "High tide" }]] });
  const project = createProject({ ...agent, files: { ".cursor/hooks.json": own } });
  const { child, seen, done } = project.start(["run", "--json"]);
  await until(
    () => seen.stdout.includes("Shell cp") && project.exists("../hooks.json") && outside(project, "hooks.json"),
  );
  expect(JSON.parse(outside(project, "hooks.json")).hooks.preToolUse).toHaveLength(2);
  child.kill("SIGKILL");
  await done;
  const [{ pid }] = project.calls();
  expect(isAlive(pid)).toBe(true);

  expect((await project.cli(["doctor"])).output).toContain("was interrupted");
  expect(isAlive(pid)).toBe(false);
  expect(project.read(".cursor/hooks.json")).toBe(own);
  expect((await project.cli(["run"])).code).toBe(0);
  expect(project.calls()[1].args).toContain(`chat-${pid}`);
  expect(project.git("diff", "--name-only", "main", "--", LESS_RECORDS)).toBe("tides.txt");
});
