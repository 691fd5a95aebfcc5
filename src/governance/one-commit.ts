import type { Commit } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import { applyChanges, diffTrees, treeOf } from "../git/trees.ts";
import { type History, isAttemptAt } from "./history.ts";

/** The commits from a task's earlier version to the tip, if a revision has followed and nothing else has. */
function revisedSpan({ commits }: History, step: string): Commit[] {
  const isOwn = (commit: Commit): boolean =>
    isAttemptAt(commit, step) || !!commit.trailers.Gate || commit.trailers.Record === "proofs";
  const tail = commits.slice(commits.findLastIndex((commit) => !isOwn(commit)) + 1);
  const isVersion = (commit: Commit): boolean => isAttemptAt(commit, step) && commit.trailers.Kind !== "recheck";
  return tail.filter(isVersion).length > 1 ? tail.slice(tail.findIndex(isVersion)) : [];
}

/** Whether a tag, another branch or a remote has the commit, so that others may have built on it. */
async function isShared(repo: Repo, branch: string, sha: string): Promise<boolean> {
  const refs = ["refs/heads", "refs/remotes", "refs/tags"];
  const holders = await repo.git(["for-each-ref", "--format=%(refname)", "--contains", sha, ...refs]);
  return holders !== `refs/heads/${branch}`;
}

/** The same commit on another parent. Its author and date stay, since they say who decided and when. */
async function copyOnto(repo: Repo, sha: string, parent: string, tree: string): Promise<string> {
  const original = (await repo.tryGit(["cat-file", "commit", sha])).stdout.toString();
  const input = original.replace(/^tree \w+\nparent \w+/, `tree ${tree}\nparent ${parent}`);
  return repo.git(["hash-object", "-t", "commit", "-w", "--stdin"], { input });
}

/**
 * Leaves a revised task as one commit, after the decisions that led to it. The tree at the tip does not change, and the
 * earlier version stays under the run's side refs.
 */
export async function foldRevision(repo: Repo, history: History, step: string): Promise<boolean> {
  const span = revisedSpan(history, step);
  const [first, head] = [span[0], span.at(-1)];
  const latest = span.findLast((commit) => isAttemptAt(commit, step));
  if (!first?.parent || !head || !latest || (await isShared(repo, history.branch, first.sha))) return false;

  let tip = first.parent;
  for (const { sha, parent = sha } of span.slice(0, span.indexOf(latest)).filter(({ trailers }) => !trailers.Step)) {
    tip = await copyOnto(repo, sha, tip, await applyChanges(repo, tip, await diffTrees(repo, parent, sha)));
  }
  for (const { sha } of span.slice(span.indexOf(latest))) tip = await copyOnto(repo, sha, tip, await treeOf(repo, sha));
  await repo.git(["update-ref", `refs/${history.branch}/attempt-${latest.trailers.Attempt}`, head.sha]);
  // The tree is the same, so no file of the user's has to follow.
  return (await repo.tryGit(["update-ref", "-m", "hedera-harness", `refs/heads/${history.branch}`, tip, head.sha])).ok;
}
