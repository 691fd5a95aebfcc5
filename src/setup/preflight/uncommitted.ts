import { join } from "node:path";
import { readText } from "../../core/files.ts";
import type { Repo } from "../../git/repo.ts";
import { readAt } from "../../git/trees.ts";
import type { Recipe } from "../../recipe/types.ts";
import { uncommittedChanges } from "../../workspace/checkout.ts";
import { checkFileTest } from "../../workspace/user-files.ts";
import { isInitEdit } from "../init/own-edits.ts";

/** Parts the repository's uncommitted paths into the user's harness set-up and the rest. */
export async function sortUncommitted(
  repo: Repo,
  recipe: Pick<Recipe, "files">,
): Promise<{ setup: string[]; others: string[] }> {
  const paths = await uncommittedChanges(repo);
  const isCheckFile = checkFileTest(repo, recipe);
  const setup = new Set(paths.filter(isCheckFile));
  const rest = paths.filter((path) => !setup.has(path)).map(repo.toWorkspacePath);
  // `init` touches a handful of files, so a long list needs no closer look.
  const committed = await readAt(repo, "HEAD", rest.length > 20 ? [] : rest);
  for (const path of rest.length > 20 ? [] : rest) {
    const [before, now] = [committed.get(path), await readText(join(repo.workspace, path))];
    if (now !== undefined && isInitEdit(path, before && new TextDecoder().decode(before), now))
      setup.add(repo.toRepoPath(path));
  }
  return { setup: [...setup], others: paths.filter((path) => !setup.has(path)) };
}
