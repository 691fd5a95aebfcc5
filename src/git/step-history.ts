import { FaultError } from "../core/errors.ts";
import type { Step } from "../core/step.ts";
import { sha256 } from "../core/text.ts";
import { type Commit, readLog, readRunLog, trailerValue } from "./commits.ts";
import { replayEdits } from "./merge.ts";
import type { Repo } from "./repo.ts";

/** Line endings depend on the checkout, so they are no part of a brief. */
export const briefHash = (step: Step): string => sha256(step.brief.replace(/\r\n/g, "\n").trim()).slice(0, 16);

/** The newest checkpoint of this step among `commits`, which are newest first. */
export function lastCheckpoint(commits: readonly Commit[], step: Step): Commit | undefined {
  return commits.find(({ trailers }) => trailers.Verdict && trailers.Step === trailerValue(step.id));
}

/** The commit that delivered this very brief. */
export function deliveryOf(commits: readonly Commit[], step: Step): Commit | undefined {
  const commit = lastCheckpoint(commits, step);
  const { Verdict, Brief } = commit?.trailers ?? {};
  return Verdict === "passed" && Brief === briefHash(step) ? commit : undefined;
}

/** Whether the commit was rewritten, or anything but the harness's own bookkeeping has been committed since. */
export async function changedSince(repo: Repo, commit: Commit, tip: string): Promise<boolean> {
  const later = await readLog(repo, ["--max-count=200", `${commit.sha}..${tip}`]);
  return (
    [commit, ...later].some(({ tree, trailers }) => tree !== trailers.Tree) ||
    later.some(({ trailers }) => trailers.Verdict || trailers.Setup || trailers.Record?.startsWith("conflict"))
  );
}

export interface StepBase {
  /** The commit before the step's first failed attempt. */
  start: string;
  /** What the user vouches for: the tree before any failed attempt, with the user's own edits since laid over it. */
  trusted: string;
}

export async function stepBase(repo: Repo, tip: string, baseSha: string): Promise<StepBase> {
  const log = await readRunLog(repo, tip, baseSha, ["--max-count=1000"]);
  const unverified = await ownAndInherited(repo, sinceLastPass(log), baseSha);
  const oldestFailure = unverified.findLastIndex(({ trailers }) => trailers.Verdict);
  const start = unverified[oldestFailure]?.parent ?? tip;
  let trusted = start;
  for (const { sha, parent = sha, trailers } of unverified.slice(0, oldestFailure + 1).reverse()) {
    if (!trailers.Verdict) trusted = await replayEdits(repo, trusted, parent, sha);
  }
  return { start, trusted };
}

/** Newest first. */
function sinceLastPass(log: readonly Commit[]): Commit[] {
  const unverified: Commit[] = [];
  for (const commit of log) {
    const { Verdict, Tampered } = commit.trailers;
    if (Tampered && !commit.parent) {
      throw new FaultError({
        cause: "The last attempt weakened the checks, and this shallow clone lacks your version of them.",
        remedy: "Fetch the history, then run again to continue: git fetch --unshallow",
      });
    }
    if (Verdict === "passed" || !commit.parent) break;
    unverified.push(commit);
  }
  return unverified;
}

/** Failures before the base count if they lead straight up to it, or are of a run branch that this one grew from. */
async function ownAndInherited(repo: Repo, unverified: Commit[], baseSha: string): Promise<Commit[]> {
  const base = unverified.findIndex(({ sha }) => sha === baseSha);
  if (base < 0 || !unverified.slice(base).some(({ trailers }) => trailers.Verdict)) return unverified;
  const atBase = await repo.git(["branch", "--format=%(refname:lstrip=2)", "--points-at", baseSha]);
  const lineage = new Set([...atBase.split("\n"), ...unverified.map(({ trailers }) => trailers.Base?.split(" ")[1])]);
  const inherited = unverified.findLastIndex(({ trailers }) => trailers.Verdict && lineage.has(trailers.Run));
  const end = unverified.findIndex(({ trailers }, at) => at >= base && at > inherited && !trailers.Verdict);
  return end < 0 ? unverified : unverified.slice(0, end);
}
