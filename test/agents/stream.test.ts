import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hookCommand } from "../../src/agents/driver.ts";
import { problemOf } from "../../src/agents/problem.ts";
import { readLine } from "../../src/agents/read-line.ts";
import { modelsOf } from "../../src/agents/settings.ts";
import { Transcript } from "../../src/agents/transcript.ts";
import { usageOf } from "../../src/agents/usage.ts";

function transcriptOf(...events) {
  const transcript = new Transcript({ conversation() {}, activity() {} });
  for (const event of events) readLine(JSON.stringify(event), transcript);
  return transcript;
}

const says = (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } });

test("no line of any shape throws, or leaves anything but text and numbers behind", async () => {
  const type = fc.constantFrom("system", "assistant", "user", "result", "tool_call", "item.started", "turn.failed");
  const keys = ["subtype", "session_id", "message", "result", "errors", "usage", "total_cost_usd", "item", "error"];
  const rest = fc.dictionary(fc.constantFrom(...keys, "is_error", "permission_denials"), fc.jsonValue({ maxDepth: 2 }));
  const event = fc.tuple(type, rest).map(([type, rest]) => ({ ...rest, type }));
  await fc.assert(
    fc.property(fc.array(event), (events) => {
      const transcript = transcriptOf(...events);
      for (const text of [transcript.lastMessage, transcript.conversation, transcript.problem?.message]) {
        expect(typeof (text ?? "")).toBe("string");
      }
      expect(Object.values(usageOf(transcript).used).every((figure) => figure >= 0)).toBe(true);
    }),
    { seed: 11, numRuns: 100 },
  );
});

test("what the agent says or its tools print is never taken for an outage", () => {
  const text = "API Error: 429 rate limit exceeded. Invalid API key";
  const toolResult = { type: "user", message: { content: [{ tool_use_id: "1", is_error: true, content: text }] } };
  const transcript = transcriptOf(says(text), toolResult, { type: "result", subtype: "success", result: text });
  expect(transcript).toMatchObject({ concluded: true, problem: undefined, lastMessage: text });
});

test("a running total gives this invocation's share, and a total that starts again is taken as it is", () => {
  const costing = (total_cost_usd) => transcriptOf(says("Done."), { type: "result", total_cost_usd });
  expect(usageOf(costing(0.8), { costUsd: 0.7 })).toEqual({ used: { costUsd: 0.1 }, total: { costUsd: 0.8 } });
  expect(usageOf(costing(0.2), { costUsd: 0.7 }).used).toEqual({ costUsd: 0.2 });
  expect(usageOf(transcriptOf(says("Working")), { costUsd: 0.7 })).toEqual({ used: {}, total: { costUsd: 0.7 } });
});

test.each([
  ["Claude AI usage limit reached|1900000000", "limit", 1_900_000_000_000],
  ["You've hit your limit · resets 3pm (Europe/Berlin)", "limit", Infinity],
  ["You’ve hit your usage limit. Try again at 3:21 PM.", "limit", Infinity],
  ["Rate limit reached. It resets at 2030-01-01T00:00:00Z", "limit", Date.UTC(2030, 0)],
  ["Error: Authentication required. Please run 'agent login' first.", "login", undefined],
  ["Cannot use this model: composer-9", "model", undefined],
  ["Selected model is at capacity.", "outage", undefined],
  ["TypeError at app/rate-limit.ts:401:5", "other", undefined],
])("%s", (text, kind, resetsAt) => {
  expect(problemOf(text)).toMatchObject({ kind, resetsAt });
});

test("the model variables apply to their own roles", () => {
  const preset = { main: "opus", fix: "sonnet" };
  const env = { HARNESS_MODEL: "big", HARNESS_FIX_MODEL: "small" };
  expect(modelsOf({ HARNESS_MODEL: " " }, "generator", preset)).toEqual(preset);
  expect(modelsOf(env, "generator", preset)).toEqual({ main: "big", fix: "small" });
  expect(modelsOf({ ...env, HARNESS_NO_MODEL_SWITCH: "1" }, "generator", preset).fix).toBe("big");
  expect(modelsOf(env, "evaluator", preset).main).toBe("opus");
  expect(modelsOf({ HARNESS_EVAL_MODEL: "judge" }, "evaluator", preset).main).toBe("judge");
});

test.each([
  ["RetriableError: Connection stalled", "outage"],
  ["PING timed out", "outage"],
  ["API returned an empty or malformed response (HTTP 200)", "outage"],
  ["[resource_exhausted] Error", "limit"],
  ["The provided API key is invalid", "login"],
  ["You hit your spend cap", "credit"],
  ["To use Codex with your ChatGPT plan, upgrade to Plus", "credit"],
])("%s is known as: %s", (text, kind) => {
  expect(problemOf(text).kind).toBe(kind);
});

test("Claude Code's names for an account that cannot be used are known", () => {
  const errors = ["oauth_org_not_allowed", "cloud_credential_error", "verification_required", "account_on_hold"];
  const kinds = errors.map((error) => transcriptOf({ ...says("No."), error }).problem.kind);
  expect(kinds).toEqual(["login", "login", "login", "credit"]);
});

test("the hook's line for Windows starts with no quote, and keeps the exit code", () => {
  const hook = { file: "C:\\Program Files\\nodejs\\node.exe", args: ["C:\\My Tools\\cli.js", "hook"] };
  expect(hookCommand(hook, "win32")).toBe('node.exe "C:/My Tools/cli.js" "hook" ; exit $LASTEXITCODE');
});
