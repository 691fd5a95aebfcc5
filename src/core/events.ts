import type { Fault } from "./errors.ts";
import type { Gate, GateDecision } from "./gate.ts";
import type { Finding, OpenFinding, Stage } from "./outcome.ts";

/** The version of the event shapes, in the journal and in `--json` output. */
export const EVENT_VERSION = 1;

export type Mode = "run" | "validate" | "validate-semantic" | "draft" | "open";
export type RunResult = "passed" | "failed" | "aborted" | "paused" | "interrupted";
export type Role = "generator" | "evaluator" | "drafter";
/** `recheck` judges the tree as it is, with no agent, and costs no attempt from the budget. */
export type AttemptKind = "first" | "repair" | "continue" | "revision" | "recheck";

/** What one agent invocation used. An absent figure is unknown, not zero. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

export type SandboxMode = "default" | "strict" | "none";

export interface Link {
  label: string;
  url: string;
}

/**
 * Paths are absolute unless said otherwise. Events between `attempt.started` and `attempt.finished` belong to that
 * attempt, except the baseline's, which may run beside the first.
 */
export type EventBody =
  /** Once per invocation. `cycle` counts the earlier invocations on this branch. */
  | {
      type: "run.started";
      mode: Mode;
      runId: string;
      name: string;
      recipePath: string;
      workspace: string;
      /** The project's folder in the agent's workspace. Absent where `git` is, and from release 1's events. */
      agentWorkspace?: string;
      /** What the agent and the checks run in. Present where `agentWorkspace` is, except in the events of earlier releases. */
      sandbox?: SandboxMode;
      runDir: string;
      agent: string;
      /** The chain that the checks use, if they use one. */
      network?: "evm" | "testnet" | "local";
      steps: { id: string; title: string }[];
      maxAttempts: number;
      maxCostUsd?: number;
      /** What the earlier invocations of this run spent. */
      spentBeforeUsd?: number;
      /** The command that continues this run, from any branch. */
      resume?: string;
      cycle: number;
      /** Absent in `validate` and `validate-semantic`, and when a run stopped before it had a branch. */
      git?: { root: string; branch: string; baseBranch: string; baseSha: string };
    }
  | { type: "baseline.started" }
  | { type: "baseline.finished"; passed: boolean; durationMs: number }
  /** `index` counts from 0. */
  | { type: "step.started"; step: string; index: number; title: string }
  | { type: "step.finished"; step: string; index: number; result: "passed" | "failed" | "already-delivered" }
  /** An attempt that a fault or an interruption cut short starts again under the same number. */
  | { type: "attempt.started"; step: string; attempt: number; kind: AttemptKind; model?: string; escalated?: boolean }
  | { type: "stage.started"; stage: Stage }
  | { type: "stage.finished"; stage: Stage; result: "pass" | "findings" | "fault"; durationMs: number }
  | { type: "check.started"; check: string; stage: Stage }
  /** A skipped check may have no `check.started`. */
  | {
      type: "check.finished";
      check: string;
      stage: Stage;
      result: "pass" | "findings" | "fault" | "skipped";
      reason?: string;
      findings: Finding[];
      durationMs: number;
    }
  /** `agent` is absent from release 1's events. */
  | { type: "agent.started"; role: Role; agent?: string; model?: string; log: string }
  /** One line on what the agent is doing. `tool` marks the start of a tool call. */
  | { type: "agent.activity"; role: Role; text: string; tool?: string }
  /** The agent's own id for the conversation, as soon as it is known. */
  | { type: "agent.conversation"; role: Role; conversation: string }
  /** `usage` covers this invocation alone; `total` is the conversation's running figure, where the agent gives one. */
  | {
      type: "agent.finished";
      role: Role;
      model?: string;
      conversation?: string;
      usage: Usage;
      total?: Usage;
      /** Its closing message, or the end of a custom command's output. At most 2,000 characters. */
      lastWords?: string;
      durationMs: number;
    }
  | {
      type: "command.finished";
      phase: "baseline" | "assert" | "deploy";
      name: string;
      command: string;
      exitCode: number | null;
      timedOut: boolean;
      durationMs: number;
      /** The last lines of its output. */
      output: string;
      log: string;
    }
  | { type: "server.ready"; command: string; url: string; durationMs: number }
  | {
      type: "route.checked";
      name: string;
      path: string;
      passed: boolean;
      status: number | null;
      consoleErrors: string[];
      screenshot?: string;
      durationMs: number;
    }
  | {
      type: "assertion.graded";
      assertion: string;
      statement: string;
      passed: boolean;
      by: "judged" | "replayed";
      summary: string;
      /** What the harness itself observed, a line each. */
      evidence: string[];
      screenshots: string[];
      /** Why a passed assertion has no proof. */
      unproved?: string;
      /** Why its proof might pass without the feature. */
      weak?: string;
    }
  | { type: "chain.activity"; message: string; links: Link[] }
  /**
   * `undone`: a change was saved aside and reverted. `review`: a person should look at it.
   * `skipped`: something configured did not run. `quote` holds an agent's own words, which the message introduces.
   */
  | {
      type: "notice";
      kind: "note" | "warning" | "undone" | "review" | "skipped";
      message: string;
      quote?: string;
      savedAt?: string;
    }
  /** `fixed` and `added` are finding ids. `commit` has the judged tree, and `parent` is what it changed. */
  | {
      type: "attempt.finished";
      step: string;
      attempt: number;
      passed: boolean;
      open: OpenFinding[];
      fixed: string[];
      added: string[];
      commit?: string;
      parent?: string;
      durationMs: number;
    }
  | { type: "gate.opened"; gate: Gate }
  | { type: "gate.decided"; gate: string; decision: GateDecision }
  /** `commit` is the one that the verdict belongs to. `next` holds commands to type. */
  | {
      type: "run.finished";
      result: RunResult;
      reason?: string;
      fault?: Fault;
      gate?: Gate;
      commit?: string;
      open: OpenFinding[];
      next: string[];
      /** The agent's closing messages since a person last saw any, oldest first. */
      lastWords?: string[];
      durationMs: number;
    };

export type HarnessEvent = EventBody & { v: number; at: string };
export type EventOf<Type extends EventBody["type"]> = Extract<HarnessEvent, { type: Type }>;
/** Stamps, redacts, journals and publishes an event. With `once`, it drops one that this invocation has told already. */
export type Emit = (event: EventBody, options?: { once: boolean }) => void;

export const EXIT_CODES = { passed: 0, failed: 1, refused: 2, aborted: 3, paused: 4, interrupted: 130 } as const;
