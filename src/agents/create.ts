import type { Role } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import { converse } from "./converse.ts";
import { claudeDriver } from "./drivers/claude.ts";
import { codexDriver } from "./drivers/codex.ts";
import { cursorDriver } from "./drivers/cursor.ts";
import { customDriver } from "./drivers/custom.ts";
import { agentHealth, probeAgent } from "./health.ts";
import { modelsOf } from "./settings.ts";
import type { Agent } from "./types.ts";

const PRESETS = { claude: claudeDriver, codex: codexDriver, cursor: cursorDriver };
/** MCP clients commonly give up after a minute. */
const SHORT_TOOL_CALL_MS = 45_000;

/** The recipe's own command for this role, or else its preset. */
export function createAgent(session: Session, role: Role): Agent {
  const { recipe, env } = session;
  const preset = PRESETS[recipe.agent](session);
  const block = role === "evaluator" ? recipe.evaluator?.command : recipe.generator;
  const driver = block ? customDriver(session, block, role, preset) : preset;
  const models = modelsOf(env, role, driver.models);
  return {
    name: driver.name,
    models,
    can: driver.can,
    toolCallMs: driver.toolCallMs ?? SHORT_TOOL_CALL_MS,
    run: (request) => converse(session, driver, { ...request, model: request.model ?? models.main }),
    health: () => agentHealth(session, driver, role),
    probe: (signal) => probeAgent(session, driver, { role, model: models.main, signal }),
  };
}
