import { relative } from "node:path";
import { AGENT_NAMES } from "../agents/registry.ts";
import { formatDiagnostic, Refusal } from "../core/errors.ts";
import type { Emit, Mode } from "../core/events.ts";
import type { Environment } from "../core/session.ts";
import { checkGovernance } from "../governance/open.ts";
import { agentList } from "../recipe/agent-blocks.ts";
import { chosenNetwork } from "../recipe/chain-block.ts";
import { loadRecipe } from "../recipe/load.ts";
import { withRoutesOf } from "../recipe/routes.ts";
import type { AgentList, Recipe } from "../recipe/types.ts";
import { recipeInHand, recipeToCheck } from "./choose-feature.ts";
import type { RunOptions, Target } from "./options.ts";

/** The recipe as the flags and the environment amend it. A run has no `mode` here, and has chosen its feature. */
export async function loadTarget(
  target: Target & { mode?: Mode },
  emit: Emit,
  missingFiles?: "ignore",
): Promise<Recipe> {
  const { workspace, env, agent, mode } = target;
  const isDrafting = mode === "draft";
  const path = mode ? await (isDrafting ? recipeInHand : recipeToCheck)(target) : target.spec;
  const { recipe, warnings } = await loadRecipe({
    path,
    workspace,
    missingFiles,
    isDrafting,
    network: target.network ?? chosenNetwork(env),
  });
  for (const warning of warnings) {
    const message = formatDiagnostic({ ...warning, severity: "error", file: relative(".", warning.file) });
    emit({ type: "notice", kind: "warning", message });
  }
  if (target.network && !recipe.chain)
    throw new Refusal("--network needs an enabled chainValidation block in the recipe.");
  recipe.files.push(...(await checkGovernance(recipe, workspace, env)));
  return withAgent(mode ? withRoutesOf(recipe, recipe.increments) : recipe, agent, env, mode);
}

export function chosenAgents(flag: Target["agent"], env: Environment): AgentList | undefined {
  const names = String(flag ?? env.HARNESS_AGENT ?? "")
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const known = names.map((name) => {
    const agent = AGENT_NAMES.find((each) => each === name);
    if (!agent) throw new Refusal(`There is no agent "${name}". Use one of ${AGENT_NAMES.join(", ")}.`);
    return agent;
  });
  return agentList(known);
}

/**
 * Naming an agent also sets aside the recipe's custom commands, which would otherwise run in its place. An evaluator
 * that the recipe names stays, unless it is the only agent that will run.
 */
export function withAgent(recipe: Recipe, flag: Target["agent"], env: Environment, mode?: Mode): Recipe {
  const agents = chosenAgents(flag, env);
  const evaluator = recipe.evaluator && { agents: mode === "validate-semantic" ? undefined : recipe.evaluator.agents };
  return agents ? { ...recipe, agents, generator: undefined, evaluator } : recipe;
}

export interface Budget {
  maxAttempts: number;
  maxCostUsd?: number;
}

export function budgetOf(options: RunOptions, env: Environment, recipe: Recipe, emit: Emit): Budget {
  const attempts = Number(env.HARNESS_MAX_ATTEMPTS);
  const usable = Number.isInteger(attempts) && attempts > 0;
  if (env.HARNESS_MAX_ATTEMPTS && !usable) {
    const message = `HARNESS_MAX_ATTEMPTS is "${env.HARNESS_MAX_ATTEMPTS}", not a positive whole number, and is ignored.`;
    emit({ type: "notice", kind: "warning", message });
  }
  const maxAttempts = options.maxAttempts ?? (usable ? attempts : recipe.maxAttempts);
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1)
    throw new Refusal("maxAttempts must be a positive whole number.");

  // A mistyped cap must not turn into no cap.
  const maxCostUsd = options.maxCostUsd ?? (env.HARNESS_MAX_COST_USD ? Number(env.HARNESS_MAX_COST_USD) : undefined);
  if (maxCostUsd !== undefined && !(maxCostUsd > 0)) {
    throw new Refusal("The cost limit (HARNESS_MAX_COST_USD) must be a positive number of dollars, such as 12.50.");
  }
  return { maxAttempts, maxCostUsd };
}
