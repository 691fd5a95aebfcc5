import { rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder, writeState } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { processIdentity } from "../process/identity.ts";
import { type LockHolder, lockHolders, tryLock, waitForLock } from "../state/lock.ts";
import { pause } from "./patience.ts";

/**
 * Says that a server of the harness's may be using an app's port. Each has a claim, even if it was offered another
 * port, since an app may ignore the offer.
 */
export interface PortClaim {
  /** Whose servers were there first. A run must not wait for one of its own. */
  sharedWith?: "this run" | "another run";
  /** Lets the next server start. They start one at a time, so that a later one cannot take an earlier one's port. */
  finishStart(): Promise<void>;
  release(): Promise<void>;
}

const NO_CLAIM: PortClaim = { finishStart: async () => {}, release: async () => {} };

const folderOf = ({ env }: Session, port: number): string => join(cacheFolder(env), "ports", String(port));

export async function claimPort(session: Session, port: number, signal: AbortSignal): Promise<PortClaim> {
  const folder = folderOf(session, port);
  const starting = join(folder, "starting");
  const first = await tryLock(starting).catch(() => undefined);
  // A home folder that cannot be written to is no reason not to start.
  if (!first) return NO_CLAIM;
  if (!("release" in first)) {
    session.emit({ type: "notice", kind: "note", message: "Waiting for another run's server to start." });
  }
  const turn = "release" in first ? first : await waitForLock(starting, signal);

  const { pid } = process;
  const file = join(folder, `${pid}-${crypto.randomUUID()}.json`);
  const release = (): Promise<void> => rm(file, { force: true }).finally(turn.release);
  try {
    const others = await lockHolders(folder);
    const stateDir = session.runStateDir;
    const identity = await processIdentity(pid);
    const claim: LockHolder = { pid, identity, stateDir, held: true, startedAt: new Date().toISOString() };
    await writeState(file, claim);
    const isOwn = others.some((other) => other.pid === pid && other.stateDir === stateDir);
    const sharedWith = isOwn ? "this run" : others.length > 0 ? "another run" : undefined;
    return { sharedWith, finishStart: turn.release, release };
  } catch (error) {
    await release();
    throw error;
  }
}

export async function waitUntilUnclaimed(session: Session, port: number, signal: AbortSignal): Promise<void> {
  while ((await lockHolders(folderOf(session, port))).length > 0) await pause(signal);
}
