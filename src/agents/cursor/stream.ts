import type { Transcript } from "../transcript.ts";

/** The one event of Cursor's `stream-json` that Claude Code's lacks. */
export interface CursorToolEvent {
  subtype?: string;
  call_id?: string;
  /** One key, such as `shellToolCall`. */
  tool_call?: Record<string, { name?: string; args?: { toolName?: string; args?: unknown } }>;
}

export function readCursorToolEvent(event: CursorToolEvent, transcript: Transcript): void {
  const id = event.call_id ?? "";
  if (event.subtype === "completed") {
    transcript.openTools.delete(id);
    return;
  }
  const [key = "tool", call] = Object.entries(event.tool_call ?? {})[0] ?? [];
  const builtIn = key.charAt(0).toUpperCase() + key.slice(1).replace(/ToolCall$/, "");
  transcript.calledTool(id, call?.args?.toolName ?? call?.name ?? builtIn, call?.args?.args ?? call?.args);
}
