import type { Agent } from "../agents/types.ts";
import { createAppHost } from "../browser/app.ts";
import { type Fault, FaultError } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import { scanForSecrets } from "../stages/assert/secrets.ts";
import { runBaselineCommands } from "../stages/baseline.ts";
import { recordConsoleBaseline } from "../stages/smoke.ts";
import { commitTree, withoutWithheld, workDiff } from "../workspace/checkpoint.ts";
import type { Custody } from "../workspace/custody.ts";
import { treeOf } from "../workspace/trees.ts";

/** A baseline that takes longer than this is worth one tiny request, to learn early that the agent cannot work. */
const PROBE_AFTER_MS = 5000;

/** Checks that the project was healthy before any agent touched it. An unhealthy one is thrown as a fault. */
export async function runBaseline(session: Session, custody: Custody, agent: Agent): Promise<void> {
  const { repo, worktree } = custody;
  const startedAt = Date.now();
  const before = await treeOf(repo, "HEAD");
  session.emit({ type: "baseline.started" });
  const fault = await probing(session, agent, checkHealth);
  session.signal.throwIfAborted();
  session.emit({ type: "baseline.finished", passed: !fault, reused: false, durationMs: Date.now() - startedAt });
  if (fault) throw new FaultError(fault);

  // A lockfile that the install rewrote is nobody's work, and must not count as the agent's.
  const after = await worktree.snapshotWithoutOutputs(before);
  const diff = await workDiff(repo, before, after);
  const tree = diff.changes.length > 0 && (await withoutWithheld(repo, after, await scanForSecrets(session, diff)));
  if (tree && tree !== before) {
    await commitTree(custody, tree, {
      subject: "harness: commit what the baseline changed",
      trailers: { Setup: "baseline" },
    });
    const message = `The baseline changed ${listSome(diff.changes.map(({ path }) => path))}, which has its own commit.`;
    session.emit({ type: "notice", kind: "note", message });
  }
  await custody.save({ baselinePassed: true });
}

/** The baseline commands, and then a note of the console errors that the app already has. */
export async function checkHealth(session: Session): Promise<Fault | undefined> {
  const fault = await runBaselineCommands(session);
  if (fault || !session.recipe.smoke?.failOnConsoleError) return fault;
  const app = createAppHost(session);
  await recordConsoleBaseline(session, app).finally(() => app.close());
  return undefined;
}

async function probing(
  session: Session,
  agent: Agent,
  work: (session: Session) => Promise<Fault | undefined>,
): Promise<Fault | undefined> {
  const over = new AbortController();
  const signal = AbortSignal.any([session.signal, over.signal]);
  const timer = setTimeout(async () => {
    const fault = await agent.probe(signal).catch(() => undefined);
    if (fault) over.abort(new FaultError(fault));
  }, PROBE_AFTER_MS);
  try {
    return await work({ ...session, signal });
  } finally {
    clearTimeout(timer);
    over.abort();
    // biome-ignore lint/correctness/noUnsafeFinally: the agent's fault is why the work was stopped
    if (over.signal.reason instanceof FaultError) throw over.signal.reason;
  }
}
