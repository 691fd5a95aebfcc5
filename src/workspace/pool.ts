import { existsSync } from "node:fs";
import { mkdir, readdir, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { FaultError, messageOf, Refusal } from "../core/errors.ts";
import { cacheFolder, ifMissing, isInside, readState, writeState } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { sha256, slugify } from "../core/text.ts";
import { type Repo, resolveRevision } from "../git/repo.ts";
import { type Lock, tryLock, waitForLock } from "../state/lock.ts";

/** What the agent's workspace holds. It is kept beside the workspace, so that the two are deleted together. */
export interface SlotState {
  /** The user's project folder. */
  project: string;
  /** The top of the agent's clone. */
  root: string;
  /** The run that used it last. */
  branch?: string;
  /** Present while it holds unfinished work: the commit that the work is on top of. */
  base?: string;
  /** Ignore patterns for what the harness put there, which is never committed. */
  placed: string[];
  /** The ignored paths that the install made. */
  installed: string[];
  /** When its packages were first in place, in epoch milliseconds. What is newer may be the agent's edit. */
  packagesSince?: number;
}

/** A numbered folder with one agent's workspace and one check workspace, which one command uses at a time. */
export interface Slot extends Lock {
  folder: string;
}

/** The name of a project's folder of slots. */
export const POOL_NAME = /-[0-9a-f]{10}$/;

export const slotStateFile = (slot: string): string => join(slot, "agent", "hedera-harness.json");
const lockOf = (slot: string): string => join(slot, "lock");

export const readSlot = (slot: string): Promise<SlotState | undefined> => readState<SlotState>(slotStateFile(slot));
export const saveSlot = (slot: string, state: SlotState): Promise<void> =>
  writeState(slotStateFile(slot), state, 0o600);

/** The folder of a project's slots. It lies outside the repository, since module and lockfile look-ups walk upwards. */
export function poolOf(repo: Repo, env: Environment): string {
  const chosen = env.HARNESS_WORKSPACE_DIR && resolve(env.HARNESS_WORKSPACE_DIR);
  if (chosen && isInside(repo.root, chosen)) {
    throw new Refusal(`HARNESS_WORKSPACE_DIR (${chosen}) is inside the repository. Name a folder outside it.`);
  }
  const cache = cacheFolder(env);
  // Some CI jobs keep their caches in the checkout.
  const usual = isInside(repo.root, cache) ? join(tmpdir(), `hedera-harness-${process.getuid?.() ?? ""}`) : cache;
  const name = `${slugify(basename(repo.workspace), "project")}-${sha256(repo.workspace).slice(0, 10)}`;
  return join(chosen || join(usual, "workspaces"), name);
}

async function foldersIn(folder: string): Promise<string[]> {
  return ((await readdir(folder).catch(ifMissing)) ?? []).map((name) => join(folder, name));
}

/** Work whose branch has been deleted belongs to no run that could be continued. */
async function holdsWork(repo: Repo, state: SlotState | undefined): Promise<boolean> {
  return !!state?.base && (await resolveRevision(repo, `refs/heads/${state.branch}`)) !== undefined;
}

/** The slot that this run used before, or else the first that is free, whose packages and caches are still warm. */
export async function claimSlot(repo: Repo, env: Environment, branch?: string): Promise<Slot> {
  const wanted = poolOf(repo, env);
  // Private, because the check workspace has the user's env files.
  await mkdir(wanted, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    const remedy = "Set HARNESS_WORKSPACE_DIR to a folder that you can write to, then run again.";
    throw new FaultError({ cause: `The workspaces cannot be made: ${messageOf(error)}`, remedy });
  });
  const pool = await realpath(wanted);
  for (const folder of await foldersIn(pool)) {
    const state = await readSlot(folder);
    if (!branch || state?.branch !== branch) continue;
    const lock = await (state.base ? waitForLock(lockOf(folder)) : tryLock(lockOf(folder)));
    if ("release" in lock) return { folder, ...lock };
  }
  for (let number = 1; ; number++) {
    const folder = join(pool, String(number));
    const lock = await tryLock(lockOf(folder));
    if (!("release" in lock)) continue;
    if (!(await holdsWork(repo, await readSlot(folder)))) return { folder, ...lock };
    await lock.release();
  }
}

/**
 * Calls `remove` with the folders of each slot that nothing needs: this project's, and those of projects that are gone.
 * An agent's workspace with unfinished work is never among them.
 */
export async function eachIdleSlot(
  repo: Repo,
  env: Environment,
  remove: (slot: string, folders: string[]) => Promise<void>,
): Promise<void> {
  const own = poolOf(repo, env);
  for (const pool of await foldersIn(dirname(own))) {
    for (const found of await foldersIn(pool)) {
      const project = (await readSlot(found))?.project;
      if (pool !== own && (!project || existsSync(project))) continue;
      const slot = await realpath(found);
      const lock = await tryLock(lockOf(slot));
      if (!("release" in lock)) continue;
      try {
        const state = await readSlot(slot);
        // A project that is gone may only have moved.
        const kept = (pool === own ? await holdsWork(repo, state) : state?.base) ? /^(lock$|agent)/ : /^lock$/;
        const folders = (await foldersIn(slot)).filter((folder) => !kept.test(basename(folder)));
        if (folders.length > 0) await remove(slot, folders);
      } finally {
        await lock.release();
      }
    }
  }
}
