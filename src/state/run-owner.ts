import { parseDocument } from "yaml";
import { distinctSlug, slugify } from "../core/text.ts";
import { harnessCommits } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import { slugOfBranch } from "../git/run-branch.ts";
import { readAt } from "../git/trees.ts";
import type { Recipe } from "../recipe/types.ts";
import { journalOf, readJournal } from "./journal.ts";
import { runStateDirOf } from "./paths.ts";
import { findRecord } from "./run-record.ts";

/**
 * Whether a run branch was made for a recipe of this name. Release 1 gave many names one slug, so on a branch of its
 * making the name is looked up. `tip` is a commit that has the branch's checkpoints in its history.
 */
export async function isRunOf(
  repo: Repo,
  branch: string | undefined,
  recipe: Pick<Recipe, "name" | "slug">,
  tip = "HEAD",
): Promise<boolean> {
  const slug = slugOfBranch(branch);
  if (slug === recipe.slug) return true;
  if (!branch || slug !== slugify(recipe.name, "feature")) return false;
  const name = (await nameInJournal(repo, branch)) ?? (await nameInCommits(repo, branch, tip));
  return name === undefined || distinctSlug(name, "feature") === recipe.slug;
}

async function nameInJournal(repo: Repo, branch: string): Promise<string | undefined> {
  const record = await findRecord(repo.stateDir, branch);
  const events = record ? await readJournal(journalOf(runStateDirOf(repo.stateDir, record.runId))) : [];
  return events.findLast((event) => event.type === "run.started")?.name;
}

async function nameInCommits(repo: Repo, branch: string, tip: string): Promise<string | undefined> {
  const checkpoint = (await harnessCommits(repo, tip)).find(
    ({ trailers }) => trailers.Run === branch && trailers.Recipe,
  );
  if (!checkpoint?.trailers.Recipe) return undefined;
  const [file] = (await readAt(repo, checkpoint.sha, [checkpoint.trailers.Recipe])).values();
  const name = file && parseDocument(file.toString()).get("name");
  return typeof name === "string" ? name : undefined;
}
