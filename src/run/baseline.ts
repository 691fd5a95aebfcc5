import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createAppHost } from "../browser/app.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import { withScratchChain } from "../chain/scratch.ts";
import type { Chain } from "../core/chain-access.ts";
import { bareCandidate } from "../core/check.ts";
import { type Fault, FaultError, faultOf } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { readState, writeState } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { listSome, oneLine } from "../core/text.ts";
import { createCommit, withoutWithheld } from "../git/commits.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { stepBase } from "../git/step-history.ts";
import { treeOf, workDiff } from "../git/trees.ts";
import type { Command } from "../recipe/types.ts";
import { isSameCommand } from "../stages/assert/command-list.ts";
import { diagnose } from "../stages/assert/diagnose.ts";
import { isInstall } from "../stages/assert/install.ts";
import { runCommand } from "../stages/assert/run-command.ts";
import { scanForSecrets } from "../stages/assert/secrets.ts";
import { deployCheck, deployPosition } from "../stages/deploy.ts";
import { explainByUsersFiles } from "../stages/missing-files.ts";
import { recordConsoleBaseline } from "../stages/smoke.ts";
import { baseTrailer, type RunRecord, saveRecord } from "../state/run-record.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";
import { checkOutClean } from "./experiments.ts";
import type { Shortcuts } from "./shortcuts.ts";

/** A project that is badly broken says so at once, and then no agent need start. */
const HEAD_START_MS = 2000;

export interface BaselineParts {
  check: CheckWorkspace;
  branch: RunBranch;
  record: RunRecord;
  browser: BrowserHost;
  shortcuts?: Shortcuts;
  /** Stops the run, the agent included. */
  abort(fault: Fault): void;
}

interface CommandRound {
  tree: string;
  chain?: Chain;
  leavesFiles: Record<string, boolean>;
  markInstalled(): void;
}

/** Checks the user's own version of the project, in the check workspace, while the agent works. */
export class Baseline {
  /** Settles when the check workspace has its packages, or will not get them. */
  installed: Promise<unknown> = Promise.resolve();
  isRunning = false;
  /** Settles when it has left the check workspace. */
  running: Promise<unknown> = Promise.resolve();
  private readonly session: Session;
  private readonly stopping = new AbortController();
  private warming = new AbortController();
  /** What is left to do once the agent has stopped. */
  private sideEffects: { parent: string; tree: string; paths: string[] } | undefined;
  private lacksConsoleErrors = false;

  constructor(private readonly parts: BaselineParts) {
    const { session } = parts.check;
    // Its server is no part of the attempt that is under way.
    const { emit: tell } = session;
    const emit: Emit = (event, options) => void (event.type !== "server.ready" && tell(event, options));
    this.session = { ...session, emit, signal: AbortSignal.any([session.signal, this.stopping.signal]) };
  }

  /** Returns once the agent may start. */
  async start(): Promise<void> {
    const { env, signal } = this.session;
    const wasNeeded = this.isNeeded();
    const { promise: installed, resolve: markInstalled } = Promise.withResolvers<void>();
    this.isRunning = true;
    this.running = this.run(markInstalled)
      .catch((error: unknown) => signal.aborted || this.parts.abort(faultOf(error)))
      .finally(() => {
        this.isRunning = false;
      });
    this.installed = Promise.race([installed, this.running]);
    if (env.HARNESS_NO_STANDBY === "1") await this.running;
    else if (wasNeeded && (await readState<string>(this.lastPassFile())) !== this.commandLines())
      await Promise.race([this.running, sleep(HEAD_START_MS, 0, { ref: false })]);
  }

  /** Call it as a turn begins. What is left of the turn after the baseline goes on filling the compiler's cache. */
  warmUp(): void {
    this.warming.abort();
    this.warming = new AbortController();
    const session = { ...this.session, signal: AbortSignal.any([this.session.signal, this.warming.signal]) };
    this.running = this.running
      .then(() =>
        session.signal.aborted || this.lacksConsoleErrors ? undefined : this.parts.shortcuts?.warmUp(session),
      )
      .catch(() => {});
  }

  /** Waits for its end, which frees the check workspace. Returns the repository's files that it changed and committed. */
  async finish(): Promise<string[]> {
    const { emit, signal } = this.session;
    // With every step delivered it was not started, and yet there is something to judge.
    if (!this.isRunning && this.isNeeded() && !signal.aborted) await this.start();
    if (this.isRunning) emit({ type: "notice", kind: "note", message: "Waiting for the baseline." });
    this.warming.abort();
    await this.running;
    signal.throwIfAborted();
    const changed = await this.commitSideEffects();
    await this.retryConsoleErrors();
    this.lacksConsoleErrors = false;
    return changed;
  }

  /** Waits until the check workspace can be given to checks that begin during the agent's turn. */
  async leaveWorkspace(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.warming.abort();
    await Promise.race([this.running, once(signal, "abort")]);
    signal.throwIfAborted();
    await this.retryConsoleErrors();
    const cause =
      "The app could not be started as it was before the work, perhaps because a server of yours holds its port.";
    if (this.lacksConsoleErrors) throw new FaultError({ cause, remedy: "Stop that server." });
  }

  /** The agent's own server may have held the one port that the app will use. */
  private async retryConsoleErrors(): Promise<void> {
    if (!this.lacksConsoleErrors) return;
    await withScratchChain(this.session, async (chain) => {
      await chain?.beginDeploy();
      this.lacksConsoleErrors = !(await this.recordConsoleErrors(this.session.emit, chain));
    });
  }

  /** See `RunRecord.leavesFiles`. */
  setupCommands(): Command[] {
    return this.unrepeatedCommands().filter(({ command }) => this.parts.record.leavesFiles?.[command]);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  /** A fresh clone of the branch knows that it passed, but not which of its commands leave files. */
  private isNeeded(): boolean {
    const { baselinePassed, leavesFiles = {} } = this.parts.record;
    return !baselinePassed || this.unrepeatedCommands().some(({ command }) => !Object.hasOwn(leavesFiles, command));
  }

  /** Holds the commands, if they passed when a run last tried them in these workspaces. */
  private lastPassFile(): string {
    return join(this.parts.check.slot, "baseline.json");
  }

  private commandLines(): string {
    return this.session.recipe.baseline.map(({ command }) => command).join("\n");
  }

  private unrepeatedCommands(): Command[] {
    const { baseline, commands } = this.session.recipe;
    return baseline.filter((one) => !isInstall(one) && !commands.some((other) => isSameCommand(one, other)));
  }

  private async run(markInstalled: () => void): Promise<void> {
    const { session } = this;
    const { check, branch, record, shortcuts } = this.parts;
    const { repo } = branch;
    const isNeeded = this.isNeeded();
    const startedAt = Date.now();
    if (isNeeded) session.emit({ type: "baseline.started" });
    if (!isNeeded && !shortcuts) return;

    const parent = await branch.tip();
    const tree = await treeOf(repo, (await stepBase(repo, parent, record.baseSha)).trusted);
    await checkOutClean(check, tree, parent);
    if (isNeeded) {
      const leavesFiles: Record<string, boolean> = {};
      const fault = await withScratchChain(session, async (chain) => {
        const fault = await this.runCommands({ tree, chain, leavesFiles, markInstalled });
        if (fault) return fault;
        record.passed = { revision: tree, commands: session.recipe.baseline.map(({ command }) => command) };
        const after = await check.snapshot(tree);
        if (after !== tree && tree === (await treeOf(repo, parent))) await this.noteSideEffects(parent, after);
        this.lacksConsoleErrors = !(await this.recordConsoleErrors(() => {}, chain));
        session.signal.throwIfAborted();
        return undefined;
      });
      session.emit({ type: "baseline.finished", passed: !fault, durationMs: Date.now() - startedAt });
      await writeState(this.lastPassFile(), fault ? "" : this.commandLines());
      if (fault) return this.parts.abort(explainByUsersFiles(fault, check));
      await saveRecord(repo.stateDir, record, { baselinePassed: true, leavesFiles });
    }
    if (shortcuts && isNeeded) await checkOutClean(check, this.sideEffects?.tree ?? tree, parent);
    await shortcuts?.tryOnBase(session);
  }

  /** Stops at the first failure. */
  private async runCommands({ tree, chain, leavesFiles, markInstalled }: CommandRound): Promise<Fault | undefined> {
    const { session } = this;
    const { check } = this.parts;
    const { baseline } = session.recipe;
    const deployAt = deployPosition(session.recipe, baseline);
    let beforeDeploy: string | undefined;
    const deploy = async (): Promise<Fault | undefined> => {
      if (!chain) return undefined;
      if (session.recipe.chain?.deploy.commands.length) beforeDeploy = await check.snapshot(tree);
      return this.deploy(chain);
    };
    for (const [index, command] of baseline.entries()) {
      if (!baseline.slice(index).some(isInstall)) markInstalled();
      const fault = index === deployAt ? await deploy() : undefined;
      if (fault) return fault;
      const hasWritten = this.unrepeatedCommands().includes(command) && (await check.watchWrites());
      const env = index >= deployAt ? chain?.access.commandEnv : undefined;
      const run = await runCommand(session, command, {
        phase: "baseline",
        attempt: 0,
        env,
        serviceEnv: chain?.access.commandEnv,
      });
      if (typeof run !== "string") {
        const { excerpt, fault } = await diagnose(session, command, run, undefined);
        const line = oneLine(command.command);
        const cause = `The baseline command "${command.name}" (${line}) ${run.problem}, before any work was done.`;
        const remedy = `Get \`${line}\` to pass, commit the fix, then run again.`;
        return fault ?? { cause, remedy, details: excerpt.details, log: run.log };
      }
      if (hasWritten) leavesFiles[command.command] = await hasWritten();
    }
    markInstalled();
    const fault = deployAt === baseline.length ? await deploy() : undefined;
    // Whatever was written from the deploy on may hold the local EVM's addresses.
    if (beforeDeploy) await check.keepUncommitted(beforeDeploy);
    return fault;
  }

  /** The commands after it may need its addresses. If it fails, the contracts may be what the brief asks for. */
  private async deploy(chain: Chain): Promise<Fault | undefined> {
    const outcome = await deployCheck({ ...this.session, emit: () => {} }, chain, "baseline-deploy").run(
      bareCandidate(),
    );
    // What the local EVM lacks is no reason to stop a run on Hedera.
    return outcome.kind === "fault" && this.session.recipe.chain?.network === "evm" ? outcome.fault : undefined;
  }

  private async recordConsoleErrors(emit: Emit, chain?: Chain): Promise<boolean> {
    const session = { ...this.session, emit: ((event) => event.type === "notice" && emit(event)) as Emit };
    if (!session.recipe.smoke?.failOnConsoleError) return true;
    const answered = await recordConsoleBaseline(
      session,
      createAppHost(session, this.parts.browser, { onSparePort: true, chain: chain?.access }),
    );
    if (this.parts.record.passed) this.parts.record.passed.routes = answered?.paths;
    return answered !== undefined;
  }

  /** A lockfile that the install rewrote is nobody's work, and must not count as the agent's. */
  private async noteSideEffects(parent: string, tree: string): Promise<void> {
    const { repo } = this.parts.branch;
    const diff = await workDiff(repo, parent, tree);
    const safe = await withoutWithheld(repo, tree, parent, await scanForSecrets(this.session, diff));
    this.sideEffects = { parent, tree: safe, paths: diff.changes.map(({ path }) => path) };
  }

  private async commitSideEffects(): Promise<string[]> {
    const { branch, record } = this.parts;
    const { repo } = branch;
    const { parent, tree: safe, paths = [] } = this.sideEffects ?? {};
    this.sideEffects = undefined;
    if (!parent || !safe || parent !== (await branch.tip())) return [];
    const trailers = { Run: branch.name, Base: baseTrailer(record), Setup: "baseline" } as const;
    await branch.advance(
      await createCommit(repo, safe, [parent], { subject: "harness: commit what the baseline changed", trailers }),
    );
    if (record.passed) record.passed.revision = safe;
    this.session.emit({
      type: "notice",
      kind: "note",
      message: `The baseline changed ${listSome(paths)}, which has its own commit.`,
    });
    return paths.map(repo.toRepoPath);
  }
}
