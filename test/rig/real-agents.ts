import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { startModel } from "./model.ts";
import { ROOT, tempDir, writeFiles } from "./project.ts";

export const REAL_AGENTS = ["claude", "codex"];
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

/**
 * The real Claude Code or Codex CLI, with a dummy key, talking to a scripted model (see `startModel` for the steps).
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
    "tmp/.keep": "",
  });
  for (const cli of REAL_AGENTS) chmodSync(join(dir, "bin", cli), 0o755);
  return {
    requests,
    recipe: { agent: name, generator: undefined },
    env: {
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
