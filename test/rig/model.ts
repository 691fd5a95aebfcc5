import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const USAGE = { input_tokens: 1000, output_tokens: 100 };

/** What each CLI calls its tools. `write` gives the tool and the names of its two arguments. */
const DIALECTS = {
  claude: { sh: "Bash", write: ["Write", "file_path", "content"], mcp: "mcp__SERVER__TOOL" },
  opencode: { sh: "bash", write: ["write", "filePath", "content"], mcp: "SERVER_TOOL", describes: true },
  gemini: { sh: "run_shell_command", write: ["write_file", "file_path", "content"], mcp: "mcp_SERVER_TOOL" },
  copilot: { sh: "bash", write: ["create", "path", "file_text"], mcp: "SERVER-TOOL", describes: true },
  qwen: { sh: "run_shell_command", write: ["write_file", "file_path", "content"], mcp: "mcp__SERVER__TOOL" },
};

function callOf(step, { cli = "claude", cwd }) {
  const { sh, write, mcp, describes } = DIALECTS[cli];
  const path = step.write && (cwd ? resolve(cwd, step.write) : step.write);
  return (
    (step.sh && { name: sh, input: { command: step.sh, ...(describes && { description: "A command" }) } }) ||
    (step.write && { name: write[0], input: { [write[1]]: path, [write[2]]: step.content } }) ||
    (step.mcp && { name: mcp.replace("SERVER", step.mcp).replace("TOOL", step.tool), input: step.input ?? {} }) ||
    (step.tool && { name: step.tool, input: step.input })
  );
}

/** Google's API, as Gemini CLI calls it. */
function geminiEvents(step, call) {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text: step.say }];
  const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 100, totalTokenCount: 1100 };
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
}

/** Anthropic's Messages API. */
function claudeEvents(step, call, id, model) {
  const [block, delta] = call
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: step.say },
      ];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: USAGE };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: USAGE },
    { type: "message_stop" },
  ];
}

/** OpenAI's Responses API, as Codex calls it. Its models reach every tool through a script. */
function codexEvents(step, id) {
  const added = step.content?.replace(/\n$/, "").replace(/^/gm, "+");
  const [tool, input] =
    (step.sh && ["exec_command", { cmd: step.sh, login: false, yield_time_ms: 30_000 }]) ||
    (step.write && ["apply_patch", `*** Begin Patch\n*** Add File: ${step.write}\n${added}\n*** End Patch\n`]) ||
    (step.mcp && [`mcp__${step.mcp}__${step.tool}`, step.input ?? {}]) ||
    (step.tool && [step.tool, step.input]) ||
    [];
  const script = `// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`;
  const item = tool
    ? { type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input: script }
    : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: step.say }] };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id: `resp_${id}`, usage: { ...USAGE, total_tokens: 1100 } } },
  ];
}

/**
 * A loopback model that plays a list of steps for each role, one step a request. The `x-role` header names the role,
 * or else the address begins with `/CLI/ROLE/FOLDER`, the last in hexadecimal.
 *
 * - `{ sh }` runs a shell command, and `{ write, content }` writes a file.
 * - `{ mcp, tool, input }` calls a tool of that MCP server, and `{ tool, input }` one of the CLI's own.
 * - `{ say }` ends the agent's turn, as does the end of the list.
 * - `{ status, error, headers }` answers with an API error. With `always: true` a step is never used up.
 * - A function is given the request and returns a step.
 */
export async function startModel(script) {
  const queues = new Map(Object.entries(script).map(([role, steps]) => [role, [...steps]]));
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const api = /[/:](messages|responses|streamGenerateContent)(\?|$)/.exec(incoming.url)?.[1];
    const raw = await text(incoming);
    if (!api || incoming.method !== "POST") return response.writeHead(404).end();
    const body = JSON.parse(raw);
    const [, cli, role = incoming.headers["x-role"], folder = ""] =
      /^\/(\w+)\/(\w+)\/([0-9a-f]+)\//.exec(incoming.url) ?? [];
    // OpenCode also asks for a title, with no tools.
    const isAside = cli && role !== "probe" && !body.tools?.length;
    const request = { role: isAside ? "aside" : role, model: body.model, body, text: raw };
    const id = requests.push(request);
    const queue = queues.get(request.role) ?? [];
    const next = (queue[0]?.always ? queue[0] : queue.shift()) ?? { say: "Done." };
    const step = typeof next === "function" ? await next(request) : next;
    if (step.status) {
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      return response.end(JSON.stringify({ type: "error", error: step.error }));
    }
    const call = callOf(step, { cli, cwd: Buffer.from(folder, "hex").toString() });
    const events = {
      messages: () => claudeEvents(step, call, id, body.model),
      responses: () => codexEvents(step, id),
      streamGenerateContent: () => geminiEvents(step, call),
    }[api]();
    const named = ({ type }) => (type ? `event: ${type}\n` : "");
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `${named(event)}data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Each has `role`, `model`, `body`, and `text`: the whole request, with the results of earlier tool calls. */
    requests: (role) => requests.filter((request) => role === undefined || request.role === role),
  };
}
