import type { Role } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import { agentsFor } from "../recipe/agent-blocks.ts";
import { converse } from "./converse.ts";
import { customDriver } from "./custom/driver.ts";
import type { Driver } from "./driver.ts";
import { withFallback } from "./fallback.ts";
import { agentHealth, probeAgent } from "./health.ts";
import { PRESETS } from "./registry.ts";
import { isChosenModel, modelsOf } from "./settings.ts";
import type { Agent } from "./types.ts";

/** MCP clients commonly give up after a minute. */
const SHORT_TOOL_CALL_MS = 45_000;

/** The recipe's own command for this role, or else its presets in their order. */
export function createAgent(session: Session, role: Role): Agent {
  const { recipe } = session;
  const [name, ...others] = agentsFor(recipe, role);
  const block = role === "evaluator" ? recipe.evaluator?.command : recipe.generator;
  const preset = PRESETS[name].driver(session);
  if (block) return agentOf(session, customDriver(session, block, role, preset), role);

  const first = agentOf(session, preset, role);
  // A model that the user has named is the first agent's.
  const env = { ...session.env, HARNESS_MODEL: "", HARNESS_FIX_MODEL: "", HARNESS_EVAL_MODEL: "" };
  const rest = others.map((other) => agentOf({ ...session, env }, PRESETS[other].driver(session), role));
  return rest.length > 0 ? withFallback(session.emit, first, rest) : first;
}

function agentOf(session: Session, driver: Driver, role: Role): Agent {
  const models = modelsOf(session.env, role, driver.models);
  /** The preset's own choices that the account has turned out to lack. */
  const lacking = new Set<string | undefined>();
  const isPresets = (model?: string): boolean =>
    !!model && driver.name !== "custom" && !isChosenModel(session.env, model);

  const run: Agent["run"] = async (request) => {
    const wanted = request.model ?? models.main;
    const model = lacking.has(wanted) ? undefined : wanted;
    const result = await converse(session, driver, { ...request, model });
    if (result.kind !== "fault" || result.problem?.kind !== "model" || !isPresets(model)) return result;
    lacking.add(model);
    const message = `${driver.title} cannot use ${model} on this account, so it uses its own default model.`;
    session.emit({ type: "notice", kind: "warning", message });
    return run(request);
  };
  return {
    name: driver.name,
    title: driver.title,
    models,
    can: driver.can,
    toolCallMs: driver.toolCallMs ?? SHORT_TOOL_CALL_MS,
    run,
    health: (options) => agentHealth(session, driver, role, options),
    probe(signal, hasFallback) {
      const lasting = ["login", ...(hasFallback ? [] : ["credit"]), ...(isPresets(models.main) ? [] : ["model"])];
      return probeAgent(session, driver, { role, model: models.main, signal }, lasting);
    },
  };
}
