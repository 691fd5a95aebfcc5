import { Refusal } from "../../core/errors.ts";
import { trailerValue } from "../../git/commits.ts";
import type { Recipe } from "../../recipe/types.ts";
import type { History } from "../history.ts";
import { summaryPath } from "./formats.ts";
import { type Plan, readPlan, surroundings } from "./locate.ts";
import { idOf, summaryBeside } from "./names.ts";
import { inDependencyOrder, speaksFor } from "./order.ts";

/** A folder's finished plans are left out, but not those that this run finished: its steps must stay the same. */
export async function plansToRun(
  recipe: Recipe,
  workspace: string,
  { paths, folder }: { paths: string[]; folder: boolean },
  history: History | undefined,
): Promise<Plan[]> {
  const around = await surroundings(workspace, [
    ...paths,
    ...paths.map((path) => summaryPath(recipe, { id: idOf(path), path }) ?? path),
  ]);
  const completed = around.summaries.filter(({ failure }) => !failure);
  const plans: Plan[] = [];
  for (const path of paths) {
    const skippable =
      folder && !history?.commits.some(({ trailers }) => trailers.Step?.startsWith(trailerValue(`${path}#`)));
    // Before it is read, since an old plan need not be one that the harness could run.
    if (skippable && completed.some((summary) => summary.path === summaryBeside(path))) continue;
    const plan = await readPlan(workspace, path);
    const declared = completed.find((summary) => summary.path === summaryPath(recipe, plan));
    if (skippable && declared && speaksFor(declared, plan.id)) continue;
    const twin = plans.find(({ id }) => id === plan.id);
    if (twin) throw new Refusal(`${twin.path} and ${path} are both plan ${plan.id}. Rename or renumber one of them.`);
    plans.push(plan);
  }
  return inDependencyOrder(plans, around);
}
