import type { MirrorAssertion } from "../recipe/schema/chain.ts";
import type { Link } from "./events.ts";
import type { Tools } from "./tool.ts";

export interface ChainEvidence {
  holds: boolean;
  /** What was found, or what was looked for and found instead. */
  summary: string;
  links: Link[];
}

/** What the browser stages may know of the test signer. A mirror node outage is thrown as a `FaultError`. */
export interface ChainAccess {
  signer: { accountId: string; evmAddress: string; network: string };
  /** Seeded into the app's origin before its scripts run. */
  localStorage: Record<string, string>;
  /** For an app that signs on the server. */
  serverEnv: Record<string, string>;
  /** Read-only mirror node tools for the evaluator. */
  tools: Tools;
  /** Waits out mirror lag. `since` is in epoch milliseconds. */
  verify(assertion: MirrorAssertion, since: number): Promise<ChainEvidence>;
  /** Whether the signer itself has completed any transaction since then. */
  signerActed(since: number): Promise<ChainEvidence>;
}
