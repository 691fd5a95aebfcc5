import type { WorkDiff } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import type { Command } from "../../recipe/types.ts";
import { managerConfigFindings } from "./integrity/manager-config.ts";
import { listManifests } from "./integrity/packages.ts";
import { allowance } from "./integrity/review.ts";
import { reviewScripts } from "./integrity/scripts.ts";
import { silencedCheckers } from "./integrity/silenced.ts";
import { testFindings } from "./integrity/tests.ts";
import { noticeOnce } from "./notice.ts";
import { baseTree, sourceChanges, workingTree } from "./project-files.ts";

/** Finds work that passes by weakening the checks. The user's check files are already laid over it. */
export async function integrityFindings(session: Session, checks: Command[], diff: WorkDiff): Promise<Finding[]> {
  const { recipe, workspace } = session;
  const changes = sourceChanges(workspace, diff);
  if (changes.length === 0) return [];
  const [before, manifests] = await Promise.all([baseTree(workspace, diff), listManifests(session, diff)]);
  const work = { changes, before, after: workingTree(workspace) };
  const allowed = recipe.allow.scriptChanges;
  const commands = [
    ...[...checks, ...recipe.baseline].map(({ command }) => ({ command, judges: true })),
    ...(recipe.server ? [{ command: recipe.server.command, judges: false }] : []),
  ];
  const scripts = reviewScripts(commands, work, { workspace, manifests, allowed });
  for (const remark of [...scripts.remarks, ...silencedCheckers(work)]) noticeOnce(session, "review", remark);
  const configs = managerConfigFindings(work).filter(({ file = "" }) => !allowance(allowed)(file));
  return [...scripts.findings, ...configs, ...testFindings(work, recipe.allow.testRemovals)];
}
