import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../agents/types.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import type { Check } from "../core/check.ts";
import { type Fault, FaultError } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import { stepBase } from "../git/step-history.ts";
import { treeOf } from "../git/trees.ts";
import type { Command } from "../recipe/types.ts";
import { scanForSecrets } from "../stages/assert/secrets.ts";
import { runBaselineCommands } from "../stages/baseline.ts";
import { checkHealth } from "../stages/health.ts";
import type { Standby } from "../standby/standby.ts";
import { commitTree, withoutWithheld, workDiff } from "../workspace/checkpoint.ts";
import type { Custody } from "../workspace/custody.ts";

/** A baseline that takes longer than this is worth one tiny request, to learn early that the agent cannot work. */
const PROBE_AFTER_MS = 5000;
/** A build that is badly broken says so at once, and then no agent need start. */
const HEAD_START_MS = 2000;

export interface BaselineParts {
  session: Session;
  custody: Custody;
  agent: Agent;
  browser: BrowserHost;
  /** The build that the standby can run while the agent works. */
  build?: Command;
  standby(): Promise<Standby | undefined>;
}

type Probe = (session: Session, browser: BrowserHost) => Promise<Fault | undefined>;

/** Checks that the project was healthy before any agent touched it. An unhealthy one is thrown as a fault. */
export class Baseline {
  private startedAt = 0;
  /** The rest of the baseline, while its build runs in the standby. */
  private rest: (() => Promise<void>) | undefined;

  constructor(private readonly parts: BaselineParts) {}

  async start(): Promise<void> {
    const { session, build } = this.parts;
    const commands = session.recipe.baseline;
    const last = commands.at(-1);
    this.startedAt = Date.now();
    session.emit({ type: "baseline.started" });
    if (!last || last.command !== build?.command) return this.finish(await this.inWorkspace(checkHealth, commands));

    const fault = await this.inWorkspace(runBaselineCommands, commands.slice(0, -1));
    if (fault) return this.finish(fault);
    const passedAside = (await this.parts.standby())?.baseline(last) ?? Promise.resolve(false);
    const settled = passedAside.then((passed) => passed && this.finish(undefined).then(() => true)).catch(() => false);
    const rest = async (): Promise<void> => {
      if (!(await settled)) await this.finish(await this.inWorkspace(checkHealth, commands));
    };
    if ((await Promise.race([settled, sleep(HEAD_START_MS, "running", { ref: false })])) !== "running") return rest();

    this.rest = rest;
    session.emit({
      type: "notice",
      kind: "note",
      message: `The baseline's ${last.name} goes on in a private checkout.`,
    });
  }

  /** No build of the work is judged before the baseline's is known to pass. */
  pendingCheck(): Check | undefined {
    const { rest, parts } = this;
    if (!rest || parts.custody.record.baselinePassed) return undefined;
    const run: Check["run"] = async () => {
      if (!parts.custody.record.baselinePassed) await rest();
      return { kind: "pass" };
    };
    return { id: "baseline", stage: "assert", cost: "slow", shortcut: true, run };
  }

  private async finish(fault: Fault | undefined): Promise<void> {
    const { session, custody } = this.parts;
    session.emit({ type: "baseline.finished", passed: !fault, durationMs: Date.now() - this.startedAt });
    if (fault) throw new FaultError(fault);
    await custody.save({ baselinePassed: true });
  }

  /** Runs commands on the user's own version of the project, with any work set aside meanwhile. */
  private async inWorkspace(probe: Probe, baseline: Command[]): Promise<Fault | undefined> {
    const { session, custody } = this.parts;
    const { repo, record } = custody;
    const work = (): Promise<Fault | undefined> =>
      unlessDoomed({ ...this.parts, session: { ...session, recipe: { ...session.recipe, baseline } } }, probe);
    const [base, head] = [
      await treeOf(repo, (await stepBase(repo, record.baseSha)).trusted),
      await treeOf(repo, "HEAD"),
    ];
    if (base !== head || record.unfinished || record.judged) return custody.shelving(base, work);
    return (await work()) ?? this.commitSideEffects(base);
  }

  /** A lockfile that the install rewrote is nobody's work, and must not count as the agent's. */
  private async commitSideEffects(before: string): Promise<undefined> {
    const { session, custody } = this.parts;
    const after = await custody.worktree.snapshotWithoutOutputs(before);
    if (after === before) return;
    const diff = await workDiff(custody.repo, before, after);
    const tree = await withoutWithheld(custody.repo, after, await scanForSecrets(session, diff));
    await commitTree(custody, tree, {
      subject: "harness: commit what the baseline changed",
      trailers: { Setup: "baseline" },
    });
    const message = `The baseline changed ${listSome(diff.changes.map(({ path }) => path))}, which has its own commit.`;
    session.emit({ type: "notice", kind: "note", message });
  }
}

/** Stops slow work as soon as it turns out that the agent or the browser could not do its part. */
async function unlessDoomed({ session, agent, browser }: BaselineParts, work: Probe): Promise<Fault | undefined> {
  const over = new AbortController();
  const signal = AbortSignal.any([session.signal, over.signal]);
  if (session.recipe.server) browser.launch().catch((error: unknown) => over.abort(error));
  const timer = setTimeout(async () => {
    const fault = await agent.probe(signal).catch(() => undefined);
    if (fault) over.abort(new FaultError(fault));
  }, PROBE_AFTER_MS);
  try {
    const fault = await work({ ...session, signal }, browser);
    signal.throwIfAborted();
    return fault;
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}
