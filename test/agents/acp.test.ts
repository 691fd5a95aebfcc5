import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Updates } from "../../src/agents/acp/updates.ts";
import { Transcript } from "../../src/agents/transcript.ts";
import { featureProject, ofType, tracked } from "../rig/feature.ts";
import { ROOT } from "../rig/project.ts";
import { ACP_AGENTS, realAgent } from "../rig/real-agents.ts";

const write = (text) => ({ sh: `mkdir -p src; echo '// ${text}' > src/tide.js` });

function acpProject(turns, recipe) {
  const generator = { provider: "acp", command: process.execPath, args: [join(ROOT, "test/rig/acp-agent.mjs")] };
  const project = featureProject({ recipe: { generator, ...recipe }, env: { ACP_TURNS: JSON.stringify(turns) } });
  const prompts = () => project.read("../prompts.jsonl").trim().split("\n").map(JSON.parse);
  return Object.assign(project, { prompts });
}

test("any program that speaks the protocol is refused, told why, and resumed for its repair", async () => {
  const outside = { sh: "touch notes.md", call: { kind: "edit", rawInput: {}, locations: [{ path: "notes.md" }] } };
  // The last words of this request could begin a seed phrase, and it must not be held back for the rest.
  const project = acpProject(
    [[write("low"), outside, { sh: "touch src/pushed; git push origin abandon ability able" }], [], [write("high")]],
    { boundaries: { files: ["src/**"] } },
  );
  const result = await project.cli(["run", "--json"]);
  expect([result.code, ofType(result, "attempt.finished").length], result.output).toEqual([0, 2]);
  const [first, followUp, repair] = project.prompts();
  expect(followUp.text).toMatch(/notes.md is outside the file boundary.*\n.*git push is not allowed/);
  expect([repair.sessionId, repair.text]).toEqual([first.sessionId, expect.stringContaining("the tide is not high")]);
  expect(tracked(project).filter((path) => /notes|pushed/.test(path))).toEqual([]);
});

test.each([
  [{ error: [-32603, "Internal error", { details: "Quota exceeded" }] }, /is out of credit/],
  [{ error: [-32000, "Please sign in"] }, /is not logged in/],
  [{ stopReason: "max_tokens" }, /max_tokens/],
  [{ exit: 0 }, /exited before its turn was over/],
  [{ exit: 7 }, /exited with code 7/],
])("a turn that ends in %j is a fault, and spends no attempt", async (step, cause) => {
  const result = await acpProject([[write("high"), step]]).cli(["run", "--json"]);
  expect([result.code, ofType(result, "attempt.finished"), result.events.at(-1).fault.cause]).toEqual([
    3,
    [],
    expect.stringMatching(cause),
  ]);
});

test("doctor finds a login by opening a session, and sends no prompt", async () => {
  const project = acpProject([]);
  expect((await project.cli(["doctor", "--no-browser"])).output).toContain("has credentials");
  const { code, output } = await project.cli(["doctor", "--no-browser"], { env: { ACP_LOGGED_OUT: "1" } });
  expect([code, output, project.exists("../prompts.jsonl")]).toEqual([
    1,
    expect.stringContaining("is not logged in"),
    false,
  ]);
});

test("where actions are listed, the agent may still check its work", async () => {
  const project = acpProject(
    [[write("high"), { sh: 'hedera-harness check > /dev/null && touch "$OUTSIDE/checked"' }]],
    {
      boundaries: { actions: { allowed: ["file:*"] } },
    },
  );
  const result = await project.cli(["run", "--json"]);
  expect([result.code, project.exists("../checked")], result.output).toEqual([0, true]);
});

test.each(ACP_AGENTS)("%s: a rejected key is a fault", async (name) => {
  const error = { type: "authentication_error", code: 401, message: "Invalid API key" };
  const agent = await realAgent(name, { generator: [{ status: 401, error, always: true }] });
  const result = await featureProject(agent).cli(["run", "--json"]);
  expect([result.code, result.events.at(-1).fault?.cause]).toEqual([3, expect.stringContaining("is not logged in")]);
});

test("no update of any shape throws, or leaves anything but text and numbers behind", async () => {
  const kinds = fc.constantFrom("agent_message_chunk", "tool_call", "tool_call_update", "usage_update", "plan");
  const keys = fc.constantFrom(
    "content",
    "toolCallId",
    "kind",
    "title",
    "rawInput",
    "locations",
    "status",
    "cost",
    "_meta",
  );
  const update = fc.tuple(kinds, fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 })));
  await fc.assert(
    fc.property(fc.array(update), (all) => {
      const heard = [];
      const transcript = new Transcript({ conversation() {}, activity: (text) => heard.push(text) });
      const updates = Object.assign(new Updates(transcript, {}, ["harness"]), { isLive: true });
      for (const [sessionUpdate, rest] of all) updates.read({ update: { ...rest, sessionUpdate } });
      updates.endPrompt({ stopReason: "end_turn" });
      expect(heard.filter((text) => typeof text !== "string")).toEqual([]);
      expect(Object.values({ ...transcript.usage, ...transcript.total }).filter(Number.isNaN)).toEqual([]);
    }),
    { seed: 18, numRuns: 300 },
  );
});

test("a command is judged in whatever shape it comes, and one that cannot be read is refused", async () => {
  const asking = (rawInput) => ({ sh: 'touch "$OUTSIDE/ran"', call: { rawInput } });
  const shapes = [{ cmd: "git push" }, { command: ["sh", "-c", "git push"] }, { script: "git push" }];
  const project = acpProject([[write("high"), ...shapes.map(asking)]]);
  expect([(await project.cli(["run"])).code, project.exists("../ran")]).toEqual([0, false]);
  expect(project.prompts()[1].text).toMatch(/git push is not allowed.*\n.*could not read/);
});

test("OpenCode is not left to wait out a limit of four hours in silence", async () => {
  const error = { type: "rate_limit_error", message: "Rate limit reached" };
  const limited = { status: 429, error, headers: { "retry-after": "15000" }, always: true };
  const agent = await realAgent("opencode", { generator: [write("low"), limited] });
  const result = await featureProject(agent).cli(["run", "--json"], { env: { HARNESS_RATE_LIMIT_WAIT_S: "1" } });
  expect([result.code, ofType(result, "attempt.finished"), result.events.at(-1).fault?.cause]).toEqual([
    3,
    [],
    expect.stringContaining("hit a rate limit"),
  ]);
});
