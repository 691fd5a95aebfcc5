import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { FaultError } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { listSome, sha256 } from "../core/text.ts";
import type { Repo } from "../git/repo.ts";
import { branchFault, idleBranches } from "../git/run-branch.ts";
import { applyChanges, diffTrees } from "../git/trees.ts";
import { journalOf, readJournal } from "../state/journal.ts";
import { runDirOf, runStateDirOf } from "../state/paths.ts";
import { type RunRecord, saveRecord } from "../state/run-record.ts";
import { foldAgentCommits, foldCommits } from "./agent-commits.ts";
import { dirt } from "./checkout.ts";
import { restoreChecks, thawChecks } from "./frozen-checks.ts";
import { restoreGitSettings, sealGitSettings } from "./git-settings.ts";
import { IgnoredFiles } from "./ignored-files.ts";
import type { RestoreOptions } from "./sealed-files.ts";
import { listStashes, restoreStashes } from "./stashes.ts";
import { Worktree } from "./worktree.ts";

/** A run's hold on the working tree: it lends the tree to the agent, and takes it back with only the work left in it. */
export class Custody {
  readonly ignored: IgnoredFiles;
  readonly runStateDir: string;
  /** Until the tree has been taken back from the agent, nothing may be touched, and the next run treats it as a crash. */
  private lent = false;

  private constructor(
    readonly repo: Repo,
    readonly record: RunRecord,
    readonly worktree: Worktree,
    private readonly emit: Emit,
  ) {
    this.runStateDir = runStateDirOf(repo.stateDir, record.runId);
    this.ignored = new IgnoredFiles(repo, worktree);
  }

  /** The caller holds the lock, which is what makes one index per workspace enough. */
  static async open(repo: Repo, record: RunRecord, emit: Emit): Promise<Custody> {
    const worktree = await Worktree.open(repo, join(repo.stateDir, "index"), record.active);
    const custody = new Custody(repo, record, worktree, emit);
    await custody.ignored.reveal();
    return custody;
  }

  save(changes: Partial<RunRecord> = {}): Promise<void> {
    return saveRecord(this.repo.stateDir, Object.assign(this.record, changes));
  }

  /** A new folder for what is about to be reverted. */
  asideFolder(): string {
    const attempt = this.record.unfinished?.number ?? 0;
    return join(runDirOf(this.repo.workspace, this.record.runId), "undone", `attempt-${attempt}-${Date.now()}`);
  }

  /** The tree, and with it the ignored files that the agent wrote, which can change a verdict too. */
  async fingerprint(tree: string): Promise<string> {
    return sha256(`${tree}\n${(await this.ignored.written()).stamp}`);
  }

  /** Runs the agent, and however that ends, undoes what it may not do. Returns the check files that it had edited. */
  async lend(work: () => Promise<void>): Promise<string[]> {
    const [anchor, idle, stashes] = await Promise.all([
      this.repo.head(),
      idleBranches(this.repo),
      listStashes(this.repo),
      this.ignored.agentStarts(),
      sealGitSettings(this.repo, this.runStateDir),
    ]);
    this.lent = true;
    const failure = await work().then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    await this.undoGitSettings(false);
    await this.ignored.reveal();
    await this.removeStaleLocks();
    if ((await restoreStashes(this.repo, stashes)) > 0) {
      this.emit({ type: "notice", kind: "undone", message: "The agent took from your git stash. It is back." });
    }
    const fault = await branchFault(this.repo, this.record.branch, idle);
    if (fault) {
      if (this.record.unfinished) this.record.unfinished.generated = undefined;
      await this.save();
      throw new FaultError(fault);
    }
    const folded = await foldCommits(this.repo, anchor);
    if (folded) {
      const message = `Commits made while the agent worked (up to ${folded.slice(0, 7)}) are folded into the checkpoint.`;
      this.emit({ type: "notice", kind: "note", message });
    }
    const undone = await this.undoCheckEdits("The agent changed");
    await this.takeStock();
    this.lent = false;
    if (failure) throw failure.error;
    return undone;
  }

  /** Runs `work` with the working tree at `base`, and then puts back what was there. */
  async shelving<Result>(base: string, work: () => Promise<Result>): Promise<Result> {
    await this.save({ shelved: { base, tree: await this.worktree.snapshot() } });
    try {
      await this.worktree.checkOut(base);
      return await work();
    } finally {
      await this.unshelve();
    }
  }

  /** Does for a crashed invocation what it would have done on its way out. */
  async recover(): Promise<void> {
    const { repo, record } = this;
    await this.removeStaleLocks();
    const journal = await readJournal(journalOf(this.runStateDir));
    const number = record.unfinished?.number;
    if (journal.some((event) => event.type === "attempt.finished" && event.attempt === number)) {
      record.unfinished = undefined;
    }
    await this.undoGitSettings(true);
    await this.unshelve();
    if (record.unfinished) {
      const { anchor } = record.unfinished;
      await foldAgentCommits(repo, anchor, record.unfinished.number);
      const committed = new Set((await diffTrees(repo, anchor, "HEAD")).map(({ path }) => join(repo.root, path)));
      const advice = " If the edit was yours, copy it back and commit it, then run again.";
      const edited = new Set<string>();
      await this.undoCheckEdits(
        "The run was cut short, so this counts as the agent's edit to",
        advice,
        async (changes) => {
          for (const { path } of changes) if (committed.has(path)) edited.add(repo.toRepoPath(path));
          return [...committed];
        },
      );
      await thawChecks(this.runStateDir);
      await this.worktree.track("HEAD");
      await this.worktree.revert("HEAD", this.asideFolder(), ({ path }) => edited.has(path));
    }
    await this.takeStock();
    await this.release();
  }

  /** Leaves the project to the user. Unfinished work stays in the tree, and is noted so that the next run accepts it. */
  async release(): Promise<void> {
    if (this.lent) return;
    await this.unshelve();
    await this.ignored.reveal();
    if (this.record.unfinished) await this.undoCheckEdits("A command changed");
    await thawChecks(this.runStateDir);
    await this.worktree.publish();
    await this.save({ active: false, leftover: await dirt(this.repo) });
  }

  async undoCheckEdits(who: string, advice = "", tolerate?: RestoreOptions["tolerate"]): Promise<string[]> {
    const savedAt = this.asideFolder();
    const paths = await restoreChecks(this.repo, this.runStateDir, savedAt, tolerate);
    if (paths.length > 0) {
      const message = `${who} ${listSome(paths, 20)}. Your checks decide, so that was saved aside and undone.${advice}`;
      this.emit({ type: "notice", kind: "undone", message, savedAt });
    }
    return paths;
  }

  /** A git that was killed leaves its lock, and every process of the run has been ended by now. */
  private async removeStaleLocks(): Promise<void> {
    const { gitDir, commonDir } = this.repo;
    const locked = [join(gitDir, "HEAD"), join(gitDir, "index"), join(commonDir, "refs/heads", this.record.branch)];
    await Promise.all(locked.map((file) => rm(`${file}.lock`, { force: true })));
  }

  private async undoGitSettings(crashed: boolean): Promise<void> {
    // Not in the run's folder, which people upload: a CI checkout keeps its token in git's config.
    const savedAt = join(this.runStateDir, "undone", basename(this.asideFolder()));
    const paths = await restoreGitSettings(this.repo, this.runStateDir, { saveTo: savedAt, crashed });
    if (paths.length === 0) return;
    const message = `The agent changed git's config or hooks (${listSome(paths)}). That was saved aside and undone.`;
    this.emit({ type: "notice", kind: "undone", message, savedAt });
  }

  private async unshelve(): Promise<void> {
    const { repo, worktree, record } = this;
    if (!record.shelved) return;
    const work = await diffTrees(repo, record.shelved.base, record.shelved.tree);
    await worktree.checkOut(await applyChanges(repo, await worktree.snapshot(), work));
    await this.save({ shelved: undefined });
  }

  private async takeStock(): Promise<void> {
    await this.worktree.track("HEAD");
    await this.worktree.snapshot();
    const exposed = await this.ignored.agentStopped();
    if (exposed.length === 0) return;
    const message = `Git no longer ignores your ${listSome(exposed, 10)}. The run commits none of that, but git add would.`;
    this.emit({ type: "notice", kind: "review", message });
    await this.takeStock();
  }
}
