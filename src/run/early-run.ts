import pLimit from "p-limit";
import { type AppHost, createAppHost } from "../browser/app.ts";
import type { Emit } from "../core/events.ts";
import type { Finding } from "../core/outcome.ts";
import { runChecks } from "../engine/checks.ts";
import type { Attempt, CheckResults, CheckRun } from "../engine/ports.ts";
import type { WorkView } from "./agent-work.ts";
import { type AttemptChecks, type CheckParts, openAttemptChecks } from "./attempt-checks.ts";

/** How far the checks get while the agent is at work. */
export interface EarlyResult {
  findings: Finding[];
  checks: AttemptChecks;
}

/**
 * An attempt's checks, begun on the work as it stands while the agent is still at it. They go as far as they can for
 * free, and wait. If the agent stops on this work they carry on, and are the attempt's own. Until then they tell nobody
 * anything, and they have the check workspace to themselves.
 */
export class EarlyRun {
  readonly startedAt = Date.now();
  /** The check that is running, for an agent that waits. */
  doing = "the baseline";
  /** They may have relied on something that a fresh clone would lack, and so cannot become the verdict. */
  isTainted = false;
  isRunning = true;
  private readonly stopping = new AbortController();
  private readonly released = Promise.withResolvers<void>();
  /** Rejects on a fault, and when they are discarded. */
  private readonly paused = Promise.withResolvers<EarlyResult>();
  private readonly opened = Promise.withResolvers<AttemptChecks>();
  private readonly finished: Promise<CheckResults>;
  private readonly answers = new Map<string, Promise<unknown>>();
  private readonly inTurn = pLimit(1);
  private held: Parameters<Emit>[] | undefined = [];
  private giveBack = (): void => {};

  /** `key` names all that the result depends on. */
  constructor(
    private readonly parts: CheckParts,
    attempt: Attempt,
    readonly work: WorkView,
    readonly key: string,
    public isInBackground: boolean,
  ) {
    this.finished = this.run(attempt);
    this.finished.catch((error: unknown) => {
      this.paused.reject(error);
      this.opened.reject(error);
    });
    for (const { promise } of [this.paused, this.opened, this.released]) promise.catch(() => {});
    // A fault beside a working agent proves nothing: it may have held the port, or killed the server.
    this.paused.promise.catch(() => {
      this.isTainted = true;
    });
  }

  get isDiscarded(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Uses the workspace while the checks wait, one caller at a time. The same question gets the same answer. */
  answerOnce<Answer>(question: string, make: (result: EarlyResult) => Promise<Answer>): Promise<Answer> {
    const answer = this.answers.getOrInsertComputed(question, () =>
      this.inTurn(async () => {
        const result = await this.paused.promise;
        this.stopping.signal.throwIfAborted();
        if (!this.held) throw new Error("The turn is over.");
        return make(result);
      }),
    );
    answer.catch(() => this.answers.delete(question));
    return answer as Promise<Answer>;
  }

  /** Lends the app for something that is no check. If that may have left data for a later check to see, they start again. */
  async withApp<Answer>({ checks }: EarlyResult, use: (host: AppHost) => Promise<Answer>): Promise<Answer> {
    const { check, browser } = this.parts;
    const { recipe, helpers } = check.session;
    const { chain } = await this.parts.services();
    const localEvm = chain?.access.network === "evm" ? chain : undefined;
    const host = createAppHost(check.session, browser, { chain: localEvm?.access });
    const state = async (): Promise<string> =>
      JSON.stringify([
        await check.generatedFiles(),
        await localEvm?.transactions(),
        await localEvm?.fault({ failed: false }),
      ]);
    const before = await state();
    try {
      return await use(host);
    } finally {
      await host.stopServer();
      await checks.run.candidate().restoreFiles();
      const isUsedLater = recipe.evaluator !== undefined || (chain !== undefined && !localEvm);
      if (isUsedLater && (helpers || before !== (await state()))) this.isTainted = true;
    }
  }

  /** Makes these the attempt's checks, and tells what they have done so far. Absent if they could not begin. */
  async carryOn(): Promise<{ checks: AttemptChecks; results: Promise<CheckResults> } | undefined> {
    const checks = await this.opened.promise.catch(() => undefined);
    // The agent may have stopped in the middle of a look.
    if (!this.isRunning) await Promise.allSettled(this.answers.values());
    if (!checks || this.isTainted) return void (await this.discard());
    const held = this.held ?? [];
    [this.held, this.isInBackground] = [undefined, false];
    this.giveBack();
    const { emit } = this.parts.check.session;
    const seconds = Math.round((Date.now() - this.startedAt) / 1000);
    emit({
      type: "notice",
      kind: "note",
      message: `The checks began on this work ${seconds} s ago, during the agent's turn.`,
    });
    for (const event of held) emit(...event);
    this.released.resolve();
    return { checks, results: this.finished };
  }

  /** Stops them, and frees the check workspace. */
  async discard(): Promise<void> {
    this.stopping.abort();
    this.released.reject(this.stopping.signal.reason);
    await Promise.allSettled([this.finished, ...this.answers.values()]);
    this.giveBack();
  }

  private async run(attempt: Attempt): Promise<CheckResults> {
    const { check, baseline } = this.parts;
    const { emit: tell, signal: ofRun, supervisor } = check.session;
    const signal = AbortSignal.any([ofRun, this.stopping.signal]);
    await baseline.leaveWorkspace(signal);

    const emit: Emit = (...told) => {
      const [event] = told;
      if (event.type === "check.started") this.doing = event.check;
      if (this.held) this.held.push(told);
      else tell(...told);
    };
    const start: typeof supervisor.start = (request) =>
      supervisor.start({ ...request, lowPriority: this.isInBackground });
    this.giveBack = check.lend({ emit, signal, supervisor: { ...supervisor, start } });
    const pause: CheckRun["pause"] = (findings) => this.held && this.wait(checks, findings);
    const checks = await openAttemptChecks(this.parts, attempt, this.work, { pause });
    this.opened.resolve(checks);
    return runChecks(checks.run, { emit, signal });
  }

  private async wait(checks: AttemptChecks, found: readonly Finding[]): Promise<void> {
    const { run } = checks;
    const { app } = await this.parts.services();
    const findings = [...found];
    const ahead = found.length === 0 ? run.checks.flatMap(({ runAhead }) => runAhead ?? []) : [];
    for (const runAhead of ahead) findings.push(...(await runAhead(run.candidate())));
    // The agent may need its port, and must not be able to leave data in it for the evaluator.
    await app.stopServer();
    this.isRunning = false;
    this.paused.resolve({ findings, checks });
    await this.released.promise;
  }
}
