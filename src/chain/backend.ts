import type { BrowserContext } from "playwright-core";
import type { ChainEvidence } from "../core/chain-access.ts";
import type { Fault } from "../core/errors.ts";
import type { Tools } from "../core/tool.ts";
import type { MirrorAssertion } from "../recipe/schema/chain.ts";
import type { Action } from "./activity.ts";
import type { KeyPair } from "./keys.ts";

export interface FundedAccount {
  accountId: string;
  evmAddress: string;
  key: KeyPair;
}

/** What differs between a Hedera network and the local EVM. Times are in epoch milliseconds on this machine. */
export interface Backend {
  /** By the actor's name. It always holds the signer, and holds it first. */
  readonly accounts: ReadonlyMap<string, FundedAccount>;
  /** The JSON-RPC relay. */
  rpcUrl: string;
  /** Further variables for the deploy commands and the app's server. */
  env: Record<string, string>;
  tools: Tools;
  /** Starts an attempt with full funds. Nothing that was done before this counts any more. */
  begin(): Promise<void>;
  /** Makes and funds the actor's account, unless it has one. */
  account(actor: string): Promise<FundedAccount>;
  connect?(context: BrowserContext): Promise<void>;
  /** The result puts the chain back as it is now. What was done meanwhile stays in the records. */
  snapshot?(): Promise<() => Promise<void>>;
  /** What the app has asked for in vain since then, a sentence each. */
  refusals?(since: number): string[];
  verify(assertions: MirrorAssertion[], since: number): Promise<ChainEvidence[]>;
  /** Every actor's transactions since the attempt began, with none still on its way to the records. */
  transactions(): Promise<Action[]>;
  /** Asked after each check that uses the chain: whether the chain, and not the work, has spoilt it. */
  fault(outcome: { failed: boolean; deployOutput?: string }): Promise<Fault | undefined>;
  /** Never throws. */
  close(): Promise<void>;
}
