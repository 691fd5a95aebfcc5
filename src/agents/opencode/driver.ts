import { acpPreset } from "../acp/driver.ts";
import type { Turn } from "../driver.ts";

/** These are merged into the user's and the project's rules, where a named tool outranks `*`. */
function permissions({ role, mcp = {} }: Turn): Record<string, string> {
  if (role === "generator") return { bash: "ask", edit: "ask", webfetch: "ask", question: "deny" };
  const reading = role === "drafter" ? "allow" : "deny";
  return {
    "*": "deny",
    ...{ bash: "deny", edit: "deny", task: "deny", read: reading, glob: reading, grep: reading },
    ...Object.fromEntries(Object.keys(mcp).map((server) => [`${server}_*`, "allow"])),
  };
}

export const opencode = acpPreset(
  {
    name: "opencode",
    title: "OpenCode",
    program: "opencode",
    install: "npm install -g opencode-ai",
    login: "opencode auth login",
    quirks: {
      runsAlone: true,
      tokensOf: "the last request",
      retryLine: /message="stream error".* small=false .*?error\.error=(.*)/,
    },
    command: (turn) => ({
      args: ["acp", "--print-logs", "--log-level", "ERROR"],
      env: { OPENCODE_PERMISSION: JSON.stringify(permissions(turn)) },
    }),
  },
  [".config/opencode", ".local/share/opencode", ".local/state/opencode"],
);
