import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readState, writeState } from "../../core/files.ts";
import { sha256 } from "../../core/text.ts";
import type { Repo } from "../../git/repo.ts";
import type { OpenGate } from "./decisions.ts";

/** The gate that a person was last shown on a branch. */
export interface PendingGate extends OpenGate {
  /** The recipe, relative to the workspace. */
  spec?: string;
}

const fileOf = (repo: Repo, branch: string): string => join(repo.stateDir, "gates", `${sha256(branch)}.json`);

export const readPending = (repo: Repo, branch: string): Promise<PendingGate | undefined> =>
  readState<PendingGate>(fileOf(repo, branch));

export const writePending = (repo: Repo, branch: string, pending: PendingGate): Promise<void> =>
  writeState(fileOf(repo, branch), pending);

export const clearPending = (repo: Repo, branch: string): Promise<void> => rm(fileOf(repo, branch), { force: true });
