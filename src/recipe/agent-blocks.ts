import { defaultAgent } from "./defaults.ts";
import type { Spec } from "./schema/spec.ts";
import type { AgentName, CommandBlock, Recipe } from "./types.ts";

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
  const agentInUse = spec.agent ?? (spec.validator?.enabled ? defaultAgent(spec.schemaVersion) : preset?.agent);
  return preset?.agent === agentInUse ? preset?.agent : undefined;
}

function blockOf({ command, args, env, timeoutMs }: Partial<CommandBlock> = {}): CommandBlock | undefined {
  return command && args && env ? { command, args, env, timeoutMs } : undefined;
}

export function agentsOf(spec: Spec): Pick<Recipe, "agent" | "generator" | "evaluator"> {
  const preset = presetSpelledOut(spec);
  return {
    agent: preset ?? spec.agent ?? defaultAgent(spec.schemaVersion),
    generator: preset ? undefined : blockOf(spec.generator),
    evaluator: spec.validator?.enabled ? { command: blockOf(spec.validator) } : undefined,
  };
}
