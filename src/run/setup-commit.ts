import { Refusal } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { createCommit } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { treeOf, withFilesOnDisk, workDiff } from "../git/trees.ts";
import { scanForSecrets } from "../stages/assert/secrets.ts";
import { baseTrailer, type RunRecord } from "../state/run-record.ts";

/** The tree of `commit` with the user's uncommitted set-up, if that changes it. `paths` are the repository's. */
export async function pendingSetup(
  session: Session,
  repo: Repo,
  commit: string,
  paths: string[],
): Promise<string | undefined> {
  if (paths.length === 0) return undefined;
  const tree = await withFilesOnDisk(repo, commit, paths);
  if (tree === (await treeOf(repo, commit))) return undefined;
  const secrets = await scanForSecrets(session, await workDiff(repo, commit, tree));
  if (secrets.length === 0) return tree;
  const lines = secrets.map(({ message }) => `  ${message}`);
  throw new Refusal(
    ["The uncommitted set-up cannot be committed:", ...lines, "Take that out, then run again."].join("\n"),
  );
}

export async function commitSetup(branch: RunBranch, record: RunRecord, parent: string, tree: string): Promise<void> {
  const trailers = { Run: branch.name, Base: baseTrailer(record), Setup: "recipe" } as const;
  await branch.advance(
    await createCommit(branch.repo, tree, [parent], { subject: "harness: commit the recipe", trailers }),
  );
}
