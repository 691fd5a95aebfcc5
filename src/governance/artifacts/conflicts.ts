import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { writeArtifact } from "../../core/files.ts";
import type { Gate } from "../../core/gate.ts";
import { sha256 } from "../../core/text.ts";
import { commitRecords } from "../../workspace/history.ts";
import type { Repo } from "../../workspace/repo.ts";
import { diffTrees, readAt } from "../../workspace/trees.ts";
import { type History, workCommit } from "../history.ts";

/** A declared artifact that both this run and someone else have changed. An absent version is a deletion. */
export interface Conflict {
  id: string;
  path: string;
  ours: Buffer | undefined;
  theirs: Buffer | undefined;
  /** Where the other version is. */
  source: string;
}

const MOST_DIFF_LINES = 40;

/** Optimistic locking: nothing is held, and a clash is looked for on the run branch and on the one that it came from. */
export async function findConflicts(
  repo: Repo,
  history: History,
  isArtifact: (path: string) => boolean,
): Promise<Conflict[]> {
  const written = new Map<string, string>();
  const clashes = new Map<string, { revision: string; source: string }>();
  for (const commit of history.commits) {
    const byRun = commit.trailers.Step ?? commit.trailers.Record;
    for (const path of (await history.changedBy(commit)).filter(isArtifact)) {
      if (byRun) written.set(path, commit.sha);
      if (byRun) clashes.delete(path);
      else if (written.has(path))
        clashes.set(path, { revision: commit.sha, source: `commit ${commit.sha.slice(0, 7)}` });
    }
  }
  const baseBranch = history.commits.find(({ trailers }) => trailers.Base)?.trailers.Base?.split(" ")[1];
  const fork = baseBranch && written.size > 0 ? await repo.tryGit(["merge-base", "HEAD", baseBranch]) : undefined;
  if (baseBranch && fork?.ok) {
    for (const change of await diffTrees(repo, fork.stdout.toString().trim(), baseBranch)) {
      const path = repo.toWorkspacePath(change.path);
      if (written.has(path) && !clashes.has(path)) clashes.set(path, { revision: baseBranch, source: baseBranch });
    }
  }

  const settled = new Set(history.commits.map(({ trailers }) => trailers.Record));
  const conflicts: Conflict[] = [];
  for (const [path, { revision, source }] of clashes) {
    const versionAt = async (commit: string) => (await readAt(repo, commit, [path])).get(path);
    const [ours, theirs] = await Promise.all([versionAt(written.get(path) ?? "HEAD"), versionAt(revision)]);
    const id = `conflict-${sha256(`${path} ${revision === baseBranch} ${sha256(theirs ?? "")}`).slice(0, 8)}`;
    const same = ours && theirs ? ours.equals(theirs) : ours === theirs;
    if (!same && !settled.has(id)) conflicts.push({ id, path, ours, theirs, source });
  }
  return conflicts;
}

function difference({ ours, theirs }: Conflict): string[] {
  if (ours?.includes(0) || theirs?.includes(0)) return [];
  const [before, after] = [String(ours ?? ""), String(theirs ?? "")];
  const patch = createTwoFilesPatch("ours", "theirs", before, after, undefined, undefined, { maxEditLength: 2000 });
  const lines = patch?.trimEnd().split("\n").slice(1) ?? [];
  return lines.length > MOST_DIFF_LINES ? [...lines.slice(0, MOST_DIFF_LINES), "…"] : lines;
}

/** Saves both versions in the run's folder and describes the choice. */
export async function conflictGate(conflict: Conflict, history: History, runDir: string): Promise<Gate> {
  const { id, path, source } = conflict;
  const save = (side: "ours" | "theirs"): Promise<string> | string => {
    const content = conflict[side];
    return content ? writeArtifact(join(runDir, id, side, path), content) : "deleted";
  };
  const lines = [`ours, from this run: ${await save("ours")}`, `theirs, from ${source}: ${await save("theirs")}`];
  return {
    id,
    type: "decision",
    title: `Conflict: ${path} changed under the run`,
    lines: [...lines, ...difference(conflict)],
    options: ["ours", "theirs"],
    commit: workCommit(history),
  };
}

export async function resolveConflict(repo: Repo, branch: string, conflict: Conflict, choice?: string): Promise<void> {
  const side = choice === "theirs" ? "theirs" : "ours";
  await commitRecords(repo, {
    subject: `harness: resolve ${conflict.path} with ${side}`,
    trailers: { Run: branch, Record: conflict.id },
    files: [[conflict.path, conflict[side] ?? null]],
  });
}
