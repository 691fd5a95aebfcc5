import type { EventOf, HarnessEvent } from "../core/events.ts";
import { readText } from "../core/files.ts";
import type { OpenFinding } from "../core/outcome.ts";
import type { Step } from "../core/step.ts";
import { sha256 } from "../core/text.ts";
import type { ResumePoint } from "../engine/ports.ts";
import { type Commit, harnessCommits, trailerValue } from "../git/commits.ts";
import { recordedCheckpoint } from "../git/delivery-record.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { briefHash, changedSince, deliveryOf, lastCheckpoint } from "../git/step-history.ts";
import { readAt } from "../git/trees.ts";
import { type Decision, isOwed, lastRevision } from "../governance/gates/decisions.ts";
import { readHistory } from "../governance/history.ts";
import type { Recipe } from "../recipe/types.ts";
import { isRunOf } from "../state/run-owner.ts";
import type { RunRecord, UnfinishedAttempt } from "../state/run-record.ts";

/** Which recipe a verdict was reached by. */
export interface RecipeIdentity {
  name: string;
  slug: string;
  /** Relative to the project. */
  path: string;
  /** A hash of the recipe's files that git does not hold, if there are any. No commit shows when they change. */
  uncommittedHash?: string;
  chain?: Recipe["chain"];
}

export async function identifyRecipe(
  branch: RunBranch,
  { name, slug, path, files, chain }: Recipe,
): Promise<RecipeIdentity> {
  const { repo } = branch;
  const committed = await readAt(repo, await branch.tip(), files);
  const texts = await Promise.all(files.filter((file) => !committed.has(file)).map(readText));
  const present = texts.filter((text) => text !== undefined);
  const uncommittedHash = present.length > 0 ? sha256(present.join("\0")).slice(0, 16) : undefined;
  return { name, slug, path: repo.toWorkspacePath(repo.toRepoPath(path)), uncommittedHash, chain };
}

/** The user may have mended the machine or an env file, which no commit shows. That cannot finish an agent's turn. */
function afterFailure(open: OpenFinding[]): ResumePoint {
  const needsAgent = open.some(
    ({ category, check }) => category === "agent" || category === "boundary" || check === "submodules",
  );
  return needsAgent ? { next: "continue", open } : { next: "recheck", isTentative: true, open };
}

const MOST_DIFF_LINES = 300;

/** Whether an attempt was begun for the step as it now stands, with the same brief and no revision since. */
export function isAttemptFor(unfinished: UnfinishedAttempt, step: Step): boolean {
  const isSameTask = unfinished.briefHash === briefHash(step) && unfinished.revision === step.revisions?.at(-1)?.id;
  return unfinished.step === step.id && isSameTask;
}

/** Reads from the commits and the journal how far a run has come. */
export class RunProgress {
  constructor(
    private readonly branch: RunBranch,
    private readonly record: RunRecord,
    readonly recipe: RecipeIdentity,
    private readonly steps: readonly Step[],
    private readonly history: () => readonly HarnessEvent[],
  ) {}

  /** Whether any step is undelivered, and the number of the next attempt. */
  async overview(): Promise<{ hasWork: boolean; nextAttempt: number }> {
    const commits = await this.commits();
    const committed = commits
      .filter(({ trailers }) => trailers.Run === this.branch.name)
      .map(({ trailers }) => trailers.Attempt);
    const numbers = [...committed, this.lastJudged()?.attempt].map((number) => Number(number) || 0);
    const deliveries = await Promise.all(this.steps.map((step) => this.delivery(commits, step)));
    const owed = await Promise.all(this.steps.map((step) => this.owesRevision(step)));
    return {
      hasWork: deliveries.includes(undefined) || owed.includes(true),
      nextAttempt: this.record.unfinished?.number ?? Math.max(0, ...numbers) + 1,
    };
  }

  /** Whether this brief has passed since it was last revised, so that there may be nothing left to change. */
  async hasEverPassed(step: Step): Promise<boolean> {
    const commits = (await this.lastRevision(step))?.since.toReversed() ?? (await this.commits());
    const passes = commits.filter(({ trailers }) => trailers.Verdict === "passed");
    return (await this.delivery(passes, step)) !== undefined;
  }

  /** How the brief has been edited since the agent last worked to it, as the lines of a diff. */
  async briefChanges(step: Step): Promise<string | undefined> {
    const { repo } = this.branch;
    const worked = (await this.commits()).filter(({ trailers }) => trailers.Kind !== "recheck");
    const last = lastCheckpoint(worked, step);
    if (!last || last.trailers.Brief === briefHash(step)) return undefined;
    if (!(await isRunOf(repo, last.trailers.Run, this.recipe, last.sha))) return undefined;
    // A task's id is its plan's path and then its name.
    const paths = [step.id, step.id.replace(/#[^#]*$/, "")].map(repo.toRepoPath);
    const { stdout } = await repo.tryGit(["diff-tree", "-p", last.sha, await this.branch.tip(), "--", ...paths]);
    const lines = stdout.toString().trimEnd().split("\n");
    const hunks = lines.findIndex((line) => line.startsWith("@@"));
    if (hunks < 0) return "Git does not have the earlier wording. Compare the brief with the work.";
    const rest = lines.length - hunks - MOST_DIFF_LINES;
    const more = rest > 0 ? [`And ${rest} more lines. The brief below is whole.`] : [];
    return [...lines.slice(hunks, hunks + MOST_DIFF_LINES), ...more].join("\n");
  }

  async resumePoint(step: Step): Promise<ResumePoint> {
    const commits = await this.commits();
    const judged = this.lastJudged();
    const open = judged?.step === step.id ? judged.open : [];
    const { unfinished } = this.record;
    const wasBegun = open.length > 0 || unfinished?.step === step.id;
    const hasWork = wasBegun || (await this.ifThisFeatures(lastCheckpoint(commits, step)));
    if (hasWork && (await this.owesRevision(step))) return { next: "revision", open };

    const delivery = await this.delivery(commits, step);
    if (delivery) {
      // The run's verdict is on its last commit, so whatever was committed after the last delivery is judged too.
      const stale = step === this.steps.at(-1) && (await this.isStale(delivery));
      return { next: stale ? "recheck" : undefined, open: [] };
    }
    if (unfinished && isAttemptFor(unfinished, step)) return { next: unfinished.kind, open };

    const failed = lastCheckpoint(commits, step);
    if (failed?.trailers.Verdict !== "failed" || failed.trailers.Run !== this.branch.name) {
      return open.length > 0
        ? afterFailure(open)
        : { next: (!step.revisions?.length && step.opensWith) || "first", open };
    }
    // The user may have fixed it, and a fresh clone does not know what was wrong. The checks find out for free.
    const isKnown = judged && judged.attempt >= Number(failed.trailers.Attempt);
    const touched = !isKnown || (await changedSince(this.branch.repo, failed, await this.branch.tip()));
    if (failed.trailers.Brief !== briefHash(step)) return { next: "continue", open };
    return touched ? { next: "recheck", open } : afterFailure(open);
  }

  private async commits(): Promise<Commit[]> {
    return harnessCommits(this.branch.repo, await this.branch.tip());
  }

  private async lastRevision(step: Step): Promise<Decision | undefined> {
    return step.revisions?.length ? lastRevision(await readHistory(this.branch), step) : undefined;
  }

  private async owesRevision(step: Step): Promise<boolean> {
    return isOwed(await this.lastRevision(step), step.id);
  }

  private async delivery(commits: readonly Commit[], step: Step): Promise<Commit | undefined> {
    const known = { checkpoint: lastCheckpoint(commits, step), ownRuns: [this.branch.name, this.record.baseBranch] };
    const recorded = await recordedCheckpoint(this.branch.repo, await this.branch.tip(), step, known);
    return this.ifThisFeatures(deliveryOf(recorded ? [recorded] : commits, step));
  }

  /** A lone brief usually sits at the default path, so there the recipe's name must match too. */
  private async ifThisFeatures(commit: Commit | undefined): Promise<Commit | undefined> {
    if (!commit || this.steps.length > 1) return commit;
    return (await isRunOf(this.branch.repo, commit.trailers.Run, this.recipe, commit.sha)) ? commit : undefined;
  }

  private async isStale(delivery: Commit): Promise<boolean> {
    const { chain } = this.recipe;
    const { Recipe, Checks, Network = chain?.writtenNetwork ?? chain?.network } = delivery.trailers;
    if (Network !== chain?.network) return true;
    if (Recipe !== trailerValue(this.recipe.path) || Checks !== this.recipe.uncommittedHash) return true;
    return changedSince(this.branch.repo, delivery, await this.branch.tip());
  }

  private lastJudged(): EventOf<"attempt.finished"> | undefined {
    return this.history().findLast((event) => event.type === "attempt.finished");
  }
}
