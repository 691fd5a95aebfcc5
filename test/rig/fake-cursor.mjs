// Stands in for Cursor's CLI, which needs an account: its documented flags, project files and stream, on a script.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const args = process.argv.slice(2);
const { OUTSIDE, HARNESS_ROLE, FAKE_CURSOR_LOGGED_OUT, FAKE_CURSOR_SCRIPT } = process.env;
const emit = (event) => console.log(JSON.stringify(event));
const config = (name) =>
  existsSync(`.cursor/${name}`) ? JSON.parse(readFileSync(`.cursor/${name}`, "utf8").trim()) : {};

if (args[0] === "status") {
  emit({ isAuthenticated: !FAKE_CURSOR_LOGGED_OUT });
  process.exit(0);
}
if (!args.includes("--trust")) {
  console.error("Workspace Trust Required");
  process.exit(1);
}

const log = join(OUTSIDE, "calls.jsonl");
const earlier = existsSync(log) ? readFileSync(log, "utf8").split(`"role":"${HARNESS_ROLE}"`).length - 1 : 0;
const call = { role: HARNESS_ROLE, args, prompt: readFileSync(0, "utf8"), pid: process.pid, mcp: config("mcp.json") };
appendFileSync(log, `${JSON.stringify(call)}\n`);
const session_id = args.includes("--resume") ? args[args.indexOf("--resume") + 1] : `chat-${process.pid}`;
emit({ type: "system", subtype: "init", session_id });

function isRefused(tool_name, tool_input) {
  const input = JSON.stringify({ hook_event_name: "preToolUse", tool_name, tool_input, cwd: process.cwd() });
  const hooks = config("hooks.json").hooks?.preToolUse ?? [];
  const denied = config("cli.json").permissions?.deny.some((rule) => rule.startsWith(`${tool_name}(*`));
  return denied || hooks.some(({ command }) => spawnSync(command, { shell: true, input }).status === 2);
}

async function act({ sh, write, content, mcp, tool, input }) {
  if (sh) return isRefused("Shell", { command: sh }) || void spawnSync(sh, { shell: true });
  if (write) return isRefused("Write", { file_path: write }) || writeFileSync(write, content);
  const response = await fetch(config("mcp.json").mcpServers[mcp].url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: tool, arguments: input } }),
  });
  return !(await response.json()).result;
}

const turn = JSON.parse(FAKE_CURSOR_SCRIPT)[HARNESS_ROLE]?.[earlier] ?? [];
for (const [call_id, step] of turn.entries()) {
  if (step.hang) await new Promise(() => setInterval(() => {}, 1000));
  const [kind, toolArgs] = (step.sh && ["shellToolCall", { command: step.sh }]) ||
    (step.write && ["editToolCall", { path: step.write }]) || [
      "mcpToolCall",
      { toolName: step.tool, args: step.input },
    ];
  const event = { type: "tool_call", call_id: String(call_id), session_id };
  emit({ ...event, subtype: "started", tool_call: { [kind]: { args: toolArgs } } });
  const result = (await act(step)) ? { rejected: {} } : { success: {} };
  emit({ ...event, subtype: "completed", tool_call: { [kind]: { args: toolArgs, result } } });
}
emit({ type: "assistant", message: { role: "assistant", content: [{ type: "text", text: "Done." }] }, session_id });
const usage = { inputTokens: 700, outputTokens: 70 };
emit({ type: "result", subtype: "success", is_error: false, result: "Done.", session_id, usage });
