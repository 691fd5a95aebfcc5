import type { Action } from "./action.ts";
import type { Place } from "./place.ts";
import { shellActions } from "./shell-actions.ts";

/** What an agent sends before a tool call. Cursor's shell hook has only `command`. */
export interface ToolCall {
  tool_name?: string;
  tool_input?: Record<string, unknown>;
  command?: string;
  cwd?: string;
}

export const ASK_TOOL = "ask_person";

const SHELL = /^(Bash|Shell|PowerShell|exec_command|shell_command)$/i;
const WRITING = /^(Write|Edit|MultiEdit|NotebookEdit|StrReplace)$/;
const READING = /^(Read|Glob|Grep|LS|NotebookRead|LSP|view_image)$/;
/** These keep the agent's own books. What a subagent does comes through the hook like any other call. */
const BOOKKEEPING = /^(Todo\w+|Task\w*|Agent|Skill|ToolSearch|\w+PlanMode|BashOutput|KillShell|update_plan)$/;
/** The prompt tells the agent to use these, and they change none of its files. */
const CHECKING = /^(mcp__harness__|MCP:)(check|look)$/;

function textField(input: Record<string, unknown>, ...names: string[]): string {
  const value = names.map((name) => input[name]).find((field) => typeof field === "string");
  if (value === undefined) throw new Error(`the call has no ${names[0]}`);
  return value;
}

function patchActions(patch: string, place: Place): Action[] {
  const headers = [...patch.matchAll(/^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm)];
  return headers.map(([, verb, path = ""], at) =>
    verb === "Delete File" || headers[at + 1]?.[1] === "Move to" ? place.delete(path.trim()) : place.write(path.trim()),
  );
}

/** Everything that a tool call would do, as far as can be told beforehand. It throws on a call that it cannot read. */
export function toolActions(call: ToolCall, place: Place): Action[] {
  const tool = call.tool_name ?? "Shell";
  const input = call.tool_input ?? { command: call.command };
  const path = (): string => textField(input, "file_path", "notebook_path", "path");
  if (SHELL.test(tool) || (tool === "Monitor" && "command" in input)) {
    const line = textField(input, "command", "cmd");
    const within = typeof input.workdir === "string" ? place.in(input.workdir) : place;
    const isChecking = ({ kind, words }: Action): boolean =>
      kind === "shell" && /^hedera-harness (check|look)$/.test(words.slice(0, 2).join(" "));
    const actions = shellActions(line, within).filter((action) => !isChecking(action));
    const patches = actions.some(({ words }) => words[0] === "apply_patch");
    return patches ? [...actions, ...patchActions(line, within)] : actions;
  }
  if (tool === "apply_patch") return patchActions(textField(input, "command", "patch", "input"), place);
  if (WRITING.test(tool)) return [place.write(path())];
  if (tool === "Delete") return [place.delete(path())];
  if (READING.test(tool)) return [place.read(String(input.file_path ?? input.path ?? "."))];
  return BOOKKEEPING.test(tool) || CHECKING.test(tool) || tool.endsWith(ASK_TOOL)
    ? []
    : [{ kind: "tool", words: [tool] }];
}
