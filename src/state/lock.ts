import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../core/errors.ts";
import { ifMissing, readState, writeState } from "../core/files.ts";
import { sha256 } from "../core/text.ts";
import type { Repo } from "../git/repo.ts";
import { processIdentity } from "../process/identity.ts";

export interface LockHolder {
  pid: number;
  identity?: string;
  startedAt: string;
  /** The lock that it holds. A claim that was copied along with the project holds nothing in the copy. */
  folder?: string;
  /** It has won the lock, and is not merely trying for it. */
  held?: boolean;
  runId?: string;
  branch?: string;
  stateDir?: string;
}

export interface Lock {
  release(): Promise<void>;
}

export async function lockHolders(folder: string, except?: string): Promise<LockHolder[]> {
  const holders: LockHolder[] = [];
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const file = join(folder, name);
    const holder = file !== except && name.endsWith(".json") ? await readState<LockHolder>(file) : undefined;
    if (!holder) continue;
    const isAlive = holder.identity && holder.identity === (await processIdentity(holder.pid));
    if (isAlive && (holder.folder ?? folder) === folder) holders.push(holder);
    else await rm(file, { force: true });
  }
  return holders;
}

/**
 * The lock, or else who has it. Each contender writes its own claim and then looks for others, so a dead holder's claim
 * needs no takeover. Two that see each other both step back, and try again at different moments.
 */
export async function tryLock(folder: string, about: Partial<LockHolder> = {}): Promise<Lock | LockHolder> {
  const file = join(folder, `${process.pid}-${crypto.randomUUID()}.json`);
  const { pid } = process;
  const claim = { ...about, folder, pid, identity: await processIdentity(pid), startedAt: new Date().toISOString() };
  const release = (): Promise<void> => rm(file, { force: true });
  for (;;) {
    await writeState(file, claim);
    const others = await lockHolders(folder, file);
    if (others.length === 0) return writeState(file, { ...claim, held: true }).then(() => ({ release }));
    await release();
    const holder = others.find(({ held }) => held);
    if (holder) return holder;
    await sleep(Math.random() * 100);
  }
}

/** For a lock that nobody holds for long. */
export async function waitForLock(folder: string, signal?: AbortSignal): Promise<Lock> {
  for (;;) {
    const lock = await tryLock(folder);
    if ("release" in lock) return lock;
    await sleep(100, undefined, { signal });
  }
}

/** All worktrees of a repository share its branches, so they share these locks too. */
const branchLocksOf = (repo: Repo): string => join(repo.commonDir, "hedera-harness", "branch-locks");

/** The branch's lock, or else the run that has it. Any other command holds it only for a moment, and is waited for. */
export async function tryBranchLock(repo: Repo, branch: string, runId?: string): Promise<Lock | LockHolder> {
  const folder = join(branchLocksOf(repo), sha256(branch).slice(0, 16));
  for (;;) {
    const lock = await tryLock(folder, { branch, runId, stateDir: repo.stateDir });
    if ("release" in lock || lock.runId) return lock;
    await sleep(100);
  }
}

export async function lockBranch(repo: Repo, branch: string, runId?: string): Promise<Lock> {
  const lock = await tryBranchLock(repo, branch, runId);
  if ("release" in lock) return lock;
  throw alreadyRunning(lock);
}

export function alreadyRunning({ branch, pid, startedAt }: LockHolder): Refusal {
  return new Refusal(
    `Another run is active on ${branch} (process ${pid}, started ${startedAt}). Watch it with: hedera-harness status`,
  );
}

/** The runs that are alive in any worktree of the repository. */
export async function activeRuns(repo: Repo | undefined): Promise<LockHolder[]> {
  if (!repo) return [];
  const names = (await readdir(branchLocksOf(repo)).catch(ifMissing)) ?? [];
  const holders = await Promise.all(names.map((name) => lockHolders(join(branchLocksOf(repo), name))));
  return holders.flat().filter(({ held, runId }) => held && runId);
}
