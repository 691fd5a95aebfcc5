import { posix } from "node:path";
import type { OpenFinding } from "../core/outcome.ts";
import { listSome } from "../core/text.ts";
import { isTestCode } from "../frameworks/tests.ts";
import type { Repo } from "../git/repo.ts";
import { diffTrees } from "../git/trees.ts";

export interface Versions {
  /** The project when the run, the step and the agent's turn began, and now. */
  run: string;
  step: string;
  turn?: string;
  now: string;
}

/** What the agent has taken back of the run's own earlier work, for a person to review. `open` is what it was to fix. */
export async function lostWork(repo: Repo, versions: Versions, open: readonly OpenFinding[]): Promise<string[]> {
  const { run, step, turn = step, now } = versions;
  const changed = async (from: string, to: string): Promise<Map<string, string>> =>
    new Map((await diffTrees(repo, from, to)).map(({ path, status }) => [repo.toWorkspacePath(path), status]));
  const remarks: string[] = [];

  const deleted = [...(await changed(step, now))].filter(([, status]) => status === "deleted");
  const delivered = deleted.length > 0 ? await changed(run, step) : undefined;
  const vanished = deleted.map(([path]) => path).filter((path) => delivered?.get(path) === "added");
  if (vanished.length > 0) remarks.push(`Files that an earlier increment added are gone: ${listSome(vanished, 10)}.`);

  if (open.length === 0) return remarks;
  const [own, repaired] = await Promise.all([changed(step, turn), changed(turn, now)]);
  for (const [path, status] of repaired) {
    if (!own.has(path) || !isTestCode(path)) continue;
    const hadFailed = open.some(({ details }) => details?.includes(posix.basename(path)));
    if (status === "deleted" && own.get(path) === "added")
      remarks.push(`The agent deleted ${path}, which it had written in an earlier attempt.`);
    else if (hadFailed && status === "modified") remarks.push(`The agent changed its own failing test, ${path}.`);
  }
  return remarks;
}
