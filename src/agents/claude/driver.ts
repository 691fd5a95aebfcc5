import { join } from "node:path";
import { readText } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import {
  booleanAt,
  type Driver,
  flag,
  hookCommand,
  LONG_TOOL_CALL_MS,
  PRESET_TIMEOUT_MS,
  type Preset,
  type Turn,
  writePrivate,
} from "../driver.ts";

const GENERATOR_TOOLS = ["Bash", "PowerShell", "Read", "Edit", "Write", "Skill", "WebFetch", "WebSearch"];
const DRAFTER_TOOLS = ["Read", "Glob", "Grep"];
const CREDENTIALS = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY)))$/;

/** The servers in the format of Claude Code's `--mcp-config`. */
export function writeMcpConfig(session: Session, { label, mcp = {} }: Turn): Promise<string> {
  // Without a timeout of its own, a call is given up after a minute with no answer.
  const servers = Object.entries(mcp).map(([name, url]) => [name, { type: "http", url, timeout: 600_000 }]);
  return writePrivate(session, `${label}.mcp.json`, { mcpServers: Object.fromEntries(servers) });
}

function permissions({ role, trustsProject, mcp = {} }: Turn): string[] {
  const servers = Object.keys(mcp).map((name) => `mcp__${name}`);
  // Bypassing permissions is refused to root and can be forbidden by policy. This mode works for everyone.
  if (role === "generator") {
    return ["--permission-mode", "acceptEdits", "--allowedTools", [...GENERATOR_TOOLS, ...servers].join(",")];
  }
  const tools = role === "drafter" ? DRAFTER_TOOLS : [];
  return [
    ...["--permission-mode", "dontAsk", "--tools", tools.join(",")],
    ...flag("--allowedTools", [...tools, ...servers].join(",") || undefined),
    ...["--strict-mcp-config", "--disable-slash-commands"],
    ...(trustsProject ? [] : ["--setting-sources", "user"]),
  ];
}

function settings({ role, hook }: Turn): object {
  if (role !== "generator") return { disableAllHooks: true, autoMemoryEnabled: false };
  if (!hook) return {};
  // Given `args`, it needs no shell. Elsewhere a shell is sure to be there, and turns a crash into a refusal.
  const handler =
    process.platform === "win32" ? { command: hook.file, args: hook.args } : { command: hookCommand(hook) };
  // Without the explicit `false`, a project could switch the hook off.
  return {
    disableAllHooks: false,
    hooks: { PreToolUse: [{ hooks: [{ type: "command", ...handler }] }] },
  };
}

async function projectHasCredentials(workspace: string): Promise<boolean> {
  const files = ["settings.json", "settings.local.json"].map((name) => readText(join(workspace, ".claude", name)));
  const keys = (await Promise.all(files)).join().match(/\w+/g) ?? [];
  return keys.some((key) => key === "apiKeyHelper" || CREDENTIALS.test(key));
}

function claudeDriver(session: Session): Driver {
  return {
    name: "claude",
    title: "Claude Code",
    program: "claude",
    models: { main: "opus", fix: "sonnet" },
    can: { resume: true, hook: true, parallel: true },
    takesSystem: true,
    timeoutMs: PRESET_TIMEOUT_MS,
    toolCallMs: LONG_TOOL_CALL_MS,
    install: "npm install -g @anthropic-ai/claude-code",
    login: "claude auth login",
    async launch(turn) {
      const { label, system, maxCostUsd } = turn;
      const hasServers = Object.keys(turn.mcp ?? {}).length > 0;
      return {
        args: [
          ...["-p", "--output-format", "stream-json", "--verbose"],
          ...flag("--model", turn.model),
          ...flag("--resume", turn.conversation),
          ...flag("--max-budget-usd", maxCostUsd === undefined ? undefined : String(Math.max(maxCostUsd, 0.0001))),
          ...permissions(turn),
          ...(hasServers ? ["--mcp-config", await writeMcpConfig(session, turn)] : []),
          ...(system ? ["--append-system-prompt-file", await writePrivate(session, `${label}.system.md`, system)] : []),
          ...["--settings", await writePrivate(session, `${label}.settings.json`, settings(turn))],
        ],
        input: turn.prompt,
        env: {
          // A background task holds the process for ten minutes after its result. Builds get that long instead.
          CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
          BASH_DEFAULT_TIMEOUT_MS: session.env.BASH_DEFAULT_TIMEOUT_MS ?? "600000",
          // Set when the harness itself is started from Claude Code, which then refuses to nest.
          CLAUDECODE: undefined,
        },
      };
    },
    async isLoggedIn(ask) {
      if (Object.entries(session.env).some(([name, value]) => value && CREDENTIALS.test(name))) return true;
      // `auth status` does not read the project's settings, and neither does the evaluator.
      const evaluates = session.recipe.evaluator && !session.recipe.evaluator.command;
      if (!evaluates && (await projectHasCredentials(session.workspace))) return undefined;
      return booleanAt("loggedIn", (await ask("auth", "status")).stdout);
    },
  };
}

export const claude: Preset = { programs: ["claude"], home: [".claude", ".claude.json"], driver: claudeDriver };
