import { chmodSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { startModel } from "./model.ts";
import { ROOT, tempDir, writeFiles } from "./project.ts";

export const REAL_AGENTS = ["claude", "codex"];
/** `npm run test:more-agents` installs the other two in `MORE_AGENTS`. */
export const ACP_AGENTS = process.env.MORE_AGENTS ? ["copilot", "qwen"] : ["opencode", "gemini"];
const MORE = join(process.env.MORE_AGENTS ?? "", "node_modules/.bin");
const INSTALLED = join(ROOT, "test/agent-clis/node_modules/.bin");

const codexConfig = (url) => `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, shell_snapshot = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
env_http_headers = { "x-role" = "HARNESS_ROLE" }
request_max_retries = 0
stream_max_retries = 0
`;

/** With only this provider, OpenCode cannot fall back on a hosted one. */
const OPENCODE_CONFIG = JSON.stringify({
  enabled_providers: ["anthropic"],
  model: "anthropic/scripted",
  provider: {
    anthropic: {
      options: { baseURL: "{env:MODEL_URL}/v1", apiKey: "dummy" },
      models: { scripted: { cost: { input: 1, output: 1 }, limit: { context: 200_000, output: 8000 } }, other: {} },
    },
  },
});
const QUIET = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } };

/** Each is told in its own way where its model is. */
function acpPrograms(url) {
  const start = (cli, line) =>
    `#!/bin/sh\nexport MODEL_URL="${url}/${cli}/$HARNESS_ROLE/$(printf %s "$(pwd)" | od -An -v -tx1 | tr -d ' \\n')"\n${line}\n`;
  const settings = (folder, more) =>
    `mkdir -p "$HOME/${folder}"; echo '${JSON.stringify({ ...QUIET, ...more })}' > "$HOME/${folder}/settings.json"`;
  // These would ask the model more than the script expects.
  const qwen = { memory: { enableManagedAutoMemory: false }, ui: { enableFollowupSuggestions: false } };
  const gemini = { security: { auth: { selectedType: "gemini-api-key" } }, model: { name: "gemini-2.5-pro" } };
  return {
    "bin/opencode": start("opencode", `exec "${INSTALLED}/opencode" "$@" --pure`),
    "bin/gemini": start(
      "gemini",
      `${settings(".gemini", gemini)}; GOOGLE_GEMINI_BASE_URL=$MODEL_URL exec "${INSTALLED}/gemini" "$@"`,
    ),
    "bin/copilot": start("copilot", `COPILOT_PROVIDER_BASE_URL=$MODEL_URL exec "${MORE}/copilot" "$@"`),
    "bin/qwen": start(
      "qwen",
      `${settings(".qwen", qwen)}; ANTHROPIC_MODEL=claude-sonnet-4-5 ANTHROPIC_BASE_URL=$MODEL_URL exec "${MORE}/qwen" --auth-type anthropic "$@"`,
    ),
  };
}

const ACP_ENV = {
  OPENCODE_CONFIG_CONTENT: OPENCODE_CONFIG,
  ...Object.fromEntries(
    ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]),
  ),
  // OpenCode installs packages for plug-ins in the background.
  npm_config_offline: "true",
  GEMINI_API_KEY: "dummy",
  COPILOT_OFFLINE: "true",
  COPILOT_PROVIDER_TYPE: "anthropic",
  COPILOT_PROVIDER_API_KEY: "dummy",
  COPILOT_MODEL: "claude-sonnet-4.5",
};

/**
 * A real agent's CLI, with a dummy key, talking to a scripted model (see `startModel` for the steps).
 *
 *     const agent = await realAgent("codex", { generator: [{ write: "a.txt", content: "a" }, { say: "Done." }] });
 *     const project = createProject({ recipe: agent.recipe, env: agent.env });
 */
export async function realAgent(name, script) {
  const { url, requests } = await startModel(script);
  const dir = tempDir();
  writeFiles(dir, {
    "bin/claude": `#!/bin/sh\nANTHROPIC_CUSTOM_HEADERS="x-role: $HARNESS_ROLE" exec "${INSTALLED}/claude" "$@"\n`,
    "bin/codex": `#!/bin/sh\nexec "${INSTALLED}/codex" "$@"\n`,
    "codex/config.toml": codexConfig(url),
    ...acpPrograms(url),
    "tmp/.keep": "",
  });
  for (const cli of readdirSync(join(dir, "bin"))) chmodSync(join(dir, "bin", cli), 0o755);
  return {
    requests,
    recipe: { agent: name, generator: undefined },
    env: {
      ...ACP_ENV,
      HARNESS_SANDBOX: "true",
      PATH: join(dir, "bin") + delimiter + process.env.PATH,
      // Codex will not put its helper programs under the temporary folder.
      TMPDIR: join(dir, "tmp"),
      CODEX_HOME: join(dir, "codex"),
      SCRIPTED_MODEL_KEY: "dummy",
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  };
}
