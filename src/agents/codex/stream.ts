import { problemOf } from "../problem.ts";
import { sumOf, type Transcript } from "../transcript.ts";

interface Item {
  id: string;
  type: string;
  text?: string;
  command?: string;
  changes?: { path: string }[];
  tool?: string;
  arguments?: unknown;
}

/** What `codex exec --json` prints. */
export interface CodexEvent {
  type: string;
  thread_id?: string;
  item?: Item;
  message?: string;
  error?: { message?: string };
  usage?: { input_tokens?: number; output_tokens?: number };
}

export function readCodexEvent(event: CodexEvent, transcript: Transcript): void {
  const { type, item, usage } = event;
  if (type === "thread.started") {
    transcript.began(event.thread_id);
  } else if (item) {
    readItem(item, type === "item.completed", transcript);
  } else if (type === "turn.completed") {
    transcript.total = { inputTokens: sumOf(usage?.input_tokens), outputTokens: sumOf(usage?.output_tokens) };
    transcript.ended();
  } else if (type === "turn.failed") {
    transcript.ended(problemOf(event.error?.message ?? "the turn failed"));
  } else if (event.message?.startsWith("Reconnecting")) {
    const problem = problemOf(event.message);
    transcript.retried(problem.kind === "other" ? { ...problem, kind: "outage" } : problem);
  } else if (type === "error") {
    // It stands only if nothing comes after it.
    transcript.problem = problemOf(event.message ?? event.error?.message ?? "an error");
  }
}

function readItem(item: Item, completed: boolean, transcript: Transcript): void {
  if (item.type === "agent_message") transcript.said(item.text ?? "");
  if (item.type === "command_execution") transcript.calledTool(item.id, "Shell", withoutShell(item.command ?? ""));
  if (item.type === "file_change")
    transcript.calledTool(item.id, "Edit", item.changes?.map(({ path }) => path).join(" "));
  if (item.type === "mcp_tool_call") transcript.calledTool(item.id, item.tool ?? "tool", item.arguments);
  if (item.type === "web_search") transcript.calledTool(item.id, "WebSearch", item);
  if (completed) transcript.openTools.delete(item.id);
}

function withoutShell(command: string): string {
  return command.replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, "$2");
}
