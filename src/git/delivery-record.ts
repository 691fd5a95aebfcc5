import { posix } from "node:path";
import type { Step } from "../core/step.ts";
import { sha256, slugify } from "../core/text.ts";
import { type Commit, readLog, type Trailers, trailerValue, withFiles } from "./commits.ts";
import { ignoredAmong, type Repo } from "./repo.ts";
import { briefHash } from "./step-history.ts";
import { readAt } from "./trees.ts";

/** A squash merge keeps only files, so a pass leaves one. It is under `.harness/`, where no edit of the agent's lasts. */
const FOLDER = ".harness/delivered";
const HEADING = "# hedera-harness delivered this increment. Delete this file to have it built again.";

/** For a workspace-relative path. */
export const isDeliveryRecord = (path: string): boolean => path.startsWith(`${FOLDER}/`);

/** One file a step, so that features merge without a conflict. It has no extension, so that no formatter claims it. */
function recordPath({ id }: Step): string {
  const name = slugify(posix.basename(id).replace(/\.\w+$/, ""), "step");
  return `${FOLDER}/${name}-${sha256(id).slice(0, 8)}`;
}

async function readRecord(repo: Repo, revision: string, step: Step): Promise<Trailers | undefined> {
  const [file] = (await readAt(repo, revision, [recordPath(step)])).values();
  const field = (key: string): string | undefined => file?.toString().match(new RegExp(`^${key}: (.*)$`, "m"))?.[1];
  return file && { Step: field("Step"), Brief: field("Brief"), Run: field("Run") };
}

/** A new tree: `tree`, saying that `run` delivered the step. A recheck leaves the credit with the run that built it. */
export async function withDeliveryRecord(
  repo: Repo,
  tree: string,
  step: Step,
  { run, isRecheck }: { run: string; isRecheck: boolean },
): Promise<string> {
  const path = recordPath(step);
  if (isRecheck && (await readRecord(repo, tree, step))?.Brief === briefHash(step)) return tree;
  if ((await ignoredAmong(repo, [repo.toRepoPath(path)])).length > 0) return tree;
  const lines = [HEADING, `Step: ${trailerValue(step.id)}`, `Brief: ${briefHash(step)}`, `Run: ${run}`];
  return withFiles(repo, tree, [[path, `${lines.join("\n")}\n`]]);
}

/**
 * The commit that last wrote or deleted the step's record, dressed as a checkpoint, if it is newer than `checkpoint`.
 * The records of `ownRuns` do not count: only those runs' commits say what still waits for a person.
 */
export async function recordedCheckpoint(
  repo: Repo,
  tip: string,
  step: Step,
  { checkpoint, ownRuns }: { checkpoint?: Commit; ownRuns: readonly string[] },
): Promise<Commit | undefined> {
  const [commit] = await readLog(repo, ["--max-count=1", tip], [repo.toRepoPath(recordPath(step))]);
  if (!commit || commit.sha === checkpoint?.sha) return undefined;
  if (checkpoint && !(await repo.tryGit(["merge-base", "--is-ancestor", checkpoint.sha, commit.sha])).ok)
    return undefined;
  const record = await readRecord(repo, tip, step);
  if (!record) return { ...commit, trailers: { Step: trailerValue(step.id), Verdict: "failed" } };
  return ownRuns.includes(record.Run ?? "") ? undefined : { ...commit, trailers: { ...record, Verdict: "passed" } };
}
