import type { Session } from "../../core/session.ts";
import type { Turn } from "../driver.ts";
import type { Call } from "./updates.ts";

const HOOK_TIMEOUT_MS = 60_000;

/** Why a call that the agent has asked about must not go ahead, if it must not. */
export async function objectionTo(
  session: Session,
  { role, hook, signal }: Turn,
  call: Call,
): Promise<string | undefined> {
  const { tool, command, workdir, paths } = call;
  if (role !== "generator") {
    const mayRead = role === "drafter" && ["read", "search"].includes(call.kind);
    return call.isOurs || mayRead ? undefined : `hedera-harness refused ${tool}: it is not among your tools.`;
  }
  if (!hook) return undefined;
  if (call.kind === "execute" && command === undefined)
    return "hedera-harness refused a command that it could not read.";
  const cwd = session.workspace;
  // A call that names no file is judged as a tool of that kind.
  const inputs = command === undefined ? paths.map((path) => ({ path })) : [{ command, workdir }];
  const calls = inputs.map((input) => ({ tool_name: tool, tool_input: input, cwd }));
  const unnamed = /^(Edit|Delete)$/.test(tool) ? call.kind : tool;
  for (const each of calls.length > 0 ? calls : [{ tool_name: unnamed, tool_input: {}, cwd }]) {
    const request = { command: hook, cwd, input: JSON.stringify(each), timeoutMs: HOOK_TIMEOUT_MS, signal };
    const { ok, stderr } = await session.supervisor.start(request).result;
    if (!ok) return stderr.trim() || `hedera-harness could not check ${tool}, and refused it.`;
  }
  return undefined;
}
