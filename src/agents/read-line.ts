import { readClaudeEvent } from "./claude/stream.ts";
import { readCodexEvent } from "./codex/stream.ts";
import { readCursorToolEvent } from "./cursor/stream.ts";
import type { Transcript } from "./transcript.ts";

/**
 * Takes in one line of an agent's output, and says whether it was an event.
 * The three formats do not collide, so a custom command may print any of them.
 */
export function readLine(line: string, transcript: Transcript): boolean {
  if (!line.startsWith("{") || !line.includes('"type"')) return false;
  try {
    const event = JSON.parse(line);
    if (event.type === "tool_call") readCursorToolEvent(event, transcript);
    else if (/^(thread\.|turn\.|item\.|error$)/.test(event.type)) readCodexEvent(event, transcript);
    else readClaudeEvent(event, transcript);
    transcript.isStream = true;
    return true;
  } catch {
    // A cut line, or a shape that no agent is known to print.
    return false;
  }
}
