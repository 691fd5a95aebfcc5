import type { AgentName } from "../agents/registry.ts";
import type { Role } from "../core/events.ts";
import { defaultAgent } from "./defaults.ts";
import type { Spec } from "./schema/spec.ts";
import type { AgentList, CommandBlock, Recipe } from "./types.ts";

const PRESET_TIMEOUT_MS = 3_600_000;

/** Before `agent:` existed, recipes spelled these command lines out. The order of the options varied. */
const SPELLED_OUT = [
  {
    agent: "cursor",
    command: "agent",
    options: [
      "-p",
      "--trust",
      "--sandbox enabled",
      "--workspace {workspace}",
      "--force",
      "--output-format stream-json",
      "--model composer-2.5",
    ],
    optional: ["--approve-mcps", "--stream-partial-output"],
  },
  {
    agent: "claude",
    command: "claude",
    options: [
      "-p {prompt}",
      "--permission-mode acceptEdits",
      "--allowedTools Bash,Read,Edit,Write",
      "--output-format stream-json",
      "--verbose",
      "--model opus",
    ],
    optional: [],
  },
] satisfies { agent: AgentName; command: string; options: string[]; optional: string[] }[];

/** The preset that the recipe's `generator` only repeats, where naming it instead would change nothing else. */
export function presetSpelledOut(spec: Spec): AgentName | undefined {
  const { generator } = spec;
  if (generator?.timeoutMs !== PRESET_TIMEOUT_MS || Object.keys(generator.env).length > 0) return undefined;
  const given = generator.args.join(" ").split(/ (?=-)/);
  const preset = SPELLED_OUT.find(
    ({ command, options, optional }) =>
      command === generator.command &&
      options.every((option) => given.includes(option)) &&
      given.every((option) => [...options, ...optional].includes(option)),
  );
  const agentInUse = spec.agent?.[0] ?? (spec.validator?.enabled ? defaultAgent(spec.schemaVersion) : preset?.agent);
  return preset?.agent === agentInUse ? preset?.agent : undefined;
}

function blockOf(block: Partial<Spec["generator"]> = {}): CommandBlock | undefined {
  const { provider, command, args, env, timeoutMs } = block;
  const speaksAcp = typeof provider === "string" && provider.trim().toLowerCase() === "acp";
  return command && args && env ? { command, args, env, timeoutMs, ...(speaksAcp && { speaksAcp }) } : undefined;
}

export function agentList(names: readonly AgentName[] = []): AgentList | undefined {
  const [first, ...others] = new Set(names);
  return first && [first, ...others];
}

export function agentsOf(spec: Spec): Pick<Recipe, "agents" | "generator" | "evaluator"> {
  const preset = presetSpelledOut(spec);
  const { validator } = spec;
  return {
    agents: agentList(spec.agent) ?? [preset ?? defaultAgent(spec.schemaVersion)],
    generator: preset ? undefined : blockOf(spec.generator),
    evaluator: validator?.enabled ? { command: blockOf(validator), agents: agentList(validator.agent) } : undefined,
  };
}

export function agentsFor({ agents, evaluator }: Recipe, role: Role): AgentList {
  return (role === "evaluator" && evaluator?.agents) || agents;
}
