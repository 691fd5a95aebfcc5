import type { BrowserContext } from "playwright-core";
import type { ChainConfig, MirrorAssertion } from "../recipe/schema/chain.ts";
import type { Check } from "./check.ts";
import type { Fault } from "./errors.ts";
import type { Link } from "./events.ts";
import type { Step } from "./step.ts";
import type { Tools } from "./tool.ts";

export interface ChainEvidence {
  holds: boolean;
  /** What was found, or what was looked for and found instead. */
  summary: string;
  links: Link[];
}

/** A funded account that journeys and the evaluator act as. The first is named `signer`. */
export interface Actor {
  name: string;
  accountId: string;
  evmAddress: string;
  /** Holds its key. Seeded into the app's origin before its scripts run. */
  localStorage: Record<string, string>;
}

/**
 * What the browser stages may know of the chain. An outage is thrown as a `FaultError`.
 * On the local EVM each candidate has new accounts, so do not keep one from an attempt to the next.
 */
export interface ChainAccess {
  network: ChainConfig["network"];
  readonly signer: Actor;
  /** Makes and funds the actor when it is first asked for. */
  actor(name: string): Promise<Actor>;
  /** Those that have been made so far, the signer first. */
  actors(): Actor[];
  /** For the app's server. */
  serverEnv(): Record<string, string>;
  /** On the local EVM, for the recipe's services and the commands that follow the deploy. */
  commandEnv?: Record<string, string>;
  /** Call it on each new browser context. On the local EVM it sends the page's requests there. */
  connect(context: BrowserContext): Promise<void>;
  /** Only the local EVM has it. The result puts the chain back as it is now, and may be called many times. */
  snapshot?(): Promise<() => Promise<void>>;
  /** Read-only tools for the evaluator. */
  tools: Tools;
  /** Waits out mirror lag. `since` is in epoch milliseconds. */
  verify(assertion: MirrorAssertion, since: number): Promise<ChainEvidence>;
}

export interface Chain {
  access: ChainAccess;
  /** On Hedera, tops the actors up. Nothing that they did before this counts any more. */
  beginAttempt(): Promise<void>;
  /** Starts the local EVM afresh. Call it after the install, which may bring the token service's emulator. */
  beginDeploy(): Promise<void>;
  deployEnv(): Record<string, string>;
  /** All that the actors have sent in this attempt. `failure` completes "It …". */
  transactions(): Promise<{ id: string; failure?: string }[]>;
  /** What the app has asked of the local EVM in vain since then. A page seldom shows why. */
  refusals(since: number): string[];
  /** Whether the chain, and not the work, has spoilt the check that just ran. */
  fault(outcome: { failed: boolean; deployOutput?: string }): Promise<Fault | undefined>;
  mirrorCheck(steps: Step[]): Check | undefined;
  /** Sweeps the actors, even after an abort. It never throws: a failed sweep changes no verdict. */
  close(): Promise<void>;
}
