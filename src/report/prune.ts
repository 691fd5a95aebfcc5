import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, sizeOf } from "../core/files.ts";
import { runDirOf } from "../state/paths.ts";
import type { History, PastRun } from "./runs.ts";

/** Nothing else goes: not the reports, and not `undone/`, which may hold the only copy of someone's edit. */
const BULKY = new Set(["logs", "screenshots", "prompts", "standby"]);
const RUN_FOLDER = /^\d{4}-\d\d-\d\dT/;

export interface Prunable {
  runId: string;
  /** Absent for a folder with no journal, such as one that an earlier version of the tool left. */
  run?: PastRun;
  folders: string[];
  bytes: number;
}

/** What can go from all but the newest `keep` runs. A run that is running or awaits a person stays whole. */
export async function findPrunable({ workspace, runs, holders }: History, keep: number): Promise<Prunable[]> {
  const known = new Map(runs.map((run) => [run.runId, run]));
  const strays = (await subfolders(runDirOf(workspace, ""))).filter((id) => RUN_FOLDER.test(id) && !known.has(id));
  const lastUsed = (runId: string): string => known.get(runId)?.summary.updatedAt.replace(/[:.]/g, "-") ?? runId;
  const newestFirst = [...known.keys(), ...strays].sort((a, b) => (lastUsed(a) > lastUsed(b) ? -1 : 1));
  const prunable: Prunable[] = [];
  for (const runId of newestFirst.slice(keep)) {
    const run = known.get(runId);
    if (holders.some((holder) => holder.runId === runId) || run?.state === "paused") continue;
    const runDir = runDirOf(workspace, runId);
    const folders = (await subfolders(runDir)).filter((name) => BULKY.has(name)).map((name) => join(runDir, name));
    if (folders.length > 0)
      prunable.push({ runId, run, folders, bytes: folders.reduce((sum, folder) => sum + sizeOf(folder), 0) });
  }
  return prunable;
}

/** Links are never followed, since they could lead out of the project. */
async function subfolders(folder: string): Promise<string[]> {
  if (!(await lstat(folder).catch(ifMissing))?.isDirectory()) return [];
  const entries = await readdir(folder, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}
