import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { governed, run as runPlan } from "../governance/rig.ts";
import { withPrograms } from "../rig/fake-cursor.ts";
import { BAD, featureProject, GOOD, ofType, subjects } from "../rig/feature.ts";
import { LESS_RECORDS } from "../rig/project.ts";
import { realAgent } from "../rig/real-agents.ts";

const env = { HARNESS_RATE_LIMIT_WAIT_S: "0" };
const printing = (...events) => events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n");
const result = (text, more) => ({ type: "result", subtype: "success", is_error: false, result: text, ...more });

/** Each turn must stop a run with a fault that quotes it, and spend no attempt. */
async function expectFaults(project, quotes) {
  for (const quote of quotes) {
    const run = await project.cli(["run", "--json"]);
    const { cause, details } = run.events.at(-1).fault ?? {};
    expect([run.code, ofType(run, "attempt.finished"), `${cause} ${details}`]).toEqual([
      3,
      [],
      expect.stringContaining(quote),
    ]);
  }
}

test("a program that fails, in any words and with any exit code, spends no attempt and keeps its work", async () => {
  const failures = [
    ["Rate limit reached", { sh: "echo 'API Error: Rate limit reached'" }],
    ["Der Dienst macht Pause", { sh: "echo 'Der Dienst macht Pause'" }],
    ["gateway is asleep", { sh: printing(result("The gateway is asleep")) }],
    ["socket melted", { sh: printing({ type: "turn.started" }, { type: "error", message: "socket melted" }) }],
    ["out of cheese", { ...GOOD, sh: "echo out of cheese >&2; exit 9" }],
    ["gave up", { write: { "more.txt": "" }, sh: printing(result("gave up", { is_error: true })) }],
    ["killed by a signal", { sh: "kill -9 $PPID" }],
  ];
  const project = featureProject({ env, turns: [...failures.map(([, turn]) => turn), { sh: "echo Already done." }] });
  await expectFaults(
    project,
    failures.map(([quote]) => quote),
  );
  expect((await project.cli(["run"])).code).toBe(0);
  expect(subjects(project)).toEqual(["harness: run attempt 1 passed"]);
  expect(project.git("diff", "--name-only", "main", "--", LESS_RECORDS)).toBe("more.txt\nsrc/tide.js");
});

test("a repair that changes nothing may give a reason, and one that only reports an error is a fault", async () => {
  const reason = "I left it: the build says rate limit exceeded without my work too.";
  const turns = [BAD, { sh: `echo ${reason}` }, { sh: "echo 'Error: the line went dead'" }];
  const run = await featureProject({ env, turns }).cli(["run", "--json"]);
  expect([run.code, ofType(run, "attempt.finished").length]).toEqual([3, 2]);
  expect(ofType(run, "agent.finished")[1].lastWords).toBe(reason);
  expect(run.events.at(-1).fault.cause).toContain("the line went dead");
});

test("a question reaches the terminal and every report as text, and is not paid for a third time", async () => {
  const question = "Metres or feet, <b>@ada</b>?";
  const say = `${"The brief leaves one thing open. ".repeat(100)}\u001b[2J${question}`;
  const agent = await realAgent("claude", { generator: [{ say, always: true }] });
  const project = featureProject({ ...agent, recipe: { ...agent.recipe, maxAttempts: 9 } });
  const { code, output } = await project.cli(["run", "--junit", "../junit.xml"]);
  expect([code, agent.requests("generator").length]).toEqual([3, 2]);
  expect(output.split("Attempt 1 FAILED")[0]).toContain(question);
  expect(output).not.toContain("\u001b");

  const report = (name) => readFileSync(join(project.runDir(), "reports", name), "utf8");
  expect(report("summary.md")).toMatch(/```text\n {2}…[^`]{1900,2000}<b>@ada<\/b>\?\n {2}```/);
  for (const page of [report("report.html"), project.read("../junit.xml")]) {
    expect(page).toContain("Metres or feet, &lt;b&gt;@ada&lt;/b&gt;?");
    expect(page).not.toContain("<b>@ada");
  }
});

test.each([
  [
    "is refused as too long",
    result("Extra usage is required for long context requests", { is_error: true, api_error_status: 429 }),
  ],
  ["fails after some work", result("The summary came out sideways", { is_error: true }), "touch half.txt"],
  ["looks rate-limited", result("Slow down", { is_error: true, api_error_status: 429 })],
  ["succeeds with no model", result("Compacting went wrong", { usage: { output_tokens: 0 } })],
])("a resumed conversation that %s is replaced", async (_, ending, work) => {
  const init = { type: "system", subtype: "init", session_id: "chat" };
  const call = { type: "assistant", message: { content: [{ type: "tool_use", id: "1", name: "Bash" }] } };
  const claude = `
    [ "$HARNESS_ROLE" = generator ] || exit 0
    ${printing(init)}
    case "$*" in *--resume*) ${work ? `${work}; ${printing(call)};` : ""} ${printing(ending)}; exit 0;; esac
    if [ -d src ]; then echo high > src/tide.js; else mkdir src; echo low > src/tide.js; fi
    ${printing(result("Done."))}`;
  const recipe = { agent: "claude", generator: undefined };
  const run = await featureProject({ recipe, env: { ...env, ...withPrograms({ claude }) } }).cli(["run", "--json"]);
  expect([run.code, ofType(run, "attempt.finished").length]).toEqual([0, 2]);
  expect(run.stdout).toContain(`starts a new one. ${ending.result}`);
});

test("an agent that leaves a question for a gate, and says so, pauses the run", async () => {
  const turns = [{ sh: 'echo "Metres?" > "$HARNESS_QUESTION_FILE"; echo "Waiting for an answer."' }];
  const { code, gate } = await runPlan(governed({}, { turns }));
  expect([code, gate.title]).toEqual([4, "Metres?"]);
});
