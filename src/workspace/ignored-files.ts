import { existsSync, lstatSync } from "node:fs";
import { cp, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { readState, readText, unlessMissing, writeState } from "../core/files.ts";
import type { Repo } from "../git/repo.ts";
import { OUTPUT_FOLDER, rememberOutputs } from "./untracked.ts";
import type { Worktree } from "./worktree.ts";

/** Each file's size and time, by its path in the repository. */
type Listing = Record<string, string>;

/** A file is the agent's for as long as it is as the agent left it. Once a user or a tool rewrites it, it is theirs. */
interface Ledger {
  /** Present while the agent works. */
  before?: Listing;
  created: Listing;
  modified: Listing;
}

export const isEnvFile = (path: string): boolean => /(^|\/)\.env(\.[^/]*)?$/.test(path);

/**
 * The git-ignored files that the agent wrote. No commit will hold them, so the checks run without the ones it
 * created: a check that needs one fails, and one that does not is none the worse. Such files outlast a change of
 * branch, so the ledger belongs to the workspace and not to one run.
 */
export class IgnoredFiles {
  private readonly ledgerFile: string;
  /** Copies of files that must come back if they are missing, also after a crash. */
  private readonly safe: string;

  constructor(
    private readonly repo: Repo,
    private readonly worktree: Worktree,
  ) {
    this.ledgerFile = join(repo.stateDir, "ignored-files.json");
    this.safe = join(repo.stateDir, "hidden");
  }

  /** Call after a snapshot. */
  async list(): Promise<Listing> {
    const stamped = (await this.worktree.leftOut()).map((path) => [path, this.stamp(path)]);
    return Object.fromEntries(stamped.filter(([, stamp]) => stamp));
  }

  /** The user's env files exist nowhere else, so they are copied to safety. */
  async agentStarts(): Promise<void> {
    const [{ created, modified }, before] = await Promise.all([this.current(), this.list()]);
    for (const path of Object.keys(before)) if (isEnvFile(path) && !created[path]) await this.keepSafe(path);
    await writeState(this.ledgerFile, { created, modified, before });
  }

  /** Call after a snapshot. Returns the user's files that the agent's edit to an ignore rule would have committed. */
  async agentStopped(): Promise<string[]> {
    const { before, ...earlier } = await this.ledger();
    if (!before) return [];
    const now = await this.list();
    const theUsers = Object.keys(before).filter((path) => !earlier.created[path]);
    const exposed = theUsers.filter((path) => !(path in now) && this.isStillTheUsers(path, before[path]));
    if (exposed.length > 0) await rememberOutputs(this.repo, exposed);

    // A build's output folder is left whole: half of a compiler's output would fail for no fault of the work.
    const outputFolders = new Set(theUsers.flatMap((path) => outputFolderOf(path) ?? []));
    const ledger: Ledger = { created: {}, modified: {} };
    for (const [path, stamp] of Object.entries(now)) {
      const isNews = before[path] !== stamp && !outputFolders.has(outputFolderOf(path) ?? "");
      const known = earlier.created[path] || earlier.modified[path];
      if (!known && (!isNews || (await this.isCopyOfExample(path)))) continue;
      ledger[earlier.created[path] || !before[path] ? "created" : "modified"][path] = stamp;
    }
    await writeState(this.ledgerFile, ledger);
    return exposed.map(this.repo.toWorkspacePath);
  }

  /** Relative to the workspace. */
  async written(): Promise<{ created: string[]; modified: string[]; stamp: string }> {
    const { created, modified } = await this.current();
    return {
      created: Object.keys(created).map(this.repo.toWorkspacePath),
      modified: Object.keys(modified).map(this.repo.toWorkspacePath),
      stamp: JSON.stringify([created, modified]),
    };
  }

  /** After a pass, which has shown that the work does without them. */
  async forget(): Promise<void> {
    await rm(this.ledgerFile, { force: true });
  }

  async hide(workspacePaths: readonly string[]): Promise<void> {
    for (const path of workspacePaths.map(this.repo.toRepoPath)) {
      await this.keepSafe(path);
      await rm(join(this.repo.root, path), { recursive: true });
    }
  }

  /** A file that has been made anew in the meantime stays as it is. */
  async reveal(): Promise<void> {
    if (!existsSync(this.safe)) return;
    await cp(this.safe, this.repo.root, { ...COPY, force: false });
    await rm(this.safe, { recursive: true, force: true });
  }

  private async keepSafe(path: string): Promise<void> {
    await mkdir(this.safe, { recursive: true, mode: 0o700 });
    await cp(join(this.repo.root, path), join(this.safe, path), COPY);
  }

  private async ledger(): Promise<Ledger> {
    return (await readState<Ledger>(this.ledgerFile)) ?? { created: {}, modified: {} };
  }

  private async current(): Promise<Ledger> {
    const { created, modified } = await this.ledger();
    const untouched = (listing: Listing): Listing =>
      Object.fromEntries(Object.entries(listing).filter(([path, stamp]) => this.stamp(path) === stamp));
    return { created: untouched(created), modified: untouched(modified) };
  }

  /** Made only of what a copy keeps: a file's time to the millisecond, and no time of a link or a folder. */
  private stamp(path: string): string {
    const file = join(this.repo.root, path, path.endsWith("/") ? ".git/config" : "");
    const stats = unlessMissing(() => lstatSync(file));
    return stats ? `${stats.size}:${stats.isFile() ? Math.round(stats.mtimeMs) : 0}` : "";
  }

  private isStillTheUsers(path: string, was: string | undefined): boolean {
    const stamp = this.stamp(path);
    return stamp !== "" && (stamp === was || (isEnvFile(path) && !/example|sample|template/.test(path)));
  }

  /** Install scripts make `.env` from `.env.example`, also when it is the agent that runs the install. */
  private async isCopyOfExample(path: string): Promise<boolean> {
    const file = join(this.repo.root, path);
    if (!/(^|\/)\.env[^/]*$/.test(path)) return false;
    const example = await readText(file.replace(/\.env[^/\\]*$/, ".env.example"));
    return example !== undefined && example === (await readText(file));
  }
}

const COPY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

function outputFolderOf(path: string): string | undefined {
  const match = OUTPUT_FOLDER.exec(path);
  return match ? path.slice(0, match.index + match[0].length) : undefined;
}
