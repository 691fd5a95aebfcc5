import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ifMissing } from "../core/files.ts";
import { type Repo, resolveRevision, splitZ, unfinishedOperation } from "../git/repo.ts";
import { copyIndex, WorkTree } from "../git/work-tree.ts";
import { knownOutputs, neverCommitted, snapshotSources } from "../state/paths.ts";

/** The user's checkout with their own index, for reading only. */
export const checkoutOf = (repo: Repo): WorkTree => new WorkTree(repo, repo.root, join(repo.gitDir, "index"));

/** The tree that a commit of all the user's files would have, less `leaveOut`. It works on a copy of their index at `index`. */
export async function snapshotCheckout(repo: Repo, index: string, leaveOut: readonly string[] = []): Promise<string> {
  await mkdir(dirname(index), { recursive: true });
  await copyIndex(join(repo.gitDir, "index"), index).catch(ifMissing);
  return snapshotSources(new WorkTree(repo, repo.root, index), await headTree(repo), leaveOut);
}

/** It is empty before the first commit. */
export async function headTree(repo: Repo): Promise<string> {
  return (await resolveRevision(repo, "HEAD^{tree}")) ?? repo.git(["mktree"]);
}

/** Why no run can start in this repository, with what to do about it. */
export async function repositoryProblem(repo: Repo): Promise<string | undefined> {
  const operation = unfinishedOperation(repo);
  if (operation) return `A ${operation} is in progress. Finish or abort it first; git status says how.`;
  if (await resolveRevision(repo, "HEAD")) return undefined;
  return 'The repository has no commit yet. Run: git add -A && git commit -m "Start"';
}

/** Every path of the repository that the user has changed and not committed. */
export async function uncommittedChanges(repo: Repo): Promise<string[]> {
  const [status, added, outputs] = await Promise.all([
    repo.git(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=untracked"]),
    checkoutOf(repo).untracked(["--exclude-standard"], [...neverCommitted(repo), "**/.cursor/mcp.json"]),
    knownOutputs(repo),
  ]);
  return [...splitZ(status).map((entry) => entry.slice(3)), ...added.filter((path) => !outputs.has(path))];
}
