import { acpPreset } from "../acp/driver.ts";
import { flag, type Turn } from "../driver.ts";

const ACTING_TOOLS = ["run_shell_command", "edit", "write_file", "notebook_edit", "agent", "skill"];
const READING_TOOLS = ["read_file", "list_directory", "glob", "grep_search"];

function excludedTools({ role }: Turn): string[] {
  // Nobody is there to answer a question.
  const always = ["ask_user_question"];
  return role === "generator" ? always : [...always, ...ACTING_TOOLS, ...(role === "drafter" ? [] : READING_TOOLS)];
}

export const qwen = acpPreset(
  {
    name: "qwen",
    title: "Qwen Code",
    program: "qwen",
    install: "npm install -g @qwen-code/qwen-code",
    login: "start qwen, and use /auth",
    quirks: { hasModelFlag: true, askingMode: "default" },
    command: (turn) => ({
      args: ["--acp", ...flag("--model", turn.model), "--exclude-tools", ...excludedTools(turn)],
      // Otherwise the model is asked before the MCP servers have been.
      env: { QWEN_CODE_LEGACY_MCP_BLOCKING: "1" },
    }),
  },
  [".qwen"],
);
