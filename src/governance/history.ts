import { type Commit, harnessCommits, readRunLog, trailerValue } from "../git/commits.ts";
import { isDeliveryRecord } from "../git/delivery-record.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { diffTrees } from "../git/trees.ts";

/** The run branch's own commits, the user's among them. Gates need nothing else to know where they stand. */
export interface History {
  branch: string;
  /** The commit that the run began on. */
  base: string;
  tip: string;
  /** Oldest first. */
  commits: Commit[];
  /** The workspace-relative paths that a commit changed, less the record of its own pass. */
  changedBy(commit: Pick<Commit, "sha" | "parent">): Promise<string[]>;
}

export async function readHistory(runBranch: Pick<RunBranch, "repo" | "name" | "tip">): Promise<History> {
  const { repo, name: branch } = runBranch;
  const tip = await runBranch.tip();
  const ours = await harnessCommits(repo, tip);
  const first = ours.findLast(({ trailers }) => trailers.Run === branch);
  const baseSha = first?.trailers.Base?.split(" ")[0] ?? tip;
  const log = first ? await readRunLog(repo, tip, baseSha, first.parent ? [`^${first.parent}`] : []) : [];
  const unreverted = new Set(ours.map(({ sha }) => sha));
  const changes = new Map<string, string[]>();
  return {
    branch,
    base: first ? (first.parent ?? first.sha) : tip,
    tip,
    // A reverted commit no longer speaks for the harness.
    commits: log.reverse().map((commit) => (unreverted.has(commit.sha) ? commit : { ...commit, trailers: {} })),
    async changedBy({ sha, parent = sha }) {
      const range = `${parent}..${sha}`;
      const paths =
        changes.get(range) ?? (await diffTrees(repo, parent, sha)).map(({ path }) => repo.toWorkspacePath(path));
      changes.set(range, paths);
      return paths.filter((path) => !isDeliveryRecord(path));
    },
  };
}

export const isAttemptAt = ({ trailers }: Commit, step: string): boolean => trailers.Step === trailerValue(step);

/** The commit that a gate would be about: the newest that is not a decision or a record of the harness's. */
export function workCommit({ commits, base }: History): string {
  return commits.findLast(({ trailers }) => !trailers.Gate && !trailers.Record)?.sha ?? base;
}

/** Every path that a passed attempt changed. */
export async function deliveredPaths({ commits, changedBy }: History): Promise<string[]> {
  const passed = commits.filter(({ trailers }) => trailers.Verdict === "passed");
  return (await Promise.all(passed.map(changedBy))).flat();
}
