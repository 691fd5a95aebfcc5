import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, parse } from "node:path";
import { readText, writeArtifact } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { sha256 } from "../../core/text.ts";
import {
  type Driver,
  flag,
  hookCommand,
  LONG_TOOL_CALL_MS,
  PRESET_TIMEOUT_MS,
  type Preset,
  type Turn,
} from "../driver.ts";

const OFF_FOR_READERS = ["hooks", "plugins", "apps", "multi_agent", "memories", "browser_use", "computer_use"];
const OFF_FOR_EVALUATORS = ["shell_tool", "view_image", "image_generation"];

/** A JSON string is also a TOML one. */
const quoted = (text: string): string => JSON.stringify(text);
// Unlike `--disable`, this spelling does not fail on a version that lacks the feature.
const off = (feature: string): string => `features.${feature}=false`;

function config({ role, hook, system, mcp = {}, mcpIsOptional }: Turn): string {
  const settings = Object.entries(mcp).map(
    ([name, url]) =>
      `mcp_servers.${name}={url=${quoted(url)},required=${!mcpIsOptional},default_tools_approval_mode="approve",tool_timeout_sec=600}`,
  );
  if (system) settings.push(`developer_instructions=${quoted(system)}`);
  if (hook) {
    const handler = `{type="command",command=${quoted(hookCommand(hook))}}`;
    settings.push(`hooks.PreToolUse=[{hooks=[${handler}]}]`);
  }
  if (role !== "generator") settings.push('approval_policy="never"', ...OFF_FOR_READERS.map(off));
  if (role === "evaluator") settings.push('web_search="disabled"', ...OFF_FOR_EVALUATORS.map(off));
  return settings.map((setting) => `${setting}\n`).join("");
}

function codexDriver(session: Session): Driver {
  const { env, workspace } = session;
  const home = env.CODEX_HOME ?? join(env.HOME ?? homedir(), ".codex");

  function access({ role, hook, trustsProject }: Turn): string[] {
    // The sandbox would keep an install from the network and from its cache.
    const unconfined = ["--dangerously-bypass-approvals-and-sandbox"];
    if (role === "generator")
      return hook ? [...unconfined, "--enable", "hooks", "--dangerously-bypass-hook-trust"] : unconfined;
    // Away from the project, an evaluator meets none of the configuration, instructions or skills planted there.
    return ["--sandbox", "read-only", ...(trustsProject ? [] : ["--cd", parse(workspace).root])];
  }

  return {
    name: "codex",
    title: "Codex",
    program: "codex",
    models: {},
    can: { resume: true, hook: true, parallel: true },
    takesSystem: true,
    timeoutMs: PRESET_TIMEOUT_MS,
    toolCallMs: LONG_TOOL_CALL_MS,
    install: "npm install -g @openai/codex",
    login: "codex login, or set CODEX_API_KEY",
    async launch(turn) {
      // A profile is laid over the user's own settings, and is read from nowhere but their folder.
      const profile = `hedera-harness-${sha256(workspace + turn.label).slice(0, 12)}`;
      const file = await writeArtifact(join(home, `${profile}.config.toml`), config(turn), 0o600);
      return {
        args: [
          ...["exec", "--json", "--skip-git-repo-check", "--profile", profile, ...access(turn)],
          ...flag("resume", turn.conversation),
          ...flag("--model", turn.model),
          "-",
        ],
        input: turn.prompt,
        cleanUp: () => rm(file, { force: true }),
      };
    },
    // `login status` knows nothing of keys in the environment or of other providers.
    async isLoggedIn(ask) {
      if (env.CODEX_API_KEY) return true;
      for (const folder of [home, join(workspace, ".codex"), "/etc/codex"]) {
        const toml = await readText(join(folder, "config.toml")).catch(() => "");
        if (/^[^#\n]*\b(model_provider|openai_base_url)\s*=/m.test(toml ?? "")) return undefined;
      }
      const { ok, stdout, stderr } = await ask("login", "status");
      return ok || (/^Not logged in/im.test(`${stdout}\n${stderr}`) ? false : undefined);
    },
  };
}

export const codex: Preset = { programs: ["codex"], home: [".codex"], driver: codexDriver };
