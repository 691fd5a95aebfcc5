import { type Commit, createCommit, moveHead, readLog } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import { applyChanges, diffTrees } from "../git/trees.ts";

/** The agent commits under this name, which is how its commits are told from the user's after a crash. */
export const AGENT_COMMITTER = {
  GIT_COMMITTER_NAME: "hedera-harness agent",
  GIT_COMMITTER_EMAIL: "agent@hedera-harness.invalid",
};

/** Takes commits made since `anchor` off the branch. Their work stays in the working tree, to be judged. */
export async function foldCommits(repo: Repo, anchor: string): Promise<string | undefined> {
  const head = await repo.head();
  if (head === anchor) return undefined;
  await moveHead(repo, head, anchor);
  return head;
}

/** The same after a crash, when the user may have committed too: those commits stay. */
export async function foldAgentCommits(repo: Repo, anchor: string, attempt: number): Promise<void> {
  const commits = (await readLog(repo, ["--first-parent", `${anchor}..HEAD`])).reverse();
  const unjudged = ({ committerEmail, trailers }: Commit): boolean =>
    committerEmail === AGENT_COMMITTER.GIT_COMMITTER_EMAIL || trailers.Attempt === String(attempt);
  if (!commits.some(unjudged) && !(await lastMovedByAgent(repo))) return;
  let tip = anchor;
  for (const commit of commits.filter((each) => !unjudged(each))) {
    const tree = await applyChanges(repo, tip, await diffTrees(repo, commit.parent ?? tip, commit.sha));
    const body = commit.message.slice(commit.subject.length).trim();
    tip = commit.parent === tip ? commit.sha : await createCommit(repo, tree, tip, { ...commit, body, trailers: {} });
  }
  await moveHead(repo, await repo.head(), tip);
}

/** A `git reset` leaves no commit to tell by, but the branch's reflog has the name. */
async function lastMovedByAgent(repo: Repo): Promise<boolean> {
  const ref = `refs/heads/${await repo.branch()}`;
  const mover = await repo.git(["log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--format=%ge", ref]);
  return mover === AGENT_COMMITTER.GIT_COMMITTER_EMAIL;
}
