import type { ChainAccess, ChainEvidence } from "../../core/chain-access.ts";
import type { TrailEntry } from "../../proofs/trail.ts";
import type { Assertion } from "../../recipe/types.ts";

/**
 * Asks the mirror node whether the signer acted for an assertion. Once the evaluator has gone on to use the app again,
 * a transaction that backed an earlier assertion no longer counts, or it would cover for a success message that lies.
 */
export function watchSigner(
  chain: ChainAccess,
  trail: readonly TrailEntry[],
): (assertion: Assertion) => Promise<ChainEvidence> {
  const starts = new Map<Assertion, number>();
  let since = Date.now();
  let confirmed = { at: since, entries: 0 };
  return async (assertion) => {
    if (trail.slice(confirmed.entries).some(({ kind }) => kind === "action")) since = confirmed.at;
    const start = starts.get(assertion) ?? since;
    starts.set(assertion, start);
    const ledger = await chain.verify({ transaction: { type: "ANY" } }, start);
    if (ledger.holds) confirmed = { at: Date.now(), entries: trail.length };
    return ledger;
  };
}
