import { resolve } from "node:path";
import type { Step } from "../../core/step.ts";
import type { Repo } from "../../git/repo.ts";
import { readAt } from "../../git/trees.ts";

const words = (text: string): string => text.replace(/\s+/g, "");

/**
 * Whether the brief has been written or reworded since any of these check files last changed, so that they were not
 * written for it. Undefined if git holds none of them.
 */
export async function isNewerThanChecks(
  repo: Repo,
  tip: string,
  { id, brief }: Step,
  { root, files }: { root: string; files: readonly string[] },
): Promise<boolean | undefined> {
  const paths = files.map(repo.toRepoPath).filter((path) => !path.startsWith("../"));
  const commit = paths.length > 0 && (await repo.git(["rev-list", "--max-count=1", tip, "--", ...paths]));
  if (!commit) return undefined;
  const file = resolve(root, id);
  const then = (await readAt(repo, commit, [file])).get(file);
  return !then || words(then.toString()) !== words(brief);
}
