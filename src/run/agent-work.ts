import { existsSync } from "node:fs";
import { join } from "node:path";
import { isOverlayFile, wasOverlaid } from "../agents/overlay.ts";
import { FaultError } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { listSome, sha256 } from "../core/text.ts";
import { OUTPUT_FOLDER } from "../frameworks/generated-files.ts";
import { replayEdits } from "../git/merge.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { diffTrees, revertPaths, treeOf } from "../git/trees.ts";
import { artifactMatcher } from "../governance/artifacts/templates.ts";
import { type RunRecord, saveRecord, type Work } from "../state/run-record.ts";
import type { AgentWorkspace, SideEffects } from "../workspace/agent-workspace.ts";
import { isEnvFile } from "../workspace/env-files.ts";
import { checkFileTest } from "../workspace/user-files.ts";

/** The work, with all else that the agent has left and that can change a verdict. */
export interface WorkView extends Work {
  ignored: string[];
  sideEffects: SideEffects;
}

/** The agent's work in a run: one tree on top of the branch, kept the same in its workspace and in the run's record. */
export class AgentWork {
  /** What the last turn did beside its tree. */
  sideEffects: SideEffects = { given: [], behindLinks: [] };
  /** The ignored paths that the agent wrote, less its builds' results. Relative to the project. */
  ignored: string[] = [];
  /** The check files that it has edited since it was last told so. */
  undone: string[] = [];
  readonly isCheckFile: (path: string) => boolean;
  private readonly emit: Emit;
  /** The agent has been started since the last look at its files. */
  private isInDoubt = false;
  private sideEffectsSoFar = (): SideEffects => this.sideEffects;

  private constructor(
    readonly agent: AgentWorkspace,
    private readonly branch: RunBranch,
    private readonly record: RunRecord,
    private work: Work | undefined,
    /** The newest commit that is known to have the recipe as it was loaded. */
    private recipeCommit: string,
  ) {
    this.emit = agent.session.emit;
    this.isCheckFile = checkFileTest(branch.repo, agent.session.recipe);
  }

  static async open(agent: AgentWorkspace, branch: RunBranch, record: RunRecord): Promise<AgentWork> {
    const work = await agent.findWork(record);
    // Both copies of the work are gone, so the agent has to do it again.
    if (record.work && !work) record.unfinished = undefined;
    return new AgentWork(agent, branch, record, work, await branch.tip());
  }

  /** The tree, and with it the ignored files that the agent wrote, which can change a verdict too. */
  fingerprint(tree: string): string {
    return sha256([tree, ...this.ignored].join("\0"));
  }

  /** A new folder for what is about to be reverted. */
  asideFolder(): string {
    return join(this.agent.session.runDir, "undone", `attempt-${this.record.unfinished?.number ?? 0}-${Date.now()}`);
  }

  /** Runs a turn of the agent, and then reads what it left. */
  async turn<Result>(run: () => Promise<Result>): Promise<Result> {
    await this.agent.refresh();
    this.sideEffectsSoFar = this.agent.watchSideEffects();
    this.isInDoubt = true;
    const result = await run();
    this.agent.session.signal.throwIfAborted();
    await this.look();
    this.sideEffects = this.sideEffectsSoFar();
    await this.listIgnored();
    if (this.work) await this.set(await this.withUsersChecks(this.work));
    return result;
  }

  /** `work`, as the last turn has left it. */
  view(work: Work): WorkView {
    return { ...work, ignored: this.ignored, sideEffects: this.sideEffects };
  }

  /** What `view` would give if the turn ended now. None of the agent's files is touched. */
  async peek({ base }: Work): Promise<WorkView> {
    const { agent, branch } = this;
    const isOurs = (path: string): boolean =>
      this.isCheckFile(path) || (isOverlayFile(path) && wasOverlaid(agent.session));
    const tree = await revertPaths(branch.repo, await agent.snapshot(base), base, isOurs);
    const sideEffects = this.sideEffectsSoFar();
    const ignored = (await this.writtenIgnored(sideEffects)).filter((path) => !isOverlayFile(path) || !isOurs(path));
    return { base, tree, ignored, sideEffects: this.withoutOwnFiles(sideEffects) };
  }

  /** The work on top of the branch as it is now. In the files that are `theAgents`, its version wins over a commit's. */
  async update(theAgents: readonly string[] = []): Promise<Work> {
    const { repo } = this.branch;
    const tip = await this.branch.tip();
    if (this.work && !this.agent.isInUse()) {
      await this.agent.checkOut(this.work);
      await this.listIgnored();
      await this.set(await this.withUsersChecks(this.work));
    }
    await this.requireSameRecipe(tip);
    const { base, tree } = this.work ?? { base: tip, tree: await treeOf(repo, tip) };
    return this.set({ base: tip, tree: base === tip ? tree : await this.join({ base, tree }, tip, theAgents) });
  }

  /** Makes this the work. The record comes first, so that a crash halfway through the files loses nothing. */
  async set(work: Work): Promise<Work> {
    this.work = work;
    const { base, tree } = this.record.work ?? {};
    if (base !== work.base || tree !== work.tree || this.record.workspaces !== this.agent.slot) {
      await saveRecord(this.branch.repo.stateDir, this.record, { work, workspaces: this.agent.slot });
    }
    await this.agent.checkOut(work);
    return work;
  }

  /** The evaluator works where the agent does, away from the files that the app is served from. */
  async lendToEvaluator(work: Work): Promise<() => Promise<string[]>> {
    await this.set(work);
    await this.agent.refresh();
    return () => this.agent.undoEvaluatorEdits(work, this.asideFolder());
  }

  /** The work as last seen. Before the first `update`, that is what an earlier invocation left, if anything. */
  current(): Work | undefined {
    return this.work;
  }

  /** Notes what an interrupted agent left, or else frees the workspaces for another run. Call it when nothing runs. */
  async close(): Promise<void> {
    const { repo } = this.branch;
    if (this.isInDoubt) await this.look();
    const isFinished = !this.work || this.work.tree === (await treeOf(repo, this.work.base));
    await saveRecord(repo.stateDir, this.record, { work: isFinished ? undefined : this.work });
    if (isFinished) await this.agent.markFinished();
  }

  private async look(): Promise<void> {
    if (this.work) this.work = { base: this.work.base, tree: await this.agent.snapshot(this.work.base) };
    this.isInDoubt = false;
  }

  private async writtenIgnored({ given }: SideEffects): Promise<string[]> {
    const { agent, branch } = this;
    const isRewrittenEnvFile = (path: string): boolean => isEnvFile(path) && existsSync(join(agent.files.root, path));
    const written = [...(await agent.writtenIgnored()), ...given.filter(isRewrittenEnvFile)];
    const isCopy = await Promise.all(written.map((path) => agent.isCopyOfExample(path)));
    return written.filter((path, at) => !isCopy[at] && !OUTPUT_FOLDER.test(path)).map(branch.repo.toWorkspacePath);
  }

  /** Edits to check files and env files are told of in other ways. */
  private withoutOwnFiles(sideEffects: SideEffects): SideEffects {
    return { ...sideEffects, given: sideEffects.given.filter((path) => !this.isCheckFile(path) && !isEnvFile(path)) };
  }

  private async listIgnored(): Promise<void> {
    const { agent } = this;
    const paths = await this.writtenIgnored(this.sideEffects);
    const added = paths.filter((path) => !this.ignored.includes(path));
    const message = `The agent wrote files that git ignores, so no commit holds them: ${listSome(added, 10)}. They are in ${agent.session.workspace}.`;
    if (added.length > 0) this.emit({ type: "notice", kind: "review", message });
    this.ignored = paths;
  }

  /** Lays the user's check files over the work. */
  private async withUsersChecks({ base, tree }: Work): Promise<Work> {
    const { repo } = this.branch;
    const savedAt = this.asideFolder();
    const allowed = await revertPaths(repo, tree, base, this.isCheckFile);
    const ignored = this.sideEffects.given.filter(this.isCheckFile).map(repo.toWorkspacePath);
    const paths = await this.agent.saveDifferences(tree, allowed, savedAt, ignored);
    this.sideEffects = this.withoutOwnFiles(this.sideEffects);
    if (paths.length > 0) {
      const message = `The agent changed ${listSome(paths, 20)}. Your checks decide, so that was saved aside and undone.`;
      this.emit({ type: "notice", kind: "undone", message, savedAt });
      this.undone.push(...paths);
    }
    return { base, tree: allowed };
  }

  /** Merges what has been committed on the branch since the work began. Where the two clash, the commits win. */
  private async join({ base, tree }: Work, tip: string, theAgents: readonly string[]): Promise<string> {
    const { repo } = this.branch;
    const [worked, committed] = await Promise.all([diffTrees(repo, base, tree), diffTrees(repo, base, tip)]);
    if (worked.length === 0) return treeOf(repo, tip);
    const objects = new Map(committed.map(({ path, object }) => [path, object]));
    const both = worked.filter(({ path, object }) => (objects.get(path) ?? object) !== object).map(({ path }) => path);
    // A clash in a declared artifact is put to a person, who needs the agent's version whole.
    const isArtifact = artifactMatcher(this.agent.session.recipe.governance.artifacts);
    const kept = both.filter((path) => theAgents.includes(path) || isArtifact(repo.toWorkspacePath(path)));
    if (kept.some((path) => !theAgents.includes(path))) this.record.joinedFrom ??= base;

    const merged = both.filter((path) => !kept.includes(path)).map(repo.toWorkspacePath);
    if (merged.length > 0) {
      const savedAt = this.asideFolder();
      await this.agent.saveDifferences(tree, tree, savedAt, merged);
      const message = `You and the agent both changed ${listSome(merged)}. The edits were merged, and yours won where they clashed.`;
      this.emit({ type: "notice", kind: "review", message, savedAt });
    }
    return revertPaths(repo, await replayEdits(repo, tree, base, tip), tree, (path) => kept.includes(path));
  }

  /** A verdict by the old recipe must not be recorded on a commit that has a new one. */
  private async requireSameRecipe(tip: string): Promise<void> {
    const { repo } = this.branch;
    const files = new Set(this.agent.session.recipe.files.map(repo.toRepoPath));
    const changed = (await diffTrees(repo, this.recipeCommit, tip)).filter(({ path }) => files.has(path));
    this.recipeCommit = tip;
    if (changed.length === 0) return;
    throw new FaultError({
      cause: `You committed a change to ${listSome(changed.map(({ path }) => repo.toWorkspacePath(path)))}, which this run had already read.`,
      remedy: "Run again to continue with it. The agent's work is kept.",
    });
  }
}
