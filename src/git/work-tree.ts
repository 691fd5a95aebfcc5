import { existsSync } from "node:fs";
import { copyFile, mkdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { type GitCall, joinZ, type Repo, splitZ } from "./repo.ts";
import { parseRawDiff, type TreeChange } from "./trees.ts";

/** The ignore pattern that matches exactly this path of the repository. */
export const literalPattern = (path: string): string => `/${path.replace(/[\\*?[ !#]/g, "\\$&")}`;

const excluding = (patterns: readonly string[]): string[] => patterns.map((pattern) => `--exclude=${pattern}`);

/**
 * A folder of files, seen through the user's repository and an index of the harness's own. So the user's filters and
 * ignore rules apply, new objects land in their store, and nothing in the folder's own `.git` has any effect.
 */
export class WorkTree {
  /** Nested repositories with no commit, which the last snapshot had to leave out. */
  unstageable: string[] = [];
  /** Files that it left out because their names are not UTF-8. */
  misnamed: string[] = [];
  /** The tree that the index is known to hold. */
  private indexed: string | undefined;

  constructor(
    readonly repo: Repo,
    readonly root: string,
    readonly index: string,
  ) {}

  /**
   * The tree that a commit on top of the tree `base` would have. New files stay out of it if they match a pattern of
   * `leaveOut` or are among `outputs`.
   */
  async snapshot(base: string, leaveOut: readonly string[], outputs: ReadonlySet<string>): Promise<string> {
    if (this.indexed !== base || !existsSync(this.index)) await this.readTree(base, "-i");
    const [tracked, added] = await Promise.all([
      this.changes("dirty"),
      this.untracked(["--exclude-standard"], leaveOut).then((paths) => paths.filter((path) => !outputs.has(path))),
    ]);
    const deleted = tracked.filter(({ status }) => status === "deleted").map(({ path }) => path);
    const present = [
      ...tracked.filter(({ status }) => status !== "deleted").map(({ path }) => path),
      ...added.filter((path) => !path.endsWith("/")),
    ];
    const nested = added.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
    this.unstageable = [];
    this.misnamed = present.filter((path) => path.includes("\uFFFD") && !existsSync(join(this.root, path)));
    if (deleted.length + present.length + nested.length === 0) return base;

    this.indexed = undefined;
    if (deleted.length > 0) await this.git(["update-index", "--force-remove", "-z", "--stdin"], joinZ(deleted));
    await this.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], joinZ(present));
    for (const path of nested) {
      if (!(await this.repo.tryGit(["update-index", "--add", "--", path], this.call())).ok) this.unstageable.push(path);
    }
    this.indexed = await this.git(["write-tree"]);
    return this.indexed;
  }

  /** Makes the tracked files match `tree`. Those that already do are not touched. */
  async checkOut(tree: string): Promise<void> {
    await mkdir(this.root, { recursive: true });
    await this.readTree(tree, "-u");
  }

  /** Deletes every untracked or ignored file that does not match `keep`. */
  async clean(keep: readonly string[]): Promise<void> {
    await this.git(["clean", "-ffdxq", ...excluding(keep)]);
  }

  /** The paths that the index lacks, less those that match `except`. A whole folder or repository ends in a slash. */
  async untracked(flags: string[], except: readonly string[], within: readonly string[] = []): Promise<string[]> {
    return splitZ(await this.git(["ls-files", "-z", "--others", ...flags, ...excluding(except), "--", ...within]));
  }

  /** The files that differ from the index. `ignoring` says which changes inside a submodule do not count. */
  async changes(ignoring: "dirty" | "untracked"): Promise<TreeChange[]> {
    return parseRawDiff(await this.git(["diff-files", "-z", "--no-renames", `--ignore-submodules=${ignoring}`]));
  }

  git(args: string[], input?: string): Promise<string> {
    return this.repo.git(args, this.call(input));
  }

  private async readTree(tree: string, files: "-i" | "-u"): Promise<void> {
    const read = (): Promise<string> => this.git(["read-tree", "--reset", files, "--no-recurse-submodules", tree]);
    this.indexed = undefined;
    // A power cut can leave the index damaged or locked, and it holds nothing that cannot be made again.
    await read().catch(async () => {
      await Promise.all([this.index, `${this.index}.lock`].map((file) => rm(file, { force: true })));
      await read();
    });
    this.indexed = tree;
  }

  private call(input?: string): GitCall {
    const { gitDir, config } = this.repo;
    // A fresh clone has every file. A partial clone stays sparse, since the rest would have to be downloaded.
    const partial = [...config.keys()].some((key) => /^remote\..*\.promisor$/.test(key));
    const off = ["core.splitIndex", "core.untrackedCache", "core.ignoreStat", "index.sparse"];
    return {
      cwd: this.root,
      env: { GIT_DIR: gitDir, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: this.index },
      config: [...off, ...(partial ? [] : ["core.sparseCheckout"])].map((key) => `${key}=false`),
      input,
    };
  }
}

/** Git compares file times with the index's own to spot edits made in the same instant, so the copy keeps it. */
export async function copyIndex(from: string, to: string): Promise<void> {
  const { atime, mtime } = await stat(from);
  await copyFile(from, to);
  await utimes(to, atime, mtime);
}
