import { closingWords } from "../core/closing-words.ts";
import type { HarnessEvent } from "../core/events.ts";
import type { Attempt } from "../engine/ports.ts";
import type { HeldEdits } from "../governance/gates/held-edits.ts";
import { answerToObjection } from "./attempt-history.ts";
import { INTEGRITY, Integrity, type IntegrityParts, type UsersVersion } from "./integrity.ts";
import { originalVersion } from "./original-version.ts";

export interface AttemptFacts {
  attempt: Attempt;
  isLastStep: boolean;
  /** The commits that the run and the step began on, the branch's tip, and the user's version at the step's start. */
  commits: { baseSha: string; start: string; tip: string; trusted: string };
  /** What earlier passes have left for a person. */
  heldBefore?: HeldEdits;
  history(): readonly HarnessEvent[];
  /** The agent's turn is not over, so the history does not have its answer yet. */
  isEarly: boolean;
}

/** Each step answers for its own edits. The last answers for the whole run's, and so decides what a person is asked. */
export async function integrityOfAttempt(
  parts: Omit<IntegrityParts, "versions">,
  { attempt, isLastStep, commits, heldBefore = { edits: [], reasons: [] }, history, isEarly }: AttemptFacts,
): Promise<{ integrity: Integrity; held(): HeldEdits }> {
  // A revision is expected to outdate tests, so their edits go straight to a person and cost no attempt.
  const answer = (): { reason?: string } | undefined =>
    attempt.kind === "revision"
      ? { reason: closingWords(history()).at(-1) }
      : answerToObjection(history(), attempt.step);
  const isAnswering = isEarly && attempt.open.some(({ check }) => check === INTEGRITY);
  const isTold = answer() !== undefined || isAnswering || !!attempt.isLastRepair;
  const heldIds = new Set(heldBefore.edits.map(({ id }) => id));
  const versions: UsersVersion[] = [
    {
      trusted: commits.trusted,
      select: (edits) => edits.filter(({ id }) => !heldIds.has(id)),
      since: () => commits.start,
      isTold,
    },
  ];
  const original = isLastStep ? await originalVersion(parts.repo, commits, heldBefore.edits) : undefined;
  if (original) {
    versions.push({
      trusted: original.tree,
      select: (edits) => edits.filter(({ file }) => original.since.has(file)),
      since: ({ file }) => original.since.get(file) ?? commits.start,
      isTold: isTold || heldIds.size > 0,
    });
  }
  const integrity = new Integrity({ ...parts, versions });
  const held = (): HeldEdits => {
    const carried = heldBefore.edits.filter(({ file }) => !original?.since.has(file));
    const { reason } = answer() ?? {};
    const said = integrity.held.size > 0 && reason ? [reason] : [];
    return { edits: [...carried, ...integrity.held.values()], reasons: [...heldBefore.reasons, ...said] };
  };
  return { integrity, held };
}
