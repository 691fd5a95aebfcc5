import { trailerValue } from "../git/commits.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { gatesAt, standingOf } from "../governance/gates/checkpoints.ts";
import { decisionsIn, isOwed, lastRevision } from "../governance/gates/decisions.ts";
import { heldEditsOfRun } from "../governance/gates/held-edits.ts";
import { readPending } from "../governance/gates/pending.ts";
import type { History } from "../governance/history.ts";
import { attachRevisions } from "../governance/requests/revisions.ts";
import type { Work } from "../governance/work.ts";
import type { Recipe } from "../recipe/types.ts";
import { findRecord, newRecord } from "../state/run-record.ts";
import { identifyRecipe, RunProgress } from "./progress.ts";

interface RunAtRest {
  branch: RunBranch;
  history: History;
  recipe: Recipe;
  work: Work;
}

/** Why `run` would not pass at once, with the command to type. The commits tell, so it holds in a fresh clone. */
export async function whyUnfinished(run: RunAtRest, again: string): Promise<string | undefined> {
  const { branch, history, recipe, work } = run;
  const { repo, name } = branch;
  const rejection = decisionsIn(history).find(({ kind }) => kind === "reject");
  if (rejection) return `It was rejected at "${rejection.title}". Start over from the branch that it came from.`;
  const waits = (title: string): string => `It waits for you at "${title}". Decide, then finish the run:
  hedera-harness approve
  ${again}`;
  const pending = await readPending(repo, name);
  if (pending) return waits(pending.gate.title);
  const steps = work.tasks.map(({ step }) => step);
  await attachRevisions(repo, history.tip, recipe, steps);
  const owed = `The change that was asked for has not passed yet. Continue with: ${again}`;
  if (steps.some((step) => isOwed(lastRevision(history, step), step.id))) return owed;

  const [baseSha = "", baseBranch = ""] =
    history.commits.findLast(({ trailers }) => trailers.Base)?.trailers.Base?.split(" ") ?? [];
  const record =
    (await findRecord(repo.stateDir, name)) ?? newRecord(recipe.slug, { branch: name, baseBranch, baseSha });
  const progress = new RunProgress(branch, record, await identifyRecipe(branch, recipe), steps, () => []);
  const held = await heldEditsOfRun(repo, history.tip, [name, baseBranch], recipe);
  for (const step of steps) {
    if ((await progress.resumePoint(step)).next)
      return `"${step.title}" has not passed as the branch is now. Continue with: ${again}`;
    for (const gate of await gatesAt(repo, history, work, { step: step.id, when: "after", held })) {
      const { kind } = await standingOf(gate, work, history);
      if (kind !== "passed") return kind === "revise" ? owed : waits(gate.title);
    }
  }
  const isFinished = (id: string): boolean =>
    history.commits.some(({ trailers }) => trailers.Record === trailerValue(`plan ${id}`));
  const open = work.plans.find(({ id, summary }) => summary && !isFinished(id));
  return open && `Plan ${open.id} has no summary yet. Finish it with: ${again}`;
}
