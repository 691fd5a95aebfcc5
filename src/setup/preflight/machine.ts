import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sizeOf } from "../../core/files.ts";
import type { Health } from "../../core/health.ts";
import type { Environment } from "../../core/session.ts";
import { formatBytes, listSome } from "../../core/text.ts";
import { PACKAGE_FILES } from "../../frameworks/generated-files.ts";
import type { Repo } from "../../git/repo.ts";
import { tryGit } from "../../process/git.ts";
import { detectProject } from "../../recipe/project.ts";
import type { Recipe } from "../../recipe/types.ts";
import { activeRuns } from "../../state/lock.ts";
import { isRunOf } from "../../state/run-owner.ts";
import { findRecord } from "../../state/run-record.ts";
import { repositoryProblem } from "../../workspace/checkout.ts";
import { poolOf } from "../../workspace/pool.ts";
import { sortUncommitted } from "./uncommitted.ts";

const LEAST_NODE = "26";
/** The first with `git switch` and `GIT_CONFIG_COUNT`. */
const LEAST_GIT = "2.31";

function versionHealth(id: string, title: string, version: string, least: string, fix: string): Health {
  if (version.localeCompare(least, "en", { numeric: true }) >= 0)
    return { id, status: "ok", message: `${title} ${version}` };
  return { id, status: "fail", message: `${title} ${version} is too old: ${least} or later is needed.`, fix };
}

export function nodeHealth(): Health {
  return versionHealth("node", "Node", process.versions.node, LEAST_NODE, "install a current Node.js from nodejs.org");
}

export async function gitHealth(cwd: string, env: Environment): Promise<Health> {
  const version = /\d+(\.\d+)+/.exec(
    (await tryGit(["--version"], { cwd, env: { PATH: env.PATH } })).stdout.toString(),
  )?.[0];
  const fix = "install git from git-scm.com";
  if (!version) return { id: "git", status: "fail", message: "git was not found on PATH.", fix };
  return versionHealth("git", "git", version, LEAST_GIT, fix);
}

const repository = (status: Health["status"], message: string, fix?: string): Health => ({
  id: "repository",
  status,
  message,
  fix,
});

/** Whether `run` would start here. */
export async function repositoryHealth(repo: Repo | undefined, recipe: Recipe | undefined): Promise<Health> {
  if (!repo) {
    return repository("fail", "This is not a git repository.", 'git init && git add -A && git commit -m "Start"');
  }
  const problem = await repositoryProblem(repo);
  if (problem) return repository("fail", problem);

  const [branch, { others }] = await Promise.all([repo.branch(), sortUncommitted(repo, recipe ?? { files: [] })]);
  const where = branch ? `on ${branch}` : "on a detached HEAD";
  if (recipe && (await isRunOf(repo, branch, recipe))) {
    const active = (await activeRuns(repo)).find((holder) => holder.branch === branch);
    if (active) return repository("fail", `A run is active ${where} (process ${active.pid}).`, "hedera-harness status");
    const { unfinished } = (await findRecord(repo.stateDir, branch)) ?? {};
    if (unfinished)
      return repository("warn", `The run ${where} was interrupted, and its work is kept.`, "hedera-harness run");
    return repository("ok", `The run ${where} can be continued`);
  }
  if (others.length === 0) return repository("ok", `The working tree is ready, ${where}`);
  const message = `The working tree has uncommitted changes: ${listSome(others.map(repo.toWorkspacePath), 8)}.`;
  return repository("fail", message, "git add -A && git commit (or git stash -u)");
}

/** Room for builds, beside the packages. */
const SPARE_BYTES = 1e9;

/** What the project's workspaces take, and whether the disk has room for a run. */
export async function workspacesHealth(repo: Repo, env: Environment): Promise<Health> {
  const pool = poolOf(repo, env);
  let disk = pool;
  while (!existsSync(disk)) disk = dirname(disk);
  const { bavail, bsize } = await statfs(disk);
  const [free, used] = [bavail * bsize, sizeOf(pool)];
  // Until the workspaces exist, the user's own packages tell what each of the two will take.
  const { workspaces } = await detectProject(repo.workspace);
  const packages = [".", ...workspaces].flatMap((folder) =>
    PACKAGE_FILES.map((name) => join(repo.workspace, folder, name)),
  );
  const needed = SPARE_BYTES + (used > 0 ? 0 : 2 * packages.reduce((sum, path) => sum + sizeOf(path), 0));
  const message = `The workspaces take ${formatBytes(used)} in ${pool}, with ${formatBytes(free)} free`;
  if (free >= needed) return { id: "workspaces", status: "ok", message };
  return {
    id: "workspaces",
    status: free < needed - SPARE_BYTES / 2 ? "fail" : "warn",
    message: `${message}. A run needs about ${formatBytes(needed)}.`,
    fix: "hedera-harness prune, or set HARNESS_WORKSPACE_DIR to a folder on a larger disk",
  };
}
