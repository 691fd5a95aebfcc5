import { mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../core/errors.ts";
import { ifMissing, readState, writeState } from "../core/files.ts";
import { processIdentity } from "../process/identity.ts";

export interface LockHolder {
  pid: number;
  identity?: string;
  startedAt: string;
  /** Known once the run has chosen its branch. */
  runId?: string;
  branch?: string;
}

export interface Lock {
  describe(run: { runId: string; branch: string }): Promise<void>;
  release(): Promise<void>;
}

/** Projects in subfolders of one worktree share its HEAD, so they share the lock too. */
const claimsOf = (stateDir: string): string => join(dirname(stateDir), "lock");

async function livingHolders(stateDir: string, except?: string): Promise<LockHolder[]> {
  const folder = claimsOf(stateDir);
  const holders: LockHolder[] = [];
  for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
    const file = join(folder, name);
    const holder = file !== except && name.endsWith(".json") ? await readState<LockHolder>(file) : undefined;
    if (!holder) continue;
    if (holder.identity && holder.identity === (await processIdentity(holder.pid))) holders.push(holder);
    else await rm(file, { force: true });
  }
  return holders;
}

/** The run that is alive in this worktree, if any. */
export async function activeRun(stateDir: string): Promise<LockHolder | undefined> {
  return (await livingHolders(stateDir))[0];
}

/**
 * Each contender writes its own claim and then looks for others, so a dead holder's claim needs no takeover.
 * Two that see each other both step back, and try again at different moments.
 */
export async function acquireLock(stateDir: string): Promise<Lock> {
  const file = join(claimsOf(stateDir), `${process.pid}-${crypto.randomUUID()}.json`);
  const claim = { pid: process.pid, identity: await processIdentity(process.pid), startedAt: new Date().toISOString() };
  const release = (): Promise<void> => rm(file, { force: true });
  await mkdir(dirname(file), { recursive: true });
  for (let tries = 1; ; tries++) {
    await writeState(file, claim);
    const [other] = await livingHolders(stateDir, file);
    if (!other) return { describe: (run) => writeState(file, { ...claim, ...run }), release };
    await release();
    if (other.runId || tries === 5) {
      const where = other.branch ? ` on ${other.branch}` : "";
      throw new Refusal(
        `Another run is active${where} (process ${other.pid}, started ${other.startedAt}). Watch it with: hedera-harness status`,
      );
    }
    await sleep(Math.random() * 150);
  }
}
