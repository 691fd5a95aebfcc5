import type { Health } from "../../core/health.ts";
import type { Environment } from "../../core/session.ts";
import { listSome } from "../../core/text.ts";
import type { Repo } from "../../git/repo.ts";
import { tryGit } from "../../process/git.ts";
import type { Recipe } from "../../recipe/types.ts";
import { activeRun } from "../../state/lock.ts";
import { findRecord } from "../../state/run-record.ts";
import { foreignDirt, repositoryProblem } from "../../workspace/checkout.ts";

const LEAST_NODE = "20.17";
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
export async function repositoryHealth(repo: Repo | undefined, recipe: Pick<Recipe, "files">): Promise<Health> {
  if (!repo) {
    return repository("fail", "This is not a git repository.", 'git init && git add -A && git commit -m "Start"');
  }
  const active = await activeRun(repo.stateDir);
  if (active) return repository("fail", `A run is active (process ${active.pid}).`, "hedera-harness status");
  const problem = await repositoryProblem(repo);
  if (problem) return repository("fail", problem);

  const [branch, paths] = await Promise.all([repo.branch(), foreignDirt(repo, recipe)]);
  const record = await findRecord(repo.stateDir, branch);
  const dirt = paths.filter((path) => !record?.leftover.includes(path));
  const where = branch ? `on ${branch}` : "on a detached HEAD";
  if (record?.active || (paths.length > 0 && dirt.length === 0)) {
    return repository("warn", `The run ${where} was interrupted, and its work is kept.`, "hedera-harness run");
  }
  if (dirt.length === 0) return repository("ok", `The working tree is ready, ${where}`);
  const message = `The working tree has uncommitted changes: ${listSome(dirt, 8)}.`;
  return repository("fail", message, "git add -A && git commit (or git stash -u)");
}
