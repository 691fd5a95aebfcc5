import { readLog } from "../git/commits.ts";
import { type Repo, resolveRevision, splitZ } from "../git/repo.ts";
import { diffTrees, revertPaths } from "../git/trees.ts";
import { editsHeldBy, type HeldEdit, isApproval } from "../governance/gates/held-edits.ts";

export interface OriginalVersion {
  tree: string;
  /** For each file in which it differs from the step's start: the commit that it comes from. */
  since: Map<string, string>;
}

/**
 * The project as the step began (`trusted`), less what the run's earlier passes changed in the user's files. A test that
 * one step weakens while the code is sound would otherwise miss what a later step breaks.
 */
export async function originalVersion(
  repo: Repo,
  { baseSha, tip, trusted }: { baseSha: string; tip: string; trusted: string },
  held: readonly HeldEdit[],
): Promise<OriginalVersion | undefined> {
  const range = `${baseSha}..${tip}`;
  // A shallow clone may lack the base.
  const commits = (await resolveRevision(repo, baseSha)) ? await readLog(repo, [range]) : [];
  const since = new Map<string, string>();
  if (commits.some(({ trailers }) => trailers.Verdict === "passed")) {
    const byUser = ["log", "-z", "--format=", "--name-only", "--no-renames", "--invert-grep", "--grep=^Harness-Run: "];
    const approval = commits.findIndex(isApproval);
    const approved = approval < 0 ? [] : commits.slice(approval).flatMap(editsHeldBy);
    const settled = new Set([
      ...splitZ(await repo.git([...byUser, range, "--"])),
      ...approved.map(({ file }) => repo.toRepoPath(file)),
    ]);
    for (const { path, status } of await diffTrees(repo, baseSha, trusted))
      if (status !== "added" && !settled.has(path)) since.set(repo.toWorkspacePath(path), baseSha);
  }
  for (const edit of held)
    if (!since.has(edit.file) && (await resolveRevision(repo, edit.since))) since.set(edit.file, edit.since);

  let tree = trusted;
  for (const commit of new Set(since.values()))
    tree = await revertPaths(repo, tree, commit, (path) => since.get(repo.toWorkspacePath(path)) === commit);
  return since.size > 0 ? { tree, since } : undefined;
}
