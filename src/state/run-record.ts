import { join } from "node:path";
import type { AttemptKind } from "../core/events.ts";
import { readState, writeState } from "../core/files.ts";
import type { Finding } from "../core/outcome.ts";
import { listRuns } from "./journal.ts";
import { runStateDirOf } from "./paths.ts";

export interface UnfinishedAttempt {
  number: number;
  kind: AttemptKind;
  step: string;
  briefHash: string;
  /** HEAD when it began. */
  anchor: string;
  /** The commit before the step's work. It stays put if the user commits that work while the attempt is cut short. */
  stepStart: string;
  /** The work before the agent's first go at it. Present once the agent has been started. */
  startedFrom?: string;
  /** Present once the agent has finished, so that it is not paid twice. */
  generated?: Finding[];
}

/** What a run needs in order to carry on, beside its journal and its commits. */
export interface RunRecord {
  v: 1;
  runId: string;
  branch: string;
  baseBranch: string;
  baseSha: string;
  baselinePassed: boolean;
  /** True from the start of an invocation until it has put everything in order. Found true, it means a crash. */
  active: boolean;
  /** Workspace-relative paths that the last invocation left uncommitted. */
  leftover: string[];
  /** The fingerprint of the work at the last checkpoint. */
  judged?: string;
  /** Work that is out of the working tree while the baseline runs on `base`. */
  shelved?: { base: string; tree: string };
  unfinished?: UnfinishedAttempt;
}

const fileOf = (stateDir: string, runId: string): string => join(runStateDirOf(stateDir, runId), "run.json");

export function saveRecord(stateDir: string, record: RunRecord): Promise<void> {
  return writeState(fileOf(stateDir, record.runId), record);
}

export async function findRecord(stateDir: string, branch: string | undefined): Promise<RunRecord | undefined> {
  if (!branch?.startsWith("harness/")) return undefined;
  for (const { runId } of (await listRuns(stateDir)).reverse()) {
    const record = await readState<RunRecord>(fileOf(stateDir, runId));
    if (record?.branch === branch) return record;
  }
  return undefined;
}

export async function newestRecord(stateDir: string): Promise<RunRecord | undefined> {
  const newest = (await listRuns(stateDir)).at(-1);
  return newest && readState<RunRecord>(fileOf(stateDir, newest.runId));
}

export function newRecord(slug: string, git: Pick<RunRecord, "branch" | "baseBranch" | "baseSha">): RunRecord {
  const runId = `${new Date().toISOString().replace(/[:.]/g, "-")}-${slug}`;
  return { v: 1, runId, ...git, baselinePassed: false, active: false, leftover: [] };
}
