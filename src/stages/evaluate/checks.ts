import type { Agent } from "../../agents/types.ts";
import type { AppHost } from "../../browser/app.ts";
import type { ChainAccess } from "../../core/chain-access.ts";
import type { Check } from "../../core/check.ts";
import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import { type Claim, claimsOf } from "../../proofs/claims.ts";
import { ProofStore, type SavedProof } from "../../proofs/store.ts";
import { whyOnlyOnHedera } from "../../recipe/chain-assertions.ts";
import { noticeOnce } from "../assert/notice.ts";

export interface Evaluation {
  checks(step: Step | undefined): Promise<Check[]>;
}

/** The EVALUATE stage of one invocation. With no agent it only replays proofs. */
export function createEvaluation(
  session: Session,
  { app, agent, chain, proofs }: { app: AppHost; agent?: Agent; chain?: ChainAccess; proofs: SavedProof[] },
): Evaluation {
  const { recipe } = session;
  const sayOnce = (message: string): void => noticeOnce(session, "skipped", message);
  const store = new ProofStore(session, proofs);

  /** Leaves out the proofs that cannot be replayed here, and names what therefore goes unchecked. */
  function checkable(claims: Claim[]): Claim[] {
    const needsHedera = ({ proof }: Claim): boolean =>
      chain?.network === "evm" && !!proof?.steps.some((step) => "mirror" in step && whyOnlyOnHedera(step.mirror));
    const obstacle = (claim: Claim): string | undefined => {
      const { proof } = claim;
      if (!proof) return "no evaluator is running, and there is no proof";
      if (!recipe.server) return "the recipe has no server to replay proofs on";
      if (needsHedera(claim)) return "the proof expects what only Hedera can answer (use --network testnet)";
      const remedy = recipe.chain ? "add --chain" : "turn on chainValidation";
      return proof.signer && !chain ? `the proof needs the test signer (${remedy})` : undefined;
    };
    // On the local EVM the evaluator could only fail such an assertion, or replace its proof with a poorer one.
    const isJudged = (claim: Claim): boolean => claim.own && agent !== undefined && !needsHedera(claim);
    const skipped = claims.filter((claim) => obstacle(claim) && !isJudged(claim));
    for (const reason of new Set(skipped.map(obstacle))) {
      const ids = skipped.filter((claim) => obstacle(claim) === reason).map(({ id }) => id);
      sayOnce(`Not checked: ${ids.join(", ")}, as ${reason}.`);
    }
    return claims
      .filter((claim) => !obstacle(claim) || isJudged(claim))
      .map((claim) => (obstacle(claim) ? { ...claim, proof: undefined } : claim));
  }

  return {
    async checks(step) {
      const { claims: all, outdated } = claimsOf(recipe, step, store.all());
      for (const proof of outdated) {
        sayOnce(`${proof.path} is not replayed: the contract no longer has ${proof.assertion.id} in those words.`);
        store.retire(proof);
      }
      if (checkable(all).length === 0) return [];
      const setting = {
        session,
        host: app,
        agent,
        chain,
        store,
        notes: step?.contract?.notes ?? {},
        replayed: new Map(),
      };
      // The checks of an attempt can start over, by when there may be new proofs.
      const claims = (): Claim[] => checkable(claimsOf(recipe, step, store.all()).claims);
      const run: Check["run"] = async (candidate) =>
        (await import("./evaluate.ts")).evaluate({ ...setting, candidate }, claims());
      const runAhead: Check["runAhead"] = async (candidate) =>
        (await import("./evaluate.ts")).replayAhead({ ...setting, candidate }, claims());
      return [
        { id: "semantic", stage: "evaluate", cost: "slow", run, ...(agent && { waitsForAgent: true, runAhead }) },
      ];
    },
  };
}
