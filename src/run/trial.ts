import type { Candidate, Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import type { Attempt, Trial } from "../engine/ports.ts";
import { diffTrees } from "../git/trees.ts";
import { completenessCheck, explainingHidden } from "../stages/completeness.ts";
import { workDiff } from "../workspace/checkpoint.ts";
import type { Custody } from "../workspace/custody.ts";
import { ignoredAdditions } from "../workspace/frozen-checks.ts";

export interface BoundTrial extends Trial {
  /** The tree that the checks have seen. */
  tree(): string;
}

export interface TrialParts {
  attempt: Attempt;
  checks: Check[];
  tree: string;
  /** The tree that the work is compared with. */
  base: string;
  stopServer(): Promise<void>;
}

/** Binds checks to one git tree: between checks, the working tree is that tree and nothing else. */
export async function bindTrial(session: Session, custody: Custody, parts: TrialParts): Promise<BoundTrial> {
  const { repo, worktree, ignored } = custody;
  const { attempt, base, stopServer } = parts;
  const startedAt = Date.now();
  const { created, modified } = await ignored.written();
  let { tree } = parts;
  let diff = await workDiff(repo, base, tree, [...created, ...modified]);

  // A forbidden file has to stay where the check for it can find it.
  const forbidden = session.recipe.static.forbidden.map(({ path }) => path);
  const hidden = created.filter((path) => !forbidden.some((each) => path === each || path.startsWith(`${each}/`)));
  if (diff.ignored.length > 0) {
    const message = `The agent wrote files that git ignores, so no commit holds them: ${listSome(diff.ignored, 10)}.`;
    session.emit({ type: "notice", kind: "review", message });
  }
  await ignored.hide(hidden);

  const undoCheckEdits = (who: string): Promise<string[]> => custody.undoCheckEdits(who, "", ignoredAdditions(repo));
  const undo = async (who: string, quiet = false): Promise<string[]> => {
    const savedAt = custody.asideFolder();
    const checkFiles = await undoCheckEdits(`${who} changed`);
    const paths = (await worktree.snapshotWithoutOutputs(tree)) === tree ? [] : await worktree.revert(tree, savedAt);
    if (paths.length > 0 && !quiet) {
      const message = `${who} changed ${listSome(paths)}. The verdict is on the tree before that, so it was saved aside and undone.`;
      session.emit({ type: "notice", kind: "undone", message, savedAt });
    }
    return [...checkFiles, ...paths];
  };

  let ignoredBeforeDeploy = "";
  const watched = (check: Check): Check => ({
    ...check,
    async run(candidate) {
      ignoredBeforeDeploy = JSON.stringify(await ignored.list());
      return check.run(candidate);
    },
  });

  return {
    checks: [completenessCheck(custody), ...parts.checks]
      .map((check) => (check.rewrites === "keep-once" ? watched(check) : check))
      .map((check) => explainingHidden(check, hidden)),
    tree: () => tree,
    candidate: (): Candidate => ({
      attempt: attempt.number,
      startedAt,
      open: attempt.open,
      diff,
      edits: async () =>
        (await diffTrees(repo, tree, await worktree.snapshot())).map(({ path }) => repo.toWorkspacePath(path)),
      undoEdits: (options) => undo("The evaluator", options?.quiet),
    }),
    async settle(check, keep) {
      if (!keep) {
        await undo(`The ${check.id} check`);
        return false;
      }
      await undoCheckEdits(`The ${check.id} check changed`);
      const rewritten = await worktree.snapshotWithoutOutputs(tree);
      // A deploy may write its addresses to an ignored file that the build has already read.
      const redeployed = check.rewrites === "keep-once" && ignoredBeforeDeploy !== JSON.stringify(await ignored.list());
      if (rewritten === tree && !redeployed) return false;
      const paths = (await diffTrees(repo, tree, rewritten)).map(({ path }) => repo.toWorkspacePath(path));
      const message = `The ${check.id} check rewrote ${listSome(paths) || "ignored files"}, so the checks start again on the result.`;
      session.emit({ type: "notice", kind: "note", message });
      tree = rewritten;
      diff = await workDiff(repo, base, tree, diff.ignored);
      await stopServer();
      return true;
    },
    async close() {
      await stopServer();
      await undo("A check");
      await ignored.reveal();
    },
  };
}
