import { join } from "node:path";
import type { AttemptKind, EventBody } from "../core/events.ts";
import { readState, writeState } from "../core/files.ts";
import type { Finding } from "../core/outcome.ts";
import { listRuns } from "./journal.ts";
import { runStateDirOf } from "./paths.ts";

export interface UnfinishedAttempt {
  number: number;
  kind: AttemptKind;
  step: string;
  briefHash: string;
  /** The newest revision that the agent was told of. */
  revision?: string;
  /** The tree before the agent's first go at it. Present once the agent has been started. */
  startedFrom?: string;
  /** Present once the agent has finished, so that it is not paid twice. */
  generated?: Finding[];
  /** Present from just before its commit is on the branch, for the journal of a run that is killed right then. */
  finished?: Extract<EventBody, { type: "attempt.finished" }>;
  /** From release 1, whose unfinished work the user may have committed: the commit before that work. */
  stepStart?: string;
}

/** The agent's files as a tree, and the commit on top of which it worked. */
export interface Work {
  base: string;
  tree: string;
}

export interface PassedChecks {
  /** A commit or a tree. */
  revision: string;
  /** Command lines. */
  commands: string[];
  /** The routes that answered. Absent if the server was not seen to start. */
  routes?: string[];
}

/** What a run needs in order to carry on, beside its journal and its commits. */
export interface RunRecord {
  v: 2;
  runId: string;
  branch: string;
  baseBranch: string;
  baseSha: string;
  baselinePassed: boolean;
  /** For each command line of the baseline that no check repeats: whether it leaves files, which the checks may need. */
  leavesFiles?: Record<string, boolean>;
  /** The newest version on which checks were seen to pass: the baseline's, or a passed checkpoint. */
  passed?: PassedChecks;
  unfinished?: UnfinishedAttempt;
  /** The folder of the run's two workspaces. After the project is copied or moved, the work is fetched from there. */
  workspaces?: string;
  /** The work as last seen, in case the agent's workspace is deleted. */
  work?: Work;
  /** Where the agent started from, if the user has since committed to a file that it changed too. */
  joinedFrom?: string;
  /** The tree of files that release 1 left uncommitted in the user's checkout. */
  leftovers?: string;
}

const fileOf = (stateDir: string, runId: string): string => join(runStateDirOf(stateDir, runId), "run.json");

export function saveRecord(stateDir: string, record: RunRecord, changes: Partial<RunRecord> = {}): Promise<void> {
  return writeState(fileOf(stateDir, record.runId), Object.assign(record, changes));
}

/** After `recover`, the record of the branch that is checked out is in the current format. */
export async function findRecord<Record extends { branch: string } = RunRecord>(
  stateDir: string,
  branch: string | undefined,
): Promise<Record | undefined> {
  if (!branch?.startsWith("harness/")) return undefined;
  for (const { runId } of (await listRuns(stateDir)).reverse()) {
    const record = await readState<Record>(fileOf(stateDir, runId));
    if (record?.branch === branch) return record;
  }
  return undefined;
}

export function newRecord(slug: string, git: Pick<RunRecord, "branch" | "baseBranch" | "baseSha">): RunRecord {
  const runId = `${new Date().toISOString().replace(/[:.]/g, "-")}-${slug}`;
  return { v: 2, runId, ...git, baselinePassed: false };
}

export const baseTrailer = ({ baseSha, baseBranch }: RunRecord): string => `${baseSha} ${baseBranch}`;
