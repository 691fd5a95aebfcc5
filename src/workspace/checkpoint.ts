import type { WorkDiff } from "../core/check.ts";
import type { Finding } from "../core/outcome.ts";
import { oneLine } from "../core/text.ts";
import { type CommitText, createCommit, moveHead } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import { applyChanges, diffTrees, readAt } from "../git/trees.ts";
import type { Custody } from "./custody.ts";

export async function workDiff(repo: Repo, base: string, tree: string, ignored: string[] = []): Promise<WorkDiff> {
  const changes = await diffTrees(repo, base, tree);
  return {
    changes: changes.map(({ path, status, kind }) => ({ path: repo.toWorkspacePath(path), status, kind })),
    ignored,
    readBase: (paths) => readAt(repo, base, paths),
  };
}

/** The tree with HEAD's version of every path that a finding keeps out of history. */
export async function withoutWithheld(repo: Repo, tree: string, findings: readonly Finding[]): Promise<string> {
  const withheld = new Set(findings.flatMap(({ withhold = [] }) => withhold).map(repo.toRepoPath));
  if (withheld.size === 0) return tree;
  const isWithheld = (path: string): boolean =>
    withheld.has(path) || (path.includes("/") && isWithheld(path.slice(0, path.lastIndexOf("/"))));
  const reversals = (await diffTrees(repo, tree, "HEAD")).filter(({ path }) => isWithheld(path));
  return applyChanges(repo, tree, reversals);
}

/** Commits `tree` on the run branch, or under `sideRef` when it must stay off the branch. */
export async function commitTree(
  { repo, record, worktree }: Custody,
  tree: string,
  text: CommitText,
  sideRef?: string,
): Promise<{ commit: string; parent: string }> {
  const parent = await repo.head();
  const trailers = { Run: record.branch, Base: `${record.baseSha} ${record.baseBranch}`, ...text.trailers };
  const commit = await createCommit(repo, tree, parent, { ...text, trailers });
  if (sideRef) await repo.git(["update-ref", sideRef, commit]);
  else await moveHead(repo, parent, commit);
  await worktree.publish();
  return { commit, parent };
}

export function findingsSummary(open: readonly Finding[], fixed: readonly string[]): string {
  const ids = [...open.map(({ id }) => id), ...fixed].slice(0, 30).map((id) => oneLine(id));
  return `${open.length} finding(s).${ids.length > 0 ? `\nFinding IDs: ${ids.join(", ")}` : ""}`;
}
