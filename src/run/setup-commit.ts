import { Refusal } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { applyChanges, diffTrees } from "../git/trees.ts";
import { scanForSecrets } from "../stages/assert/secrets.ts";
import { commitTree, workDiff } from "../workspace/checkpoint.ts";
import type { Custody } from "../workspace/custody.ts";
import { checkFileTest } from "../workspace/frozen-checks.ts";

/** The tree with the user's uncommitted harness set-up, if there is any. Work that the last run left is no part of it. */
export async function pendingSetup(session: Session, { repo, record, worktree }: Custody): Promise<string | undefined> {
  const isCheckFile = checkFileTest(repo, session.recipe);
  const leftover = new Set(record.leftover);
  await worktree.track("HEAD");
  const changes = (await diffTrees(repo, "HEAD", await worktree.snapshot())).filter((change) => {
    const path = repo.toWorkspacePath(change.path);
    return isCheckFile(path) || !leftover.has(path);
  });
  if (changes.length === 0) return undefined;
  const tree = await applyChanges(repo, "HEAD", changes);
  const secrets = await scanForSecrets(session, await workDiff(repo, "HEAD", tree));
  if (secrets.length === 0) return tree;
  const lines = secrets.map(({ message }) => `  ${message}`);
  throw new Refusal(
    ["The uncommitted set-up cannot be committed:", ...lines, "Take that out, then run again."].join("\n"),
  );
}

export async function commitSetup(custody: Custody, tree: string): Promise<void> {
  await commitTree(custody, tree, { subject: "harness: commit the recipe", trailers: { Setup: "recipe" } });
}
