import { type Commit, type CommitText, createCommit } from "./commits.ts";
import { replayEdits } from "./merge.ts";
import type { Repo } from "./repo.ts";

/** A stretch of a run's commits that becomes one. */
export interface Stretch {
  /** Oldest first. */
  commits: Commit[];
  /** The checkpoint that delivered its step. */
  pass: Commit;
}

export const squashBranchName = (runBranch: string): string => runBranch.replace(/^harness\/\w+-/, "harness/squash-");

/**
 * Cuts a run's commits (oldest first) wherever it moved on from a passed step. Set-up and the user's commits go with
 * the work that they led to, and proofs and decisions with the work that they are about.
 */
export function stretchesOf(commits: readonly Commit[]): Stretch[] {
  const stretches: Stretch[] = [];
  let loose: Commit[] = [];
  for (const commit of commits) {
    const { Verdict, Step, Record, Gate } = commit.trailers;
    const last = stretches.at(-1);
    if (last && loose.length === 0 && (Record || Gate)) {
      last.commits.push(commit);
      continue;
    }
    loose.push(commit);
    if (Verdict !== "passed") continue;
    // A step that was only checked again, after an earlier one was reworked, has nothing of its own to show.
    const isBuilt = loose.some(({ trailers }) => trailers.Verdict && trailers.Kind !== "recheck");
    const isSameStep = last?.pass.trailers.Step === Step;
    if (last && (isSameStep || !isBuilt)) last.commits.push(...loose);
    else stretches.push({ commits: loose, pass: commit });
    if (last && isSameStep) last.pass = commit;
    loose = [];
  }
  stretches.at(-1)?.commits.push(...loose);
  return stretches;
}

const isAncestor = async (repo: Repo, older: string, newer: string): Promise<boolean> =>
  (await repo.tryGit(["merge-base", "--is-ancestor", older, newer])).ok;

/** The run's base, moved up by what the user merged in, so that other people's work does not show as the feature's. */
export async function newestBase(repo: Repo, base: string, commits: readonly Commit[]): Promise<string> {
  let newest = base;
  const first = commits[0]?.sha ?? base;
  for (const { sha, merged } of commits) {
    for (const parent of merged ? (await repo.git(["rev-parse", `${sha}^@`])).split("\n") : []) {
      if ((await isAncestor(repo, newest, parent)) && !(await isAncestor(repo, first, parent))) newest = parent;
    }
  }
  return newest;
}

/** Makes a commit for each stretch and moves no branch. The same run gives the same commits, as their dates are its own. */
export async function commitStretches(
  repo: Repo,
  base: string,
  stretches: readonly Stretch[],
  describe: (stretch: Stretch) => CommitText,
): Promise<{ sha: string; subject: string }[]> {
  const made: { sha: string; subject: string }[] = [];
  for (const stretch of stretches) {
    const end = stretch.commits.at(-1) ?? stretch.pass;
    const had = await repo.git(["merge-base", end.sha, base]);
    const tree = had === base ? end.tree : await replayEdits(repo, end.tree, had, base);
    const text = describe(stretch);
    // As after a rebase, the trailer names the tree that was judged, even where a later merge has been laid under it.
    const trailers = { ...text.trailers, Tree: end.tree };
    const sha = await createCommit(repo, tree, [made.at(-1)?.sha ?? base], { ...text, trailers, date: end.date });
    made.push({ sha, subject: text.subject });
  }
  return made;
}
