import { resolve } from "node:path";
import type { z } from "zod";
import type { AgentName } from "../agents/registry.ts";
import type { Environment } from "../core/session.ts";
import type { Tool } from "../core/tool.ts";
import type { NetworkName } from "../recipe/networks.ts";
import type { HarnessResult } from "./harness-result.ts";
import type { AgentExtras, RunOptions, Target, ValidateOptions } from "./options.ts";

/** Where the work happens. */
export interface Host {
  /** The project's folder. */
  workspace: string;
  env: Environment;
}

/** This machine. By default, the current folder and this process's environment. */
export function localHost({ workspace = ".", env = process.env }: Partial<Host> = {}): Host {
  return { workspace: resolve(workspace), env };
}

type ToolInputs = Record<string, z.ZodType>;

export interface HarnessConfig<Inputs extends ToolInputs = ToolInputs> extends Omit<AgentExtras, "tools"> {
  host?: Host;
  /** The recipe's path, relative to the workspace. By default, `.harness/spec.yaml`. */
  recipe?: string;
  /** Overrides `HARNESS_AGENT` and the recipe. */
  agent?: AgentName | readonly AgentName[];
  /** The main model. It overrides `HARNESS_MODEL`. */
  model?: string;
  /** Overrides `HARNESS_NETWORK` and the recipe's `chainValidation.network`. */
  network?: NetworkName;
  /** Functions that the agent may call while it writes the code. */
  tools?: { [Name in keyof Inputs]: Tool<Inputs[Name]> };
}

/** Both methods reject with a `Refusal` when they cannot start, and otherwise resolve, however the work ends. */
export interface Harness {
  run(options?: RunOptions): Promise<HarnessResult>;
  validate(options?: ValidateOptions): Promise<HarnessResult>;
}

export function createHarness<Inputs extends ToolInputs>(config: HarnessConfig<Inputs> = {}): Harness {
  const { host = localHost(), recipe, agent, model, network, ...extras } = config;
  const target: Target = {
    workspace: host.workspace,
    spec: recipe && resolve(host.workspace, recipe),
    env: model ? { ...host.env, HARNESS_MODEL: model } : host.env,
    network,
    agent,
  };
  return {
    run: async (options = {}) => (await import("./run.ts")).run(target, extras, options),
    validate: async (options = {}) => (await import("./validate.ts")).validate(target, options),
  };
}
