import { type Emit, EVENT_VERSION } from "../core/events.ts";
import { harnessCommits } from "../git/commits.ts";
import { removeDeadIndexLock } from "../git/fast-forward.ts";
import { type Repo, unfinishedOperation } from "../git/repo.ts";
import { RunBranch } from "../git/run-branch.ts";
import { reapOrphans } from "../process/orphans.ts";
import { journalOf, journalWriter, readJournal } from "./journal.ts";
import { tryBranchLock } from "./lock.ts";
import { processRegistryOf, runStateDirOf } from "./paths.ts";
import { type Release1Record, release1Run, returnHeldFiles, upgradeRun } from "./release-1.ts";
import { findRecord, type RunRecord, saveRecord } from "./run-record.ts";

/**
 * Finishes what a killed command left undone, for the branch that is checked out. It leaves a living run alone.
 * Call it before the recipe is read: under release 1 the agent could have edited that.
 */
export async function recover(repo: Repo, emit: Emit): Promise<void> {
  const [name] = await Promise.all([
    repo.branch(),
    reapOrphans(processRegistryOf(repo.stateDir)),
    removeDeadIndexLock(repo),
  ]);
  if (await release1Run(repo)) return;
  await returnHeldFiles(repo);

  if (!name?.startsWith("harness/") || unfinishedOperation(repo)) return;
  const lock = await tryBranchLock(repo, name);
  if (!("release" in lock)) return;
  try {
    const found = await findRecord<RunRecord | Release1Record>(repo.stateDir, name);
    const record = found?.v === 1 ? await upgradeRun(repo, found, emit) : found;
    const branch = new RunBranch(repo, name, record?.leftovers);
    if (record?.unfinished) await closeIfCommitted(branch, record);
  } finally {
    await lock.release();
  }
}

/** An attempt is over once its commit is in the run's history, whether or not the journal and the record say so yet. */
async function closeIfCommitted(branch: RunBranch, record: RunRecord): Promise<void> {
  const { repo, name } = branch;
  const { number = 0, finished } = record.unfinished ?? {};
  const journal = journalOf(runStateDirOf(repo.stateDir, record.runId));
  const [commits, events] = await Promise.all([harnessCommits(repo, await branch.tip()), readJournal(journal)]);
  const isJournalled = events.some((event) => event.type === "attempt.finished" && event.attempt === number);
  const isCommitted = commits.some(({ trailers }) => trailers.Run === name && Number(trailers.Attempt) >= number);
  if (!isJournalled && !isCommitted) return;
  if (!isJournalled && finished)
    journalWriter(journal)({ v: EVENT_VERSION, at: new Date().toISOString(), ...finished });
  await saveRecord(repo.stateDir, record, { unfinished: undefined });
}
