import type { BrowserContext } from "playwright-core";
import type { ChainConfig, MirrorAssertion } from "../recipe/schema/chain.ts";
import type { Link } from "./events.ts";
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
  /** Call it on each new browser context. On the local EVM it sends the page's requests there. */
  connect(context: BrowserContext): Promise<void>;
  /** Read-only tools for the evaluator. */
  tools: Tools;
  /** Waits out mirror lag. `since` is in epoch milliseconds. */
  verify(assertion: MirrorAssertion, since: number): Promise<ChainEvidence>;
  /** Only the local EVM has it. The result puts the chain back as it is now, and may be called many times. */
  snapshot?(): Promise<() => Promise<void>>;
}
