import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeArtifact } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { findRepo, type Repo } from "../git/repo.ts";

/** Folders in the workspace that the harness fills. They are never frozen, committed or counted as dirt. */
export const RUNTIME_FOLDERS = [
  ".harness/runs",
  ".harness/runtime",
  ".harness/cache",
  ".harness/skills",
  ".skill-cache",
];

/** Private state sits in the git folder, where `git clean` cannot reach it. */
export function stateDirIn(workspace: string, repo: Repo | undefined): string {
  return repo?.stateDir ?? join(workspace, ".harness/runs/.state/root");
}

export async function stateDirOf(workspace: string, env: Environment): Promise<string> {
  return stateDirIn(workspace, await findRepo(workspace, env));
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
}
