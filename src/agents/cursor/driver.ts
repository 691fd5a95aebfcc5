import type { Session } from "../../core/session.ts";
import { findProgram } from "../../process/program.ts";
import { booleanAt, type Driver, flag, hookCommand, PRESET_TIMEOUT_MS, type Preset, type Turn } from "../driver.ts";
import type { Overlay } from "../overlay.ts";

const serversOf = ({ mcp = {} }: Turn): object =>
  Object.fromEntries(Object.entries(mcp).map(([name, url]) => [name, { url }]));

/** Cursor has no flag for MCP servers, so they join the project's own for the length of a turn. */
export function mcpOverlay(turn: Turn): Overlay {
  if (Object.keys(turn.mcp ?? {}).length === 0) return {};
  return {
    ".cursor/mcp.json": (own) => ({ ...own, mcpServers: { ...(own.mcpServers as object), ...serversOf(turn) } }),
  };
}

function generatorOverlay(turn: Turn): Overlay {
  const { hook } = turn;
  if (!hook) return mcpOverlay(turn);
  return {
    ...mcpOverlay(turn),
    ".cursor/hooks.json": (own) => {
      const hooks = own.hooks as { preToolUse?: unknown } | undefined;
      const preToolUse = [{ command: hookCommand(hook) }, hooks?.preToolUse ?? []].flat();
      return { version: 1, ...own, hooks: { ...hooks, preToolUse } };
    },
  };
}

/** The project's own files are left out, since they may be the generator's work. Deny rules outrank `--force`. */
function readerOverlay(turn: Turn): Overlay {
  return {
    ".cursor/mcp.json": () => ({ mcpServers: serversOf(turn) }),
    ".cursor/hooks.json": () => ({ version: 1, hooks: {} }),
    ".cursor/cli.json": () => ({ permissions: { allow: [], deny: ["Shell(*)", "Write(**)"] } }),
  };
}

function cursorDriver({ workspace, env }: Session): Driver {
  return {
    name: "cursor",
    title: "Cursor",
    // Another vendor's CLI is also called `agent`.
    program: findProgram("cursor-agent", workspace, env) ? "cursor-agent" : "agent",
    models: { main: "composer-2.5" },
    can: { resume: true, hook: true, parallel: false },
    takesSystem: false,
    timeoutMs: PRESET_TIMEOUT_MS,
    install: "curl https://cursor.com/install -fsS | bash",
    login: "agent login",
    launch: async (turn) => ({
      args: [
        ...["-p", "--trust", "--workspace", workspace, "--force", "--approve-mcps"],
        ...["--output-format", "stream-json"],
        ...flag("--model", turn.model),
        ...flag("--resume", turn.conversation),
      ],
      input: turn.prompt,
      overlay: turn.role === "generator" ? generatorOverlay(turn) : readerOverlay(turn),
    }),
    async isLoggedIn(ask) {
      if (env.CURSOR_API_KEY || env.CURSOR_AUTH_TOKEN) return true;
      return booleanAt("isAuthenticated", (await ask("status", "--format", "json")).stdout);
    },
  };
}

export const cursor: Preset = {
  programs: ["agent", "cursor-agent"],
  home: [".cursor", ".config/cursor", ".local/share/cursor-agent"],
  driver: cursorDriver,
};
