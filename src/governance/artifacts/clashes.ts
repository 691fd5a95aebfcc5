import type { Repo } from "../../git/repo.ts";
import { diffTrees, readAt } from "../../git/trees.ts";
import { AGENT_COMMITTER } from "../../workspace/agent-commits.ts";
import type { History } from "../history.ts";

/** Someone else's version of a file that the run has written. */
export interface Clash {
  path: string;
  /** The commits that hold each version. */
  ours: string;
  theirs: string;
}

export async function versionAt(repo: Repo, commit: string, path: string): Promise<Buffer | undefined> {
  return (await readAt(repo, commit, [path])).get(path);
}

export const isSame = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? one.equals(other) : one === other;

/** What others committed while the agent worked. Those commits were folded into its work, so only the reflog has them. */
async function foldedCommits(repo: Repo, history: History): Promise<{ sha: string; parent: string; onto: string }[]> {
  const reflog = await repo.tryGit([
    "log",
    "--walk-reflogs",
    "--format=%H%x09%P%x09%ce%x09%gs",
    `refs/heads/${history.branch}`,
    "--",
  ]);
  const kept = new Set([history.base, ...history.commits.map(({ sha }) => sha)]);
  const folded = [];
  let onto: string | undefined;
  for (const entry of reflog.stdout.toString().split("\n")) {
    const [sha = "", parents = "", committer, action = ""] = entry.split("\t");
    if (!action.startsWith("commit")) onto = action === "hedera-harness" && kept.has(sha) ? sha : undefined;
    else if (kept.has(sha)) onto = undefined;
    else if (onto && committer !== AGENT_COMMITTER.GIT_COMMITTER_EMAIL) {
      folded.push({ sha, parent: parents.split(" ")[0] || onto, onto });
    }
  }
  return folded;
}

/** The folded changes that the agent then wrote over. */
async function overwritten(repo: Repo, history: History, isArtifact: (path: string) => boolean): Promise<Clash[]> {
  const { commits, changedBy } = history;
  const clashes: Clash[] = [];
  const seen = new Set<string>();
  for (const { sha, parent, onto } of await foldedCommits(repo, history)) {
    const checkpoint = commits
      .slice(commits.findIndex((each) => each.sha === onto) + 1)
      .find(({ trailers }) => trailers.Step);
    for (const path of (await changedBy({ sha, parent })).filter((each) => isArtifact(each) && !seen.has(each))) {
      seen.add(path);
      const kept = !checkpoint || isSame(await versionAt(repo, checkpoint.sha, path), await versionAt(repo, sha, path));
      if (!kept) clashes.push({ path, ours: "HEAD", theirs: sha });
    }
  }
  return clashes;
}

/** Optimistic locking: nothing is held, and other writers are looked for afterwards, here and on the base branch. */
export async function findClashes(
  repo: Repo,
  history: History,
  isArtifact: (path: string) => boolean,
): Promise<Clash[]> {
  const written = new Map<string, string>();
  const later = new Map<string, Clash>();
  for (const commit of history.commits) {
    for (const path of (await history.changedBy(commit)).filter(isArtifact)) {
      const ours = written.get(path);
      if (commit.trailers.Step ?? commit.trailers.Record) {
        written.set(path, commit.sha);
        later.delete(path);
      } else if (ours) later.set(path, { path, ours, theirs: commit.sha });
    }
  }
  const clashes = [...later.values(), ...(await overwritten(repo, history, isArtifact))];

  const base = history.commits.find(({ trailers }) => trailers.Base)?.trailers.Base?.split(" ")[1];
  const fork = base && written.size > 0 ? await repo.tryGit(["merge-base", "HEAD", `refs/heads/${base}`]) : undefined;
  if (!base || !fork?.ok) return clashes;
  const theirs = await repo.git(["rev-parse", `refs/heads/${base}`]);
  const moved = (await diffTrees(repo, fork.stdout.toString().trim(), theirs)).map(({ path }) =>
    repo.toWorkspacePath(path),
  );
  return [...clashes, ...moved.filter((path) => written.has(path)).map((path) => ({ path, ours: "HEAD", theirs }))];
}
