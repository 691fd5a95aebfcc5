import { readText } from "../core/files.ts";
import { packageFile } from "../core/package-root.ts";
import type { Recipe } from "./types.ts";

const words = (text: string): string => text.replace(/\s+/g, "");

/** Why an agent should not be started on these briefs, if there is a reason. `validate` needs no brief. */
export async function briefProblem(recipe: Recipe): Promise<string | undefined> {
  const placeholder = words((await readText(packageFile("skeletons/project-harness/prd.md"))) ?? "");
  const step = recipe.increments.find(({ brief }) => ["", placeholder].includes(words(brief)));
  if (!step) return undefined;
  const state = words(step.brief) ? "is still the placeholder that init wrote" : "is missing or empty";
  return `The brief ${step.id} ${state}. Describe the feature in it first, or have a brief written: hedera-harness new "<idea>"`;
}
