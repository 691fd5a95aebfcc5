import type { AgentName } from "../agents/registry.ts";
import type { HarnessEvent } from "../core/events.ts";
import type { Gate, GateDecision } from "../core/gate.ts";
import type { Environment } from "../core/session.ts";
import type { Tools } from "../core/tool.ts";
import type { NetworkName } from "../recipe/networks.ts";
import type { SkillInput, SkillRiskLevel } from "../skills/skill.ts";

export interface Observed {
  /** Stops the work. A run can be continued afterwards. */
  signal?: AbortSignal;
  onEvent?(event: HarnessEvent): void;
}

export interface RunOptions extends Observed {
  /** Attempts per increment in this call, counting the first. */
  maxAttempts?: number;
  /** A cap on what the run has spent, over all its continues. */
  maxCostUsd?: number;
  /** Start a new branch even when on this recipe's run branch. */
  newBranch?: boolean;
  /** Check out this run branch and continue it. */
  continueBranch?: string;
  /** Answers a gate in place. With no answer the run pauses. */
  ask?(gate: Gate): Promise<GateDecision | undefined>;
}

export interface ValidateOptions extends Observed {
  /** Run EVALUATE, in place of ASSERT and SMOKE. */
  semantic?: boolean;
  /** Also deploy and check on chain with a test signer. */
  chain?: boolean;
  /** The branch or commit to compare with. By default it is found from the CI job, the run or the main branch. */
  base?: string;
}

/** Which project, which recipe and which agent. */
export interface Target {
  workspace: string;
  /** Absolute. By default, the workspace's `.harness/spec.yaml`. */
  spec?: string;
  env: Environment;
  agent?: AgentName | readonly AgentName[];
  network?: NetworkName;
}

/** What a program can give the agent beyond the recipe. */
export interface AgentExtras {
  /** Standing instructions for the agent that writes the code. */
  system?: string;
  /** Functions that it may call. */
  tools?: Tools;
  /** Skills beside the recipe's. */
  skills?: readonly SkillInput[];
  skillMaxRisk?: SkillRiskLevel;
  skillOidcToken?: string;
}
