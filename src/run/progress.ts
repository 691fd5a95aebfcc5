import type { HarnessEvent } from "../core/events.ts";
import type { Step } from "../core/step.ts";
import type { Standing } from "../engine/ports.ts";
import { type Commit, harnessCommits, trailerValue } from "../git/commits.ts";
import { briefHash, changedSince, deliveryOf, lastCheckpoint } from "../git/step-history.ts";
import type { Recipe } from "../recipe/types.ts";
import type { Custody } from "../workspace/custody.ts";
import { uncommittedChecksHash } from "../workspace/frozen-checks.ts";

/** Reads from the commits and the journal how far a run has come. */
export class RunProgress {
  constructor(
    private readonly custody: Custody,
    private readonly recipe: Recipe,
    private readonly steps: readonly Step[],
    private readonly history: () => readonly HarnessEvent[],
  ) {}

  delivery(commits: readonly Commit[], step: Step): Commit | undefined {
    return deliveryOf(commits, step, this.steps.length === 1 ? this.recipe.slug : undefined);
  }

  nextAttempt(commits: readonly Commit[]): number {
    const { record } = this.custody;
    const committed = commits
      .filter(({ trailers }) => trailers.Run === record.branch)
      .map(({ trailers }) => trailers.Attempt);
    const numbers = [...committed, this.lastJudged()?.attempt].map((number) => Number(number) || 0);
    return record.unfinished?.number ?? Math.max(0, ...numbers) + 1;
  }

  async standing(step: Step): Promise<Standing> {
    const { repo, record, worktree } = this.custody;
    const commits = await harnessCommits(repo);
    const delivery = this.delivery(commits, step);
    if (delivery) {
      // The run's verdict is on its last commit, so whatever was committed after the last delivery is judged too.
      const stale = step === this.steps.at(-1) && (await this.isStale(delivery));
      return { next: stale ? "recheck" : undefined, open: [] };
    }
    const judged = this.lastJudged();
    const open = judged?.step === step.id ? judged.open : [];
    const { unfinished } = record;
    if (unfinished?.step === step.id && unfinished.briefHash === briefHash(step))
      return { next: unfinished.kind, open };

    const failed = lastCheckpoint(commits, step)?.trailers;
    if (failed?.Verdict !== "failed" || failed.Run !== record.branch)
      return { next: open.length > 0 ? "continue" : (step.opensWith ?? "first"), open };
    // The user may have fixed it, and a fresh clone does not know what was wrong. The checks find out for free.
    const touched = record.judged !== (await this.custody.fingerprint(await worktree.snapshot()));
    return { next: touched && failed.Brief === briefHash(step) ? "recheck" : "continue", open };
  }

  private async isStale(delivery: Commit): Promise<boolean> {
    const { repo } = this.custody;
    const { Recipe, Checks } = delivery.trailers;
    return (
      Recipe !== trailerValue(repo.toWorkspacePath(repo.toRepoPath(this.recipe.path))) ||
      Checks !== (await uncommittedChecksHash(repo, this.recipe)) ||
      changedSince(repo, delivery)
    );
  }

  private lastJudged(): Extract<HarnessEvent, { type: "attempt.finished" }> | undefined {
    return this.history().findLast((event) => event.type === "attempt.finished");
  }
}
