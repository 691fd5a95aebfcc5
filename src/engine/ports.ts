import type { Candidate, Check } from "../core/check.ts";
import type { Fault } from "../core/errors.ts";
import type { AttemptKind, Emit, RunResult } from "../core/events.ts";
import type { Gate, GateAnswer, GateMoment } from "../core/gate.ts";
import type { OpenFinding, Outcome } from "../core/outcome.ts";
import type { Step } from "../core/step.ts";

export interface Attempt {
  /** Keeps rising across steps and continues. */
  number: number;
  kind: AttemptKind;
  step: Step;
  model?: string;
  /** Start a new conversation even if the agent could resume the last one. */
  fresh: boolean;
  open: readonly OpenFinding[];
  /** What a person said at a gate. */
  guidance?: string;
}

/** Where a step stands before this invocation works on it. */
export interface Standing {
  /** The attempt to begin with. Absent when the step is delivered. */
  next?: AttemptKind;
  open: OpenFinding[];
}

/** The checks of one attempt, and their hold on the tree. */
export interface Trial {
  checks: Check[];
  candidate(): Candidate;
  /** Keeps or undoes what the check did to the tree, and says whether the tree is now a different one. */
  settle(check: Check, keep: boolean): Promise<boolean>;
  close(): Promise<void>;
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
  standing(step: Step): Promise<Standing>;
  generate(attempt: Attempt): Promise<Outcome>;
  /** Equal fingerprints mean the same work. `empty`: the step has changed nothing so far. */
  inspect(attempt: Attempt): Promise<{ fingerprint: string; empty: boolean }>;
  openTrial(attempt: Attempt): Promise<Trial>;
  checkpoint(attempt: Attempt, verdict: Verdict): Promise<{ commit: string; parent: string; fingerprint: string }>;
  consult(moment: GateMoment): Promise<GateAnswer>;
}

/** Ends the run early, from anywhere, in a state that can be continued. */
export class Halt extends Error {
  override name = "Halt";
  constructor(readonly ending: Omit<Ending, "open">) {
    super(ending.reason);
  }
}
