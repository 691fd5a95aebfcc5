import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../core/files.ts";
import { type Repo, splitZ } from "../git/repo.ts";
import { readAt } from "../git/trees.ts";
import type { Recipe } from "../recipe/types.ts";
import { isInitEdit } from "../setup/init/own-edits.ts";
import { checkFileTest } from "./frozen-checks.ts";
import { newFiles } from "./untracked.ts";

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};

export function unfinishedOperation(repo: Repo): string | undefined {
  return Object.entries(OPERATIONS).find(([marker]) => existsSync(join(repo.gitDir, marker)))?.[1];
}

/** Why no run can start in this repository, with what to do about it. */
export async function repositoryProblem(repo: Repo): Promise<string | undefined> {
  const operation = unfinishedOperation(repo);
  if (operation) return `A ${operation} is in progress. Finish or abort it first; git status says how.`;
  if ((await repo.tryGit(["rev-parse", "--verify", "--quiet", "HEAD"])).ok) return undefined;
  return 'The repository has no commit yet. Run: git add -A && git commit -m "Start"';
}

/** Every uncommitted path, relative to the workspace. */
export async function dirt(repo: Repo): Promise<string[]> {
  const [status, added] = await Promise.all([
    repo.git(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=untracked"]),
    newFiles(repo),
  ]);
  return [...splitZ(status).map((entry) => entry.slice(3)), ...added].map(repo.toWorkspacePath);
}

/** The uncommitted paths that are not the user's harness set-up. A run refuses to start on any. */
export async function foreignDirt(repo: Repo, recipe: Pick<Recipe, "files">): Promise<string[]> {
  const isCheckFile = checkFileTest(repo, recipe);
  const paths = (await dirt(repo)).filter((path) => !isCheckFile(path));
  // `init` touches a handful of files, so a long list needs no closer look.
  if (paths.length > 20) return paths;
  const committed = await readAt(repo, "HEAD", paths);
  const foreign: string[] = [];
  for (const path of paths) {
    const now = await readText(join(repo.workspace, path));
    const before = committed.get(path);
    if (now === undefined || !isInitEdit(path, before && new TextDecoder().decode(before), now)) foreign.push(path);
  }
  return foreign;
}
