import type { WorkDiff } from "../../core/check.ts";
import type { Session } from "../../core/session.ts";
import { mayRunTests } from "../../frameworks/tests.ts";
import { allowance } from "../../recipe/allow.ts";
import type { Command } from "../../recipe/types.ts";
import { isInstall } from "./install.ts";
import { managerConfigEdits } from "./integrity/manager-config.ts";
import { listManifests, packagesOf } from "./integrity/packages.ts";
import { reachOf } from "./integrity/reach.ts";
import type { Review } from "./integrity/review.ts";
import { reviewScripts } from "./integrity/scripts.ts";
import { silencedCheckers } from "./integrity/silenced.ts";
import { testEdits } from "./integrity/tests.ts";
import { baseTree, sourceChanges, workingTree } from "./project-files.ts";

/** Lists the work's edits to the tests and scripts that `commands` run. The user's check files are already laid over it. */
export async function reviewCheckEdits(session: Session, commands: Command[], diff: WorkDiff): Promise<Review> {
  const { recipe, workspace } = session;
  if (diff.changes.length === 0) return { edits: [], remarks: [] };
  const [before, manifests] = await Promise.all([baseTree(workspace, diff), listManifests(session, diff)]);
  const work = { changes: diff.changes, before, after: workingTree(workspace) };
  const source = { ...work, changes: sourceChanges(workspace, diff) };
  const allowed = recipe.allow.scriptChanges;
  const guarded = [...commands, ...(recipe.server ? [{ command: recipe.server.command, isServer: true }] : [])];
  const scripts = reviewScripts(guarded, source, { workspace, manifests, allowed });
  const packages = packagesOf(before, manifests);
  const runners = commands
    .filter(
      (each) =>
        !isInstall(each) &&
        !each.mustFail?.length &&
        !each.deferred &&
        reachOf(each.command, before, packages).calls.some(mayRunTests),
    )
    .map(({ command }) => command);
  return {
    edits: [
      ...scripts.edits,
      ...managerConfigEdits(source).filter(({ file }) => !allowance(allowed)(file)),
      ...testEdits(work, runners, recipe.allow.testRemovals),
    ],
    remarks: [...scripts.remarks, ...silencedCheckers(source)],
    hasNewSteps: scripts.remarks.length > 0 || scripts.edits.some(({ restore }) => restore),
  };
}
