import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { operatorSecretNames } from "../chain/secret-names.ts";
import { Refusal } from "../core/errors.ts";
import { relativePath } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { sha256 } from "../core/text.ts";
import { type GitOptions, type GitResult, git, tryGit } from "../process/git.ts";
import { answerCache } from "./answer-cache.ts";

export interface GitCall extends Partial<Pick<GitOptions, "cwd" | "input" | "config" | "timeoutMs">> {
  env?: Record<string, string>;
}

/** The git repository around a workspace. Git runs at its root, so paths given to git are relative to that. */
export interface Repo {
  root: string;
  workspace: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
  stateDir: string;
  /** Its settings when it was opened, by lower-case key. */
  config: ReadonlyMap<string, string>;
  /** Another repository or worktree, with the same environment. */
  open(folder: string): Promise<Repo | undefined>;
  git(args: string[], call?: GitCall): Promise<string>;
  tryGit(args: string[], call?: GitCall): Promise<GitResult>;
  /** As `git`, for a question about `revisions` alone. If they are object ids, it is asked only once. */
  gitAbout(revisions: readonly string[], args: string[]): Promise<string>;
  head(): Promise<string>;
  /** Absent when HEAD is detached. */
  branch(): Promise<string | undefined>;
  /** From workspace-relative or absolute to root-relative, and back. */
  toRepoPath(path: string): string;
  toWorkspacePath(path: string): string;
}

/** Left over when the harness is started from a git hook, and wrong for any other repository. */
export const LOCATING_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** Settings that decide what a commit holds. They keep the value they had at the start, whatever the agent sets. */
const PINNED_DEFAULTS = {
  "core.autocrlf": "false",
  "core.safecrlf": "false",
  "user.name": "hedera-harness",
  "user.email": "hedera-harness@local",
};

/** The repository around `folder`, if there is one. `separateGitDir` names one that is kept elsewhere. */
export async function findRepo(
  folder: string,
  callerEnv: Environment,
  separateGitDir?: string,
): Promise<Repo | undefined> {
  const workspace = await realpath(folder).catch(() => {
    throw new Refusal(`There is no folder ${folder}.`);
  });
  // Git runs the project's filters, which have no use for these.
  const secret = new Set([...operatorSecretNames(undefined), "LITTLE_SKILLS_GIT_TOKEN"]);
  const inherited = Object.entries(callerEnv).filter(([name]) => !LOCATING_VARIABLES.test(name) && !secret.has(name));
  const located = separateGitDir && { GIT_DIR: separateGitDir, GIT_WORK_TREE: workspace };
  const env = { ...Object.fromEntries(inherited), ...located };
  const [found, settings] = await Promise.all([
    tryGit(["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir"], { cwd: workspace, env }),
    tryGit(["config", "--list", "-z"], { cwd: workspace, env }),
  ]);
  if (/dubious ownership/.test(found.stderr)) throw new Refusal(found.stderr);
  if (!found.ok) return undefined;

  const [root = "", gitDir = "", commonDir = ""] = found.stdout
    .toString()
    .split("\n")
    .map((path) => resolve(workspace, path));
  const config = new Map(splitZ(settings.stdout.toString()).map((entry) => entry.split("\n", 2) as [string, string]));
  const pinned = pinSettings(new Map(config), env);
  const options = (call?: GitCall): GitOptions => ({ cwd: root, ...call, env: { ...env, ...pinned, ...call?.env } });
  const subfolder = relativePath(root, workspace);
  const remembered = answerCache();
  // A fetch can lengthen the history behind a commit.
  const isShallow = existsSync(join(commonDir, "shallow"));
  const repo: Repo = {
    root,
    workspace,
    gitDir,
    commonDir,
    stateDir: join(gitDir, "hedera-harness", subfolder ? sha256(subfolder).slice(0, 12) : "root"),
    config,
    open: (other) => findRepo(other, callerEnv).catch(() => undefined),
    git: (args, call) => git(args, options(call)),
    tryGit: (args, call) => tryGit(args, options(call)),
    gitAbout: (revisions, args) =>
      !isShallow && revisions.every(isObjectId) ? remembered(args.join("\0"), () => repo.git(args)) : repo.git(args),
    head: () => repo.git(["rev-parse", "--verify", "HEAD"]),
    branch: async () => (await repo.git(["branch", "--show-current"])) || undefined,
    toRepoPath: (path) => relativePath(root, resolve(workspace, path)),
    toWorkspacePath: (path) => (subfolder ? relativePath(workspace, join(root, path)) : path),
  };
  return repo;
}

export async function openRepo(workspace: string, env: Environment): Promise<Repo> {
  const repo = await findRepo(workspace, env);
  if (repo) return repo;
  throw new Refusal(
    `${workspace} is not in a git repository, or git is not installed. Run: git init && git add -A && git commit -m "Start"`,
  );
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};

export function unfinishedOperation(repo: Repo): string | undefined {
  return Object.entries(OPERATIONS).find(([marker]) => existsSync(join(repo.gitDir, marker)))?.[1];
}

export const isObjectId = (revision: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(revision);

/** The object that a name stands for, if the repository has it. */
export async function resolveRevision(repo: Repo, name: string): Promise<string | undefined> {
  return (
    (await repo.tryGit(["rev-parse", "--verify", "--quiet", `${name}^{object}`])).stdout.toString().trim() || undefined
  );
}

/** Those of the repository's paths that its ignore rules cover: in the checkout, or in the clone at `cwd`. */
export async function ignoredAmong(repo: Repo, paths: readonly string[], cwd = repo.root): Promise<string[]> {
  const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin"];
  return splitZ((await repo.tryGit(args, { cwd, input: joinZ(paths) })).stdout.toString());
}

function pinSettings(configured: Map<string, string>, env: Environment): Record<string, string> {
  const userIgnore = join(env.XDG_CONFIG_HOME ?? join(env.HOME ?? env.USERPROFILE ?? "", ".config"), "git");
  const defaults = {
    ...PINNED_DEFAULTS,
    "core.excludesfile": join(userIgnore, "ignore"),
    "core.attributesfile": join(userIgnore, "attributes"),
  };
  // It would refuse every file that the agent wrote with other line ends than the checkout's.
  configured.set("core.safecrlf", "false");
  let index = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables: Record<string, string> = {};
  for (const [key, fallback] of Object.entries(defaults)) {
    variables[`GIT_CONFIG_KEY_${index}`] = key;
    variables[`GIT_CONFIG_VALUE_${index++}`] = configured.get(key) || fallback;
  }
  return { ...variables, GIT_CONFIG_COUNT: String(index) };
}

/** The fields of git's `-z` output. */
export function splitZ(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function joinZ(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join("");
}
