import { acpPreset } from "../acp/driver.ts";
import { flag, type Turn } from "../driver.ts";

function readerArgs({ role, mcp = {} }: Turn): string[] {
  const tools = [...Object.keys(mcp), ...(role === "drafter" ? ["view", "glob", "grep"] : [])];
  // An empty list would leave it every tool.
  return ["--disable-builtin-mcps", "--available-tools", ...(tools.length > 0 ? tools : ["none"])];
}

export const copilot = acpPreset(
  {
    name: "copilot",
    title: "Copilot CLI",
    program: "copilot",
    install: "npm install -g @github/copilot",
    login: "copilot login",
    quirks: { hasModelFlag: true, tokensOf: "the conversation", errorPrefix: "Error: " },
    command: (turn) => ({
      args: [
        ...["--acp", "--no-ask-user", "--no-auto-update", ...flag("--model", turn.model)],
        ...(turn.role === "generator" ? [] : readerArgs(turn)),
      ],
      env: { COPILOT_ALLOW_ALL: undefined },
    }),
  },
  [".copilot"],
);
