import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { Refusal } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { reapOrphans } from "../process/orphans.ts";
import { listRuns, readJournal } from "../state/journal.ts";
import { activeRuns, type LockHolder } from "../state/lock.ts";
import { processRegistryOf, runDirOf, stateDirIn } from "../state/paths.ts";
import { summarize } from "./fold.ts";
import type { RunSummary } from "./summary.ts";

export type RunState = "running" | "paused" | "dead" | "finished";

export interface PastRun {
  runId: string;
  workspace: string;
  runDir: string;
  journal: string;
  state: RunState;
  /** Present while it is running. */
  pid?: number;
  summary: RunSummary;
}

export interface History {
  workspace: string;
  repo?: Repo;
  /** The running ones first, then the one that something last happened to. */
  runs: PastRun[];
  /** The project's living runs. */
  holders: LockHolder[];
  /** Those that have recorded nothing yet, since they are still in preflight. */
  starting: LockHolder[];
}

/** Reads a workspace's runs from their journals. It needs no recipe and disturbs no run. */
export async function readHistory(folder: string | undefined, env: Environment): Promise<History> {
  const repo = await findRepo(resolve(folder ?? "."), env);
  const workspace = await realpath(folder ?? ".");
  const stateDir = stateDirIn(workspace, repo);
  await reapOrphans(processRegistryOf(stateDir));
  // Asked before and after the journals are read, so that a run that starts or ends meanwhile is not taken for dead.
  const before = await activeRuns(repo);
  const found: Omit<PastRun, "state">[] = [];
  for (const { runId, journal } of await listRuns(stateDir)) {
    const summary = summarize(await readJournal(journal));
    if (summary) found.push({ runId, workspace, runDir: runDirOf(workspace, runId), journal, summary });
  }
  const living = [...before, ...(await activeRuns(repo))].filter((holder) => holder.stateDir === stateDir);
  const holders = [...new Map(living.map((holder) => [holder.runId, holder])).values()];
  const holds = (holder: LockHolder, { runId, summary }: Omit<PastRun, "state">): boolean =>
    runId === holder.runId && summary.start.at >= holder.startedAt;
  const runs = found.map((run) => {
    const holder = holders.find((each) => holds(each, run));
    return { ...run, state: stateOf(run.summary, !!holder), pid: holder?.pid };
  });
  const starting = holders.filter((holder) => !found.some((run) => holds(holder, run)));
  const rank = ({ state, summary }: PastRun): string => `${Number(state === "running")} ${summary.updatedAt}`;
  return { workspace, repo, holders, starting, runs: runs.sort((a, b) => (rank(a) > rank(b) ? -1 : 1)) };
}

function stateOf({ end }: RunSummary, held: boolean): RunState {
  if (end) return end.result === "paused" ? "paused" : "finished";
  return held ? "running" : "dead";
}

/** The latest run, or the one named by its id, its branch, its folder or a part of the first two that fits only it. */
export function pickRun({ runs, workspace }: History, name: string | undefined): PastRun {
  const [latest] = runs;
  if (!latest) throw new Refusal(`No run has been made in ${workspace}. Start one with: hedera-harness run`);
  if (name === undefined) return latest;
  const namesOf = ({ runId, summary }: PastRun): string[] => [runId, summary.start.git?.branch ?? runId];
  const exact = runs.find((run) => namesOf(run).includes(name) || run.runDir === resolve(name));
  const [match, ...others] = exact ? [exact] : runs.filter((run) => namesOf(run).some((one) => one.includes(name)));
  if (!match) throw new Refusal(`No run is called "${name}". List the runs with: hedera-harness status`);
  if (others.length === 0) return match;
  throw new Refusal(
    `"${name}" fits several runs. Name one of: ${listSome([match, ...others].map((run) => run.runId))}`,
  );
}
