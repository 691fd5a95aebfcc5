// A program that speaks the Agent Client Protocol with none of the presets' quirks. Prompt n plays turn n of $ACP_TURNS.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, RequestError } from "@agentclientprotocol/sdk";

const log = `${process.env.OUTSIDE}/prompts.jsonl`;
const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));

async function play({ params: { sessionId, prompt }, client }) {
  appendFileSync(log, `${JSON.stringify({ sessionId, text: prompt[0].text })}\n`);
  const turn = JSON.parse(process.env.ACP_TURNS)[readFileSync(log, "utf8").split("\n").length - 2] ?? [];
  for (const [id, { sh, call, error, exit, stopReason }] of turn.entries()) {
    if (error) throw new RequestError(...error);
    if (exit !== undefined) process.exit(exit);
    if (stopReason) return { stopReason };
    const toolCall = { toolCallId: `${id}`, title: "A call", kind: "execute", rawInput: { command: sh }, ...call };
    const { outcome } = await client.request("session/request_permission", { sessionId, toolCall, options });
    if (outcome.optionId === "allow_once") spawnSync(sh, { shell: true });
  }
  return { stopReason: "end_turn" };
}

console.log("A line that is no message");
agent({ name: "scripted" })
  .onRequest("initialize", () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
  }))
  .onRequest("session/new", () => {
    if (process.env.ACP_LOGGED_OUT) throw RequestError.authRequired();
    return { sessionId: `session-${crypto.randomUUID()}` };
  })
  .onRequest("session/load", () => ({}))
  .onRequest("session/prompt", play)
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
// Like several real ones, it does not exit when its input closes.
setInterval(() => {}, 1000);
