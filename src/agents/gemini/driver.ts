import { acpPreset } from "../acp/driver.ts";
import { flag, type Turn, writePrivate } from "../driver.ts";

const READING_TOOLS = ["read_file", "list_directory", "glob", "grep_search"];

const rule = (decision: string, priority: number, match: string): string =>
  `[[rule]]\n${match}\ndecision = "${decision}"\npriority = ${priority}\n`;

/** A tool that is denied outright is not shown to the model. */
function readerPolicy({ role, mcp = {} }: Turn): string {
  return [
    rule("deny", 998, 'toolName = "*"'),
    // A rule that names the server does not match its calls, so the command line names it.
    ...(Object.keys(mcp).length > 0 ? [rule("allow", 999, 'toolName = "mcp_*"')] : []),
    ...(role === "drafter" ? [rule("allow", 999, `toolName = ${JSON.stringify(READING_TOOLS)}`)] : []),
  ].join("\n");
}

export const gemini = acpPreset(
  {
    name: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    install: "npm install -g @google/gemini-cli",
    login: "start gemini, and sign in",
    quirks: { hasModelFlag: true },
    async command(turn, session) {
      const readerArgs = async (): Promise<string[]> => [
        ...["--policy", await writePrivate(session, `${turn.label}.toml`, readerPolicy(turn))],
        ...Object.keys(turn.mcp ?? {}).flatMap((server) => ["--allowed-mcp-server-names", server]),
      ];
      return {
        args: [
          ...["--acp", "--approval-mode", "default", ...flag("--model", turn.model)],
          ...(turn.role === "generator" ? [] : await readerArgs()),
        ],
        // In a folder that it does not trust, it connects to no MCP server.
        env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
      };
    },
  },
  [".gemini"],
);
