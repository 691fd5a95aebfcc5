import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { writeArtifact } from "../../core/files.ts";
import type { Gate } from "../../core/gate.ts";
import { sha256 } from "../../core/text.ts";
import type { Repo } from "../../git/repo.ts";
import type { RunBranch } from "../../git/run-branch.ts";
import { type History, workCommit } from "../history.ts";
import { type Clash, findClashes, isSame, versionAt } from "./clashes.ts";

/** A declared artifact that both this run and someone else have changed. An absent version is a deletion. */
export interface Conflict {
  id: string;
  path: string;
  ours: Buffer | undefined;
  theirs: Buffer | undefined;
  /** The commit that holds the other version. */
  source: string;
}

const MOST_DIFF_LINES = 40;

/** Release 1 found some clashes in the reflog. For a run that it paused on one, the gate says what that was. */
function clashShownBy({ id, title, lines }: Gate, { tip }: History): (Clash & { id: string })[] {
  const path = /^Conflict: (.+) changed under the run$/.exec(title)?.[1];
  const theirs = /^theirs, from commit (\w+):/.exec(lines[1] ?? "")?.[1];
  return path && theirs ? [{ id, path, ours: tip, theirs }] : [];
}

/** The first clash that nobody has settled. `shown` are the gates that the run has opened. */
export async function findConflict(
  repo: Repo,
  history: History,
  isArtifact: (path: string) => boolean,
  shown: readonly Gate[],
): Promise<Conflict | undefined> {
  const settled = new Set(history.commits.map(({ trailers }) => trailers.Record));
  const found = await findClashes(repo, history, isArtifact);
  for (const { path, ...commits } of [...found, ...shown.flatMap((gate) => clashShownBy(gate, history))]) {
    const [ours, theirs] = await Promise.all([
      versionAt(repo, commits.ours, path),
      versionAt(repo, commits.theirs, path),
    ]);
    // A commit on the run branch is a new event each time. Any other version is settled once, wherever it turns up.
    const occasion = commits.isLaterCommit ? commits.theirs : sha256(theirs ?? "");
    const id = `conflict-${sha256(`${path} ${occasion}`).slice(0, 8)}`;
    if ("id" in commits && commits.id !== id) continue;
    if (!isSame(ours, theirs) && !settled.has(id)) return { id, path, ours, theirs, source: commits.theirs };
  }
  return undefined;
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
  const lines = [
    `ours, from this run: ${await save("ours")}`,
    `theirs, from commit ${source.slice(0, 7)}: ${await save("theirs")}`,
  ];
  return {
    id,
    type: "decision",
    title: `Conflict: ${path} changed under the run`,
    lines: [...lines, ...difference(conflict)],
    options: ["ours", "theirs"],
    commit: workCommit(history),
  };
}

export async function resolveConflict(branch: RunBranch, conflict: Conflict, choice?: string): Promise<void> {
  const side = choice === "theirs" ? "theirs" : "ours";
  const subject = `harness: resolve ${conflict.path} with ${side}`;
  await branch.commitFiles({ subject, trailers: { Record: conflict.id } }, [[conflict.path, conflict[side] ?? null]]);
}
