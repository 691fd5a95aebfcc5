import type { Repo } from "../../git/repo.ts";
import { diffTrees, readAt } from "../../git/trees.ts";
import type { History } from "../history.ts";

/** Someone else's version of a file that the run has written. */
export interface Clash {
  path: string;
  /** The commits that hold each version. */
  ours: string;
  theirs: string;
  /** `theirs` is a commit on the run branch, made after `ours`. */
  isLaterCommit?: boolean;
}

export async function versionAt(repo: Repo, commit: string, path: string): Promise<Buffer | undefined> {
  return (await readAt(repo, commit, [path])).get(path);
}

export const isSame = (one: Buffer | undefined, other: Buffer | undefined): boolean =>
  one && other ? one.equals(other) : one === other;

/** What others committed while the agent worked, in files that it wrote too. Its version is the one in the checkpoint. */
async function overwritten(
  { commits, changedBy, tip }: History,
  isArtifact: (path: string) => boolean,
): Promise<Clash[]> {
  const clashes: Clash[] = [];
  for (const { sha, parent, trailers } of commits) {
    if (!trailers.Joined || !parent) continue;
    const [byOthers, byAgent] = await Promise.all([
      changedBy({ sha: parent, parent: trailers.Joined }),
      changedBy({ sha, parent }),
    ]);
    const both = byAgent.filter((path) => isArtifact(path) && byOthers.includes(path));
    clashes.push(...both.map((path) => ({ path, ours: tip, theirs: parent })));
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
      } else if (ours) later.set(path, { path, ours, theirs: commit.sha, isLaterCommit: true });
    }
  }
  const clashes = [...later.values(), ...(await overwritten(history, isArtifact))];

  const base = history.commits.find(({ trailers }) => trailers.Base)?.trailers.Base?.split(" ")[1];
  const fork =
    base && written.size > 0 ? await repo.tryGit(["merge-base", history.tip, `refs/heads/${base}`]) : undefined;
  if (!base || !fork?.ok) return clashes;
  const theirs = await repo.git(["rev-parse", `refs/heads/${base}`]);
  const moved = (await diffTrees(repo, fork.stdout.toString().trim(), theirs)).map(({ path }) =>
    repo.toWorkspacePath(path),
  );
  return [
    ...clashes,
    ...moved.filter((path) => written.has(path)).map((path) => ({ path, ours: history.tip, theirs })),
  ];
}
