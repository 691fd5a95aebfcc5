import { rm } from "node:fs/promises";
import { join } from "node:path";
import { FaultError } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { listSome, sha256 } from "../core/text.ts";
import { foldAgentCommits, foldCommits } from "./agent-commits.ts";
import { branchFault, idleBranches } from "./branch.ts";
import { restoreChecks, thawChecks } from "./frozen-checks.ts";
import { restoreGitSettings, sealGitSettings } from "./git-settings.ts";
import { IgnoredFiles } from "./ignored-files.ts";
import { journalOf, readJournal } from "./journal.ts";
import { dirt } from "./readiness.ts";
import type { Repo } from "./repo.ts";
import { type RunRecord, saveRecord } from "./run-record.ts";
import type { RestoreOptions } from "./sealed-files.ts";
import { runDirOf, runStateDirOf } from "./state.ts";
import { applyChanges, diffTrees } from "./trees.ts";
import { Worktree } from "./worktree.ts";

/** A run's hold on the working tree: it lends the tree to the agent, and takes it back with only the work left in it. */
export class Custody {
  readonly ignored: IgnoredFiles;
  readonly runStateDir: string;
  /** Set when the agent has left the branch. Nothing may then be touched, and the next run treats it as a crash. */
  private adrift = false;

  private constructor(
    readonly repo: Repo,
    readonly record: RunRecord,
    readonly worktree: Worktree,
    private readonly emit: Emit,
  ) {
    this.runStateDir = runStateDirOf(repo.stateDir, record.runId);
    this.ignored = new IgnoredFiles(repo, worktree, this.runStateDir);
  }

  /** The caller holds the lock, which is what makes one index per workspace enough. */
  static async open(repo: Repo, record: RunRecord, emit: Emit): Promise<Custody> {
    return new Custody(repo, record, await Worktree.open(repo, join(repo.stateDir, "index"), record.active), emit);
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
    const [anchor, idle] = await Promise.all([
      this.repo.head(),
      idleBranches(this.repo),
      this.ignored.agentStarts(),
      sealGitSettings(this.repo, this.runStateDir),
    ]);
    const failure = await work().then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    await this.undoGitSettings();
    const fault = await branchFault(this.repo, this.record.branch, idle);
    if (fault) {
      this.adrift = true;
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
    for (const lock of [join(repo.gitDir, "HEAD.lock"), join(repo.commonDir, "refs/heads", `${record.branch}.lock`)]) {
      await rm(lock, { force: true });
    }
    const journal = await readJournal(journalOf(this.runStateDir));
    const number = record.unfinished?.number;
    if (journal.some((event) => event.type === "attempt.finished" && event.attempt === number)) {
      record.unfinished = undefined;
    }
    await this.undoGitSettings();
    await this.unshelve();
    await this.ignored.reveal();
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
    if (this.adrift) return;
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

  private async undoGitSettings(): Promise<void> {
    const savedAt = this.asideFolder();
    const paths = await restoreGitSettings(this.repo, this.runStateDir, savedAt);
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
    await this.ignored.agentStopped();
  }
}
