import type { Candidate, Check } from "../core/check.ts";
import type { Fault } from "../core/errors.ts";
import type { AttemptKind, Emit, RunResult } from "../core/events.ts";
import type { Gate, GateAnswer, GateMoment } from "../core/gate.ts";
import type { Finding, OpenFinding, Outcome } from "../core/outcome.ts";
import type { Step } from "../core/step.ts";

export interface Attempt {
  /** Keeps rising across steps and continues. */
  number: number;
  kind: AttemptKind;
  step: Step;
  model?: string;
  /** Start a new conversation even if the agent could resume the last one. */
  fresh: boolean;
  /** A repair after which the budget is spent. */
  isLastRepair?: boolean;
  /** A recheck of work that has failed as it is. If it fails again it leaves no checkpoint, and the agent takes its number. */
  isTentative?: boolean;
  open: readonly OpenFinding[];
  /** What a person said at a gate. */
  guidance?: string;
}

export type TurnOutcome = Outcome & {
  /** What the turn amounts to if the step has no work at all to show. */
  ifEmpty?: Fault;
  /** The agent has left a question for a person, so its work is not ready to be judged. */
  hasAsked?: boolean;
};

/** Where this invocation takes up a step. */
export interface ResumePoint {
  /** The attempt to begin with. Absent when the step is delivered. */
  next?: AttemptKind;
  /** See `Attempt.isTentative`. */
  isTentative?: boolean;
  open: OpenFinding[];
}

/** What an agent's turn has left to judge. */
export interface WorkSummary {
  /** Equal fingerprints mean the same work. */
  fingerprint: string;
  /** The step has changed nothing so far. */
  empty: boolean;
}

export interface CheckResults {
  findings: OpenFinding[];
  /** The checks that ran to their end on the final tree. */
  completed: Set<string>;
}

/** The checks of one attempt, and the tree that they run on. */
export interface CheckRun {
  checks: Check[];
  /** How many checks may run at once. The default is one. */
  cores?(): number;
  candidate(): Candidate;
  /** Keeps or reverts what the check did to the tree, and says whether the tree is now a different one. */
  keepOrRevert(check: Check, keep: boolean): Promise<boolean>;
  /** Asked before a check that waits for the agent, and before the review. While the agent works, it gives a wait. */
  pause?(findings: readonly OpenFinding[]): Promise<void> | undefined;
  /** After a round of the checks: the findings with whose fault they are, or that the round must be repeated. */
  review?(results: CheckResults): Promise<OpenFinding[] | "again">;
  close(): Promise<void>;
}

export interface OpenChecks {
  run: CheckRun;
  /** The findings that were known before any check, with what else can be said of them. */
  known: Finding[];
  /** Present if the checks are under way already. */
  results?: Promise<CheckResults>;
}

export interface Checkpoint {
  commit: string;
  parent: string;
  /** Of the work as the checks left it. */
  fingerprint: string;
  /** The user committed on the branch while the checks ran, and nothing has judged that yet. */
  branchMoved: boolean;
}

export interface Verdict {
  passed: boolean;
  open: OpenFinding[];
  fixed: string[];
  added: string[];
}

export interface Ending {
  result: RunResult;
  open: OpenFinding[];
  reason?: string;
  fault?: Fault;
  gate?: Gate;
}

export interface Channel {
  emit: Emit;
  signal: AbortSignal;
}

/** All that the engine can do to the world. */
export interface Ports extends Channel {
  steps: Step[];
  maxAttempts: number;
  firstAttempt: number;
  models: { main?: string; fix?: string };
  resumePoint(step: Step): Promise<ResumePoint>;
  generate(attempt: Attempt): Promise<TurnOutcome>;
  collectWork(attempt: Attempt): Promise<WorkSummary>;
  /** With nothing `known` against the turn, checks that began on this work during the turn can stand. */
  openChecks(attempt: Attempt, known: Finding[]): Promise<OpenChecks>;
  checkpoint(attempt: Attempt, verdict: Verdict): Promise<Checkpoint>;
  consult(moment: GateMoment): Promise<GateAnswer>;
}

/** Ends the run early, from anywhere, in a state that can be continued. */
export class Halt extends Error {
  override name = "Halt";
  constructor(readonly ending: Omit<Ending, "open">) {
    super(ending.reason);
  }
}
