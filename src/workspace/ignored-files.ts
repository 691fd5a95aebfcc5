import { existsSync, lstatSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, readState, readText, writeState } from "../core/files.ts";
import type { Repo } from "./repo.ts";
import { OUTPUT_FOLDER } from "./untracked.ts";
import type { Worktree } from "./worktree.ts";

/** Each file's size and time, by its path in the repository. */
type Listing = Record<string, string>;

interface Ledger {
  /** Present while the agent works. */
  before?: Listing;
  created: string[];
  modified: string[];
}

/**
 * The git-ignored files that the agent wrote. No commit will hold them, so the checks run without the ones it
 * created: a check that needs one fails, and one that does not is none the worse.
 */
export class IgnoredFiles {
  private readonly ledgerFile: string;
  private readonly hiding: string;

  constructor(
    private readonly repo: Repo,
    private readonly worktree: Worktree,
    runStateDir: string,
  ) {
    this.ledgerFile = join(runStateDir, "ignored-files.json");
    this.hiding = join(runStateDir, "hidden");
  }

  /** Call after a snapshot. */
  async list(): Promise<Listing> {
    const paths = (await this.worktree.leftOut()).filter((path) => !path.endsWith("/"));
    return Object.fromEntries(paths.map((path) => [path, this.stamp(path)]));
  }

  async agentStarts(): Promise<void> {
    await writeState(this.ledgerFile, { ...(await this.ledger()), before: await this.list() });
  }

  /** Call after a snapshot. */
  async agentStopped(): Promise<void> {
    const { before, ...ledger } = await this.ledger();
    if (!before) return;
    const now = await this.list();
    const [created, modified] = [new Set(ledger.created), new Set(ledger.modified)];
    // A build's output folder is left whole: half of a compiler's output would fail for no fault of the work.
    const outputFolders = new Set(
      Object.keys(before).flatMap((path) => (created.has(path) ? [] : (outputFolderOf(path) ?? []))),
    );
    for (const [path, stamp] of Object.entries(now)) {
      if (before[path] === stamp || created.has(path) || outputFolders.has(outputFolderOf(path) ?? "")) continue;
      if (!(await this.isCopyOfExample(path))) (before[path] ? modified : created).add(path);
    }
    const remaining = (paths: Set<string>): string[] => [...paths].filter((path) => path in now);
    await writeState(this.ledgerFile, { created: remaining(created), modified: remaining(modified) });
  }

  /** Relative to the workspace. */
  async written(): Promise<{ created: string[]; modified: string[]; stamp: string }> {
    const ledger = await this.ledger();
    const present = (paths: string[]): string[] => paths.filter((path) => this.stamp(path) !== "");
    const [created, modified] = [present(ledger.created), present(ledger.modified)];
    return {
      created: created.map(this.repo.toWorkspacePath),
      modified: modified.map(this.repo.toWorkspacePath),
      stamp: [...created, ...modified].map((path) => `${path} ${this.stamp(path)}`).join("\n"),
    };
  }

  async hide(workspacePaths: readonly string[]): Promise<void> {
    for (const path of workspacePaths.map(this.repo.toRepoPath)) {
      await cp(join(this.repo.root, path), join(this.hiding, path), COPY);
      await rm(join(this.repo.root, path));
    }
  }

  /** A file that the checks have made anew is a tool's, and stays as they made it. */
  async reveal(): Promise<void> {
    if (!existsSync(this.hiding)) return;
    const ledger = await this.ledger();
    const regenerated = (path: string): boolean => existsSync(join(this.hiding, path)) && this.stamp(path) !== "";
    const created = ledger.created.filter((path) => !regenerated(path));
    for (const path of created) await cp(join(this.hiding, path), join(this.repo.root, path), COPY).catch(ifMissing);
    await rm(this.hiding, { recursive: true, force: true });
    await writeState(this.ledgerFile, { ...ledger, created });
  }

  private async ledger(): Promise<Ledger> {
    return (await readState<Ledger>(this.ledgerFile)) ?? { created: [], modified: [] };
  }

  private stamp(path: string): string {
    const stats = lstatSync(join(this.repo.root, path), { throwIfNoEntry: false });
    return stats ? `${stats.size}:${Math.round(stats.mtimeMs / 10)}` : "";
  }

  /** Install scripts make `.env` from `.env.example`, also when it is the agent that runs the install. */
  private async isCopyOfExample(path: string): Promise<boolean> {
    const file = join(this.repo.root, path);
    if (!/(^|\/)\.env[^/]*$/.test(path)) return false;
    const example = await readText(file.replace(/\.env[^/\\]*$/, ".env.example"));
    return example !== undefined && example === (await readText(file));
  }
}

const COPY = { verbatimSymlinks: true, preserveTimestamps: true };

function outputFolderOf(path: string): string | undefined {
  const match = OUTPUT_FOLDER.exec(path);
  return match ? path.slice(0, match.index + match[0].length) : undefined;
}
