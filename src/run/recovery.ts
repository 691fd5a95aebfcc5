import { Refusal } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { readLog } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import type { Recipe } from "../recipe/types.ts";
import { acquireLock, activeRun } from "../state/lock.ts";
import { findRecord, newestRecord, type RunRecord } from "../state/run-record.ts";
import { AGENT_COMMITTER } from "../workspace/agent-commits.ts";
import { dirt, unfinishedOperation } from "../workspace/checkout.ts";
import { Custody } from "../workspace/custody.ts";
import { checkFileTest } from "../workspace/frozen-checks.ts";

/**
 * The record of the run on this branch, put in order if it crashed. Call it before the recipe is read, since the
 * agent may have edited that. The caller holds the lock.
 */
export async function recoverRun(repo: Repo, emit: Emit): Promise<RunRecord | undefined> {
  const record = await findRecord(repo.stateDir, await repo.branch());
  if (record?.active) await (await Custody.open(repo, record, emit)).recover();
  return record;
}

/** The same for a command that takes no lock. It leaves a living run alone. */
export async function recoverIfCrashed(repo: Repo, emit: Emit): Promise<void> {
  const record = await findRecord(repo.stateDir, await repo.branch());
  if (!record?.active || unfinishedOperation(repo) || (await activeRun(repo.stateDir))) return;
  const lock = await acquireLock(repo.stateDir);
  await recoverRun(repo, emit).finally(lock.release);
}

/** Off its own branch a crashed run cannot be put in order, and what its agent left must not pass for the user's. */
export async function refuseStrayWork(repo: Repo, recipe: Recipe): Promise<void> {
  const record = await newestRecord(repo.stateDir);
  if (!record?.active || !record.unfinished) return;
  const [head] = await readLog(repo, ["--max-count=1", "HEAD"]);
  const agentCommitted = head?.committerEmail === AGENT_COMMITTER.GIT_COMMITTER_EMAIL;
  if (!agentCommitted && !(await dirt(repo)).some(checkFileTest(repo, recipe))) return;
  const stray = agentCommitted ? "the commit here is its agent's" : "the edits to the checks may be its agent's";
  throw new Refusal(
    `The run on ${record.branch} was cut short, and ${stray}.\nContinue it: git switch ${record.branch} && hedera-harness run\nOr take all that is here as your own: hedera-harness run --new`,
  );
}
