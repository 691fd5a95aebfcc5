import { isNavigation } from "../../browser/target.ts";
import type { ChainAccess, ChainEvidence } from "../../core/chain-access.ts";
import type { TrailEntry } from "../../proofs/trail.ts";
import { SIGNER } from "../../recipe/schema/chain.ts";
import type { Assertion } from "../../recipe/types.ts";

type Signed = ChainEvidence & { actor?: string };

/**
 * Asks the chain whether any actor made a transaction for an assertion. Once the evaluator has gone on to use the app
 * again, a transaction that backed an earlier assertion no longer counts, or it would cover for a success message that lies.
 */
export function watchActors(
  chain: ChainAccess,
  trail: readonly TrailEntry[],
): (assertion: Assertion) => Promise<Signed> {
  const starts = new Map<Assertion, number>();
  let since = Date.now();
  let confirmed = { at: since, entries: 0 };
  return async (assertion) => {
    if (trail.slice(confirmed.entries).some(({ kind }) => kind === "action")) since = confirmed.at;
    const start = starts.get(assertion) ?? since;
    starts.set(assertion, start);
    const denials: string[] = [];
    for (const actor of likeliestFirst(trail)) {
      const ledger = await chain.verify({ transaction: { type: "ANY" }, as: actor }, start);
      if (ledger.holds) {
        confirmed = { at: Date.now(), entries: trail.length };
        return { ...ledger, actor };
      }
      denials.push(ledger.summary);
    }
    return { holds: false, summary: denials.join(" "), links: [] };
  };
}

/** Each "no" waits out the mirror's lag, so whoever acted last is asked about first. The app's server signs as the signer. */
function likeliestFirst(trail: readonly TrailEntry[]): Set<string> {
  const acted = trail.filter((entry) => entry.kind === "action" && !isNavigation(entry.step));
  const latestFirst = [...trail, ...acted].reverse();
  return new Set([...latestFirst.flatMap((entry) => ("actor" in entry && entry.actor) || []), SIGNER]);
}
