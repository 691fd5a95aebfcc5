import { existsSync } from "node:fs";
import { join } from "node:path";
import { readState, writeArtifact, writeState } from "../core/files.ts";
import { NEVER_SOURCE } from "../frameworks/generated-files.ts";
import type { Repo } from "../git/repo.ts";
import { treeOf } from "../git/trees.ts";
import { literalPattern, type WorkTree } from "../git/work-tree.ts";
import { keepFormattersOut } from "../workspace/formatters.ts";

/** Folders in the workspace that the harness fills. They are never committed, nor counted as changes. */
const RUNTIME_FOLDERS = [".harness/runs", ".harness/runtime", ".harness/cache", ".harness/skills", ".skill-cache"];

/** Private state sits in the git folder, where `git clean` cannot reach it. */
export function stateDirIn(workspace: string, repo: Repo | undefined): string {
  return repo?.stateDir ?? join(workspace, ".harness/runs/.state/root");
}

export function runDirOf(workspace: string, runId: string): string {
  return join(workspace, ".harness/runs", runId);
}

export function runStateDirOf(stateDir: string, runId: string): string {
  return join(stateDir, "runs", runId);
}

/** Where the supervisors of this workspace note their children. */
export function processRegistryOf(stateDir: string): string {
  return join(stateDir, "processes");
}

/** The harness's folders ignore themselves, so that a project needs no `.gitignore` line for them. */
export async function ignoreFolder(workspace: string, name: "runs" | "runtime"): Promise<void> {
  const file = join(workspace, ".harness", name, ".gitignore");
  if (!existsSync(file)) await writeArtifact(file, "*\n");
  await keepFormattersOut(workspace, `.harness/${name}`);
}

/** Ignore patterns for the folders that are never committed or looked into, whatever the project's own rules say. */
export function neverCommitted(repo: Repo): string[] {
  return [...NEVER_SOURCE, ...RUNTIME_FOLDERS.map((folder) => literalPattern(repo.toRepoPath(folder)))];
}

const outputsFile = (repo: Repo): string => join(repo.stateDir, "outputs.json");

/** Files that the project's commands write and that it forgot to ignore. They are treated as if it had not. */
export async function knownOutputs(repo: Repo): Promise<Set<string>> {
  return new Set(await readState<string[]>(outputsFile(repo)));
}

/** The tree that a commit of these files on top of `base` would have. `leaveOut` are more ignore patterns. */
export async function snapshotSources(
  files: WorkTree,
  base: string,
  leaveOut: readonly string[] = [],
): Promise<string> {
  const { repo } = files;
  return files.snapshot(await treeOf(repo, base), [...neverCommitted(repo), ...leaveOut], await knownOutputs(repo));
}

export async function rememberOutputs(repo: Repo, paths: readonly string[]): Promise<void> {
  await writeState(outputsFile(repo), [...new Set([...(await knownOutputs(repo)), ...paths])]);
}
