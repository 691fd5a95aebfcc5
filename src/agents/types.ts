import type { Fault } from "../core/errors.ts";
import type { Role, Usage } from "../core/events.ts";
import type { Health } from "../core/health.ts";
import type { RunningProcess } from "../process/types.ts";
import type { Problem } from "./problem.ts";

export interface AgentRequest {
  /** A generator may edit and run commands. An evaluator has only its MCP tools. A drafter may also read files. */
  role: Role;
  prompt: string;
  /** Standing instructions, added to the agent's own. */
  system?: string;
  model?: string;
  /** Names the saved prompt and the log, such as `generator-attempt-2`. */
  label: string;
  /** Carry on this conversation with `prompt` here; if the agent has lost it, start afresh with the outer prompt. */
  resume?: { conversation: string; prompt: string; total?: Usage };
  /** Streamable HTTP MCP servers, by name. */
  mcp?: Record<string, string>;
  /** The agent goes on if it cannot reach them. */
  mcpIsOptional?: boolean;
  /** The harness is working on a call of the agent's, so its silence is expected. */
  isBusy?(): boolean;
  onProcess?(agent: RunningProcess): void;
  /** A program to ask before each tool call, for an agent that has hooks. It reads the call as JSON on stdin. */
  hook?: { file: string; args: string[] };
  /** What is left of the run's budget, for an agent that can stop itself. */
  maxCostUsd?: number;
  /** Another agent can take over, so a limit is waited out only briefly. */
  hasFallback?: boolean;
  /** Whether the agent has changed a file. One that has not, and ends with an error's words, has failed. */
  hasChanged?(): Promise<boolean>;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

export type AgentResult =
  | {
      kind: "done";
      /** Its last message, or a custom command's output. `lastWords` is the end of that. */
      text: string;
      lastWords?: string;
      /** Its stream shows a tool call or output tokens, so its words are a model's and not the program's. */
      modelAnswered?: boolean;
      /** Tools that its own permissions refused. */
      denied?: string[];
      log?: string;
    }
  /** It started work and did not finish. */
  | { kind: "cut-short"; reason: "timeout" | "idle" | "exit" | "budget"; message: string; details: string; log: string }
  | { kind: "fault"; fault: Fault; problem?: Problem };

/** A coding agent. `run` saves the prompt and log, emits the `agent.*` events and waits out rate limits. */
export interface Agent {
  name: string;
  title: string;
  /** After `HARNESS_MODEL`, `HARNESS_FIX_MODEL` and `HARNESS_NO_MODEL_SWITCH`. Absent: the agent's own choice. */
  models: { main?: string; fix?: string };
  /** `parallel`: several requests may run at once. */
  can: { resume: boolean; hook: boolean; parallel: boolean };
  /** How long a call to one of our tools may take, safely under the time after which the agent gives up. */
  toolCallMs: number;
  run(request: AgentRequest): Promise<AgentResult>;
  /** Installed and logged in, as far as can be told with no request to a model. Only if `isThorough` may it take seconds. */
  health(options?: { isThorough?: boolean }): Promise<Health[]>;
  /** One tiny request, which shows up an expired login, an empty balance or an unknown model. */
  probe(signal: AbortSignal, hasFallback?: boolean): Promise<Fault | undefined>;
}
