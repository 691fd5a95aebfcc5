import { relativePath } from "../core/files.ts";
import type { Step } from "../core/step.ts";
import type { Assertion, Recipe } from "../recipe/types.ts";
import { briefHash, fingerprint, type Proof } from "./format.ts";
import type { SavedProof } from "./store.ts";

/** An assertion that must hold now: one of the step's own, or an earlier one that has a proof. */
export interface Claim {
  /** Unique in this attempt. It is the assertion's id unless another contract uses that too. */
  id: string;
  assertion: Assertion;
  origin: Pick<Proof, "recipe" | "contract" | "brief">;
  proof?: SavedProof;
  own: boolean;
  /** No model has judged it for this brief or an earlier increment's, so a replay cannot speak for it. */
  isNew: boolean;
}

function originOf(recipe: Recipe, step: Step): Claim["origin"] {
  const contract = step.contract?.path ? relativePath(recipe.root, step.contract.path) : step.id;
  return { recipe: recipe.name, contract, brief: briefHash(step.brief) };
}

/**
 * A proof is outdated once the user rewords its assertion, or drops it and leaves the brief as it was. An assertion that
 * went away with its brief belongs to a feature that has been delivered, and goes on holding.
 */
function isOutdated(proof: Proof, recipe: Recipe, steps: readonly Step[]): boolean {
  const print = fingerprint(proof.assertion);
  if (steps.some((step) => step.contract?.assertions.some((each) => fingerprint(each) === print))) return false;
  return steps.some((step) => {
    const origin = originOf(recipe, step);
    if (origin.recipe !== proof.recipe || origin.contract !== proof.contract) return false;
    const id = proof.assertion.id.toLowerCase();
    return origin.brief === proof.brief || step.contract?.assertions.some((each) => each.id.toLowerCase() === id);
  });
}

/** What must hold after `step`, earlier work first. */
export function claimsOf(
  recipe: Recipe,
  step: Step | undefined,
  proofs: readonly SavedProof[],
): { claims: Claim[]; outdated: SavedProof[] } {
  const steps = step ? [...recipe.increments, step] : recipe.increments;
  const outdated = proofs.filter((proof) => isOutdated(proof, recipe, steps));
  const unclaimed = new Map(proofs.map((proof) => [fingerprint(proof.assertion), proof]));
  for (const proof of outdated) unclaimed.delete(fingerprint(proof.assertion));

  const position = recipe.increments.findIndex(({ id }) => id === step?.id);
  const briefs = [...recipe.increments.slice(0, Math.max(position, 0)), ...(step ? [step] : [])].map(({ brief }) =>
    briefHash(brief),
  );
  const own = (step?.contract?.assertions ?? []).map((assertion): Claim => {
    const proof = unclaimed.get(fingerprint(assertion));
    unclaimed.delete(fingerprint(assertion));
    const isNew = !proof || !briefs.includes(proof.brief);
    const origin = isNew || !proof ? originOf(recipe, step as Step) : proof;
    return { id: assertion.id, assertion, origin, proof, own: true, isNew };
  });

  const uses = new Map<string, number>();
  for (const { assertion } of [...own, ...unclaimed.values()]) {
    uses.set(assertion.id.toLowerCase(), (uses.get(assertion.id.toLowerCase()) ?? 0) + 1);
  }
  const floor = [...unclaimed].map(([print, proof]): Claim => {
    const { assertion } = proof;
    const id = uses.get(assertion.id.toLowerCase()) === 1 ? assertion.id : `${assertion.id}-${print}`;
    return { id, assertion, origin: proof, proof, own: false, isNew: false };
  });
  // A proof may rely on data made by those before it in its contract.
  const places = new Map(
    steps.flatMap((each) => each.contract?.assertions ?? []).map((each, index) => [fingerprint(each), index]),
  );
  const place = ({ assertion }: Claim): number => places.get(fingerprint(assertion)) ?? -1;
  return { claims: [...floor.sort((a, b) => place(a) - place(b)), ...own], outdated };
}
