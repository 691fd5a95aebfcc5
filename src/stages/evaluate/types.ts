import type { Agent } from "../../agents/types.ts";
import type { AppHost, RunningApp } from "../../browser/app.ts";
import type { Toolbox } from "../../browser/mcp-host.ts";
import type { ChainAccess } from "../../core/chain-access.ts";
import type { Candidate } from "../../core/check.ts";
import type { Session } from "../../core/session.ts";
import type { TrailEntry } from "../../proofs/trail.ts";
import type { Assertion } from "../../recipe/types.ts";

/** What the conversations of one attempt share. */
export interface Grading {
  session: Session;
  candidate: Candidate;
  agent: Agent;
  host: AppHost;
  /** Absent when the work is files and no web app. */
  app?: RunningApp;
  chain?: ChainAccess;
  /** The contract's free-form keys. */
  notes: Record<string, unknown>;
}

/** One conversation's share of the work. */
export interface Assignment {
  assertions: readonly Assertion[];
  label: string;
  /** Why an earlier conversation gave no result for them, a line each. */
  unfinished?: readonly string[];
  /** Other conversations are using the same server. */
  hasCompany?: boolean;
  /** Puts the local EVM back as it was deployed. Only a conversation that has it to itself may. */
  revertChain?(): Promise<void>;
}

export interface Grade {
  passed: boolean;
  summary: string;
  /** What the harness itself observed, a line each. */
  evidence: string[];
  /** The lines of the evidence that tell of a failed expectation which the evaluator took back. */
  withdrawals?: string[];
  /** The actor whose transaction backs the pass. */
  signedBy?: string;
  screenshot?: string;
  trace?: string;
}

/** Whether what the harness observed allows a pass. `refuted`: it observed the opposite. */
export type Standing = Pick<Grade, "evidence" | "withdrawals"> &
  ({ allowsPass: true } | { allowsPass: false; objection: string; advice: string; refuted?: boolean });

/** Lends the evaluator its view of the work, and remembers what it saw there. */
export interface Witness {
  toolbox: Toolbox;
  trail: TrailEntry[];
  /** Whether the evaluator has so much as tried to look at the work. */
  hasLooked(): boolean;
  standing(assertion: Assertion): Standing;
  /** Notes that an assertion was reported, and gives the picture that goes with it. */
  noteReport(assertion: Assertion): Promise<string | undefined>;
  /** Throws a fault if the witness itself has broken down. */
  close(): Promise<void>;
}
