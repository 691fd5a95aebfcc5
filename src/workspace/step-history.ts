import type { Step } from "../core/step.ts";
import { sha256 } from "../core/text.ts";
import { slugOfBranch } from "./branch.ts";
import { type Commit, readLog, trailerValue } from "./history.ts";
import type { Repo } from "./repo.ts";
import { applyChanges, diffTrees } from "./trees.ts";

/** Line endings depend on the checkout, so they are no part of a brief. */
export const briefHash = (step: Step): string => sha256(step.brief.replace(/\r\n/g, "\n").trim()).slice(0, 16);

/** The newest checkpoint of this step among `commits`, which are newest first. */
export function lastCheckpoint(commits: readonly Commit[], step: Step): Commit | undefined {
  return commits.find(({ trailers }) => trailers.Verdict && trailers.Step === trailerValue(step.id));
}

/**
 * The commit that delivered this very brief. A lone brief usually sits at the default path, so there the recipe's
 * name (`slug`) must match too.
 */
export function deliveryOf(commits: readonly Commit[], step: Step, slug?: string): Commit | undefined {
  const commit = lastCheckpoint(commits, step);
  const { Verdict, Brief, Run } = commit?.trailers ?? {};
  return Verdict === "passed" && Brief === briefHash(step) && (!slug || slug === slugOfBranch(Run))
    ? commit
    : undefined;
}

/** Whether anything but the harness's own bookkeeping has been committed since. */
export async function changedSince(repo: Repo, commit: string): Promise<boolean> {
  const later = await readLog(repo, ["--max-count=200", `${commit}..HEAD`]);
  return later.some(
    ({ trailers }) => !trailers.Run || trailers.Verdict || trailers.Setup || trailers.Record?.startsWith("conflict"),
  );
}

export interface StepBase {
  /** The commit before the step's first failed attempt. */
  start: string;
  /** What the user vouches for: the tree before any failed attempt, with the user's own commits since laid over it. */
  trusted: string;
}

export async function stepBase(repo: Repo, baseSha: string): Promise<StepBase> {
  // Newest first, back to the last pass. A run begun on a failed run's branch inherits its unverified work.
  const unverified: Commit[] = [];
  let inherited = false;
  for (const commit of await readLog(repo, ["--first-parent", "--max-count=1000", "HEAD"])) {
    inherited ||= commit.sha === baseSha;
    if (commit.trailers.Verdict === "passed" || !commit.parent || (inherited && !commit.trailers.Verdict)) break;
    unverified.push(commit);
  }
  const head = await repo.head();
  const oldestFailure = unverified.findLastIndex(({ trailers }) => trailers.Verdict);
  const start = unverified[oldestFailure]?.parent ?? head;
  let trusted = start;
  for (const { sha, parent = sha, trailers } of unverified.slice(0, oldestFailure + 1).reverse()) {
    if (!trailers.Verdict) trusted = await applyChanges(repo, trusted, await diffTrees(repo, parent, sha));
  }
  return { start, trusted };
}
