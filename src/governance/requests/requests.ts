import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import type { RunBranch } from "../../git/run-branch.ts";
import { briefHash, fingerprint } from "../../proofs/format.ts";
import { readProofs, type SavedProof } from "../../proofs/store.ts";
import type { Contract } from "../../recipe/types.ts";
import { briefAssertion, revisionAssertion, revisionNotes } from "./assertions.ts";
import { isNewerThanChecks } from "./coverage.ts";
import { otherRequestsAt, revisionsAt, revisionsOnDisk } from "./revisions.ts";

/**
 * Gives the steps what a person has asked for and no contract covers: the revisions, and a brief that is newer than its
 * contract. The result does it again, for a revision that is made while the run waits.
 */
export async function addRequests(
  session: Session,
  steps: readonly Step[],
  branch: RunBranch | undefined,
): Promise<() => Promise<void>> {
  const { recipe, workspace } = session;
  const proofs = recipe.evaluator ? await readProofs(workspace) : [];
  const contracts = new Map<string, Contract | undefined>();
  for (const step of steps) {
    const isUncovered = recipe.evaluator && (await needsBriefGraded(session, step, proofs, branch));
    const assertions = [...(step.contract?.assertions ?? []), briefAssertion(step)];
    contracts.set(step.id, isUncovered ? { notes: {}, ...step.contract, assertions } : step.contract);
  }

  const refresh = async (): Promise<void> => {
    const at = branch && ([branch.repo, await branch.tip(), recipe] as const);
    const all = await (at ? revisionsAt(...at) : revisionsOnDisk(recipe, workspace));
    const others = at && recipe.evaluator ? await otherRequestsAt(...at) : new Map();
    // In place, since the engine holds the steps, and a proof is retired if the recipe's increments lack its assertion.
    for (const step of new Set([...steps, ...recipe.increments])) {
      const upToHere = steps.slice(0, steps.findIndex(({ id }) => id === step.id) + 1);
      step.revisions = all.filter((revision) => upToHere.some(({ id }) => id === revision.step));
      const own = step.revisions.filter((revision) => revision.step === step.id);
      const contract = contracts.get(step.id);
      if (!recipe.evaluator || (!contract && own.length === 0)) continue;
      step.contract = {
        ...contract,
        assertions: [...(contract?.assertions ?? []), ...own.map(revisionAssertion)],
        notes: { ...contract?.notes, ...revisionNotes(step.revisions, others) },
      };
    }
  };
  await refresh();
  return refresh;
}

async function needsBriefGraded(
  { recipe }: Session,
  step: Step,
  proofs: readonly SavedProof[],
  branch: RunBranch | undefined,
): Promise<boolean> {
  // A plan's task says for itself how it is verified.
  if (!recipe.increments.some(({ id }) => id === step.id)) return false;
  if (!step.contract?.path) return !step.static && !step.commands?.length;
  // Its proof goes on holding after a squash merge, which hides that the brief came later.
  const proved = new Map(proofs.map((proof) => [fingerprint(proof.assertion), proof]));
  if (proved.has(fingerprint(briefAssertion(step)))) return true;
  if (!branch) return false;
  const checks = { root: recipe.root, files: [step.contract.path] };
  const isNewer = await isNewerThanChecks(branch.repo, await branch.tip(), step, checks);
  if (isNewer !== undefined) return isNewer;
  // Git has no history of this contract, but its proofs name the brief that they were recorded for.
  const briefs = recipe.increments.map(({ brief }) => briefHash(brief));
  const recordedFor = step.contract.assertions.map((assertion) => proved.get(fingerprint(assertion))?.brief);
  return recordedFor.every((brief) => brief !== undefined && !briefs.includes(brief));
}
