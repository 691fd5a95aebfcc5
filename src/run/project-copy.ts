import { join } from "node:path";
import type { Session } from "../core/session.ts";
import { createCommit } from "../git/commits.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { revertPaths } from "../git/trees.ts";
import { literalPattern } from "../git/work-tree.ts";
import { git } from "../process/git.ts";
import { AgentWorkspace } from "../workspace/agent-workspace.ts";
import { checkoutOf, headTree, snapshotCheckout } from "../workspace/checkout.ts";
import { isEnvFile, listEnvFiles } from "../workspace/env-files.ts";
import { claimSlot } from "../workspace/pool.ts";
import { openSandbox } from "../workspace/sandbox.ts";
import { listUserFiles } from "../workspace/user-files.ts";

/** The project as it is, uncommitted work and all, in an agent's workspace. For an agent outside a run. */
export interface ProjectCopy {
  session: Session;
  /** Undoes the evaluator's edits to the copy, and lists them. */
  undoEdits(): Promise<string[]>;
  close(): Promise<void>;
}

/** A recipe's own agent command may be among the project's packages, so `withPackages` copies those too. */
export async function copyProject(
  session: Session,
  found: Repo | undefined,
  withPackages: boolean,
): Promise<ProjectCopy> {
  const repo = found ?? (await scratchRepository(session));
  const slot = await claimSlot(repo, session.env);
  try {
    const files = checkoutOf(repo);
    // Env files go to the agent as they were committed, or else without their secrets.
    const envFiles = (await listEnvFiles(files, "tracked too")).map(literalPattern);
    const asItIs = await snapshotCheckout(repo, join(session.runStateDir, "index"), envFiles);
    const tree = await revertPaths(repo, asItIs, await headTree(repo), isEnvFile);
    const work = { base: await createCommit(repo, tree, [], { subject: "The project as it is" }), tree };
    const userFiles = await listUserFiles(files, session.recipe, work.base);
    const sandbox = await openSandbox(session, repo, slot.folder);
    const agent = new AgentWorkspace(
      { session, repo, slot: slot.folder, branch: session.mode, userFiles, sandbox },
      { reserves: false },
    );
    await agent.checkOut(work);
    if (withPackages) await agent.copyPackages(repo.root);
    const undoEdits = (): Promise<string[]> => agent.undoEvaluatorEdits(work, join(session.runDir, "undone"));
    return { session: agent.session, undoEdits, close: slot.release };
  } catch (error) {
    await slot.release();
    throw error;
  }
}

/** Outside git, the copy is made through a repository that is kept with the harness's own files. */
export async function scratchRepository({ workspace, runStateDir, env }: Session): Promise<Repo> {
  const gitDir = join(runStateDir, "git");
  await git(["init", "--quiet", "--bare", gitDir], { cwd: workspace, env });
  const repo = await findRepo(workspace, env, gitDir);
  if (!repo) throw new Error(`git cannot use ${gitDir}.`);
  return repo;
}
