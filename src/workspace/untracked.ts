import { existsSync } from "node:fs";
import { join } from "node:path";
import { readState, writeState } from "../core/files.ts";
import { type GitCall, type Repo, splitZ } from "../git/repo.ts";
import { RUNTIME_FOLDERS } from "../state/paths.ts";

/** Never committed unless the user tracks them, and never entered. */
const INSTALLED = ["node_modules", ".next", ".playwright-mcp", "**/.cursor/mcp.json"];

/** Ignored files that tools keep for themselves, which no one needs to look through. */
const TOOL_STATE = [
  ...[".yarn", ".pnp.*", ".pnpm-store", ".turbo", ".cache", ".vercel", ".venv", "__pycache__", ".eslintcache"],
  ...["*.tsbuildinfo", "*.log", "next-env.d.ts", "**/.husky/_", ".DS_Store", ".idea", ".vscode", ".claude"],
];

/** Where builds and test runners leave their results. */
export const OUTPUT_FOLDER =
  /(?:^|\/)(?:dist|build|out|target|coverage|test-results|playwright-report|artifacts|cache|typechain[\w-]*|deployments|broadcast)\//;

const literal = (path: string): string => `/${path.replace(/[\\*?[ !#]/g, "\\$&")}`;

async function others(repo: Repo, flags: string[], patterns: string[], env: GitCall["env"]): Promise<string[]> {
  const runtime = RUNTIME_FOLDERS.map((folder) => literal(repo.toRepoPath(folder)));
  const excludes = [...INSTALLED, ...runtime, ...patterns].map((pattern) => `--exclude=${pattern}`);
  return splitZ(await repo.git(["ls-files", "-z", "--others", ...flags, ...excludes], { env }));
}

export interface UntrackedScope {
  /** Workspace-relative paths that the harness put there. */
  staged?: readonly string[];
  env?: GitCall["env"];
}

const stagedPatterns = (repo: Repo, scope: UntrackedScope): string[] =>
  (scope.staged ?? []).map((path) => literal(repo.toRepoPath(path)));

/** New files that belong in a commit. A nested repository is listed with a final slash. */
export async function newFiles(repo: Repo, scope: UntrackedScope = {}): Promise<string[]> {
  const [paths, outputs] = await Promise.all([
    others(repo, ["--exclude-standard"], stagedPatterns(repo, scope), scope.env),
    knownOutputs(repo),
  ]);
  return paths.filter((path) => !outputs.has(path));
}

/** Everything else that an up-to-date index lacks, less dependencies and tool state. */
export function uncommittableFiles(repo: Repo, scope: UntrackedScope): Promise<string[]> {
  return others(repo, [], [...TOOL_STATE, ...stagedPatterns(repo, scope)], scope.env);
}

/** Tracked files whose edits the user has told git to overlook, with `--assume-unchanged` or `--skip-worktree`. */
export async function overlookedFiles(repo: Repo, env: GitCall["env"]): Promise<string[]> {
  const flagged = splitZ(await repo.git(["ls-files", "-z", "-v"], { env })).filter((entry) => /^[hsS]/.test(entry));
  return flagged.map((entry) => entry.slice(2)).filter((path) => existsSync(join(repo.root, path)));
}

const outputsFile = (repo: Repo): string => join(repo.stateDir, "outputs.json");

async function knownOutputs(repo: Repo): Promise<Set<string>> {
  return new Set(await readState<string[]>(outputsFile(repo)));
}

/** Treats these as ignored from now on: build results that the project forgot, and the user's files that lost their rule. */
export async function rememberOutputs(repo: Repo, paths: readonly string[]): Promise<void> {
  await writeState(outputsFile(repo), [...new Set([...(await knownOutputs(repo)), ...paths])]);
}
