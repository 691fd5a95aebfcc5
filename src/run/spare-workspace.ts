import { join } from "node:path";
import type { Session } from "../core/session.ts";
import { createCommit } from "../git/commits.ts";
import { type Repo, resolveRevision } from "../git/repo.ts";
import { CheckWorkspace } from "../workspace/check-workspace.ts";
import { checkoutOf, snapshotCheckout } from "../workspace/checkout.ts";
import { claimSlot } from "../workspace/pool.ts";
import { openSandbox } from "../workspace/sandbox.ts";
import { listUserFiles } from "../workspace/user-files.ts";
import { checkOutClean } from "./experiments.ts";
import { scratchRepository } from "./project-copy.ts";

type Defer = (cleanUp: () => Promise<void>) => void;

/** A check workspace for a command other than `run`. `commit` says which of the user's files git carries. */
export async function openCheckWorkspace(
  session: Session,
  repo: Repo,
  commit: string,
  defer: Defer,
): Promise<CheckWorkspace> {
  const slot = await claimSlot(repo, session.env);
  defer(slot.release);
  const userFiles = await listUserFiles(checkoutOf(repo), session.recipe, commit);
  const sandbox = await openSandbox(session, repo, slot.folder);
  return new CheckWorkspace({ session, repo, slot: slot.folder, branch: session.mode, userFiles, sandbox }, repo.root);
}

/** The project as it is, uncommitted work and all, in a check workspace. Gives the session there. */
export async function checkOutProject(session: Session, found: Repo | undefined, defer: Defer): Promise<Session> {
  const repo = found ?? (await scratchRepository(session));
  const tree = await snapshotCheckout(repo, join(session.runStateDir, "index"));
  const parent = (await resolveRevision(repo, "HEAD")) ?? (await createCommit(repo, tree, [], { subject: "Start" }));
  const check = await openCheckWorkspace(session, repo, parent, defer);
  await checkOutClean(check, tree, parent);
  return check.session;
}
