import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, rm, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ifMissing } from "../core/files.ts";
import { joinZ, type Repo } from "../git/repo.ts";
import { applyChanges, diffTrees, parseRawDiff, type TreeChange, treeOf } from "../git/trees.ts";
import { saveAside } from "./save-aside.ts";
import { newFiles, OUTPUT_FOLDER, overlookedFiles, rememberOutputs, uncommittableFiles } from "./untracked.ts";

/**
 * The working tree, seen through an index of the harness's own. Nothing that the agent does to the user's index
 * (`git add -f`, `git rm --cached`, `--assume-unchanged`) changes what is judged or committed.
 */
export class Worktree {
  /** Workspace-relative paths that the harness put in the tree and that stay out of commits. */
  staged: readonly string[] = [];
  /** Nested repositories with no commit, which the last snapshot had to leave out. */
  unstageable: string[] = [];
  /** Files that it left out because their names are not UTF-8. */
  misnamed: string[] = [];
  private readonly env: Record<string, string>;
  /** What the index holds, and what the files held at the last look. */
  private tree: string | undefined;
  private seen: string | undefined;
  private overlooked: Promise<string[]> | undefined;

  private constructor(
    private readonly repo: Repo,
    private readonly index: string,
  ) {
    this.env = { GIT_INDEX_FILE: index };
  }

  /** `resume` keeps the index of a run that was cut short, since the user's may since have been the agent's. */
  static async open(repo: Repo, index: string, resume: boolean): Promise<Worktree> {
    await mkdir(dirname(index), { recursive: true });
    await rm(`${index}.lock`, { force: true });
    if (!resume) await copyIndex(join(repo.gitDir, "index"), index).catch(ifMissing);
    return new Worktree(repo, index);
  }

  /** Counts exactly this revision's files as tracked. No file is touched. */
  async track(revision: string): Promise<void> {
    const tree = await treeOf(this.repo, revision);
    if (tree === this.tree) return;
    this.tree = this.seen = undefined;
    await this.git(["read-tree", "--reset", "-i", tree]);
    this.tree = tree;
  }

  /** The last snapshot, for a caller who knows that nothing has run since. */
  async latest(): Promise<string> {
    return this.seen ?? this.snapshot();
  }

  /** The tree that a commit of the work would have. Paths are staged one by one. */
  async snapshot(): Promise<string> {
    const [tracked, added] = await Promise.all([
      this.git(["diff-files", "-z", "--no-renames", "--ignore-submodules=dirty"]).then(parseRawDiff),
      newFiles(this.repo, { staged: this.staged, env: this.env }),
    ]);
    const deleted = tracked.filter(({ status }) => status === "deleted").map(({ path }) => path);
    const present = [
      ...tracked.filter(({ status }) => status !== "deleted").map(({ path }) => path),
      ...added.filter((path) => !path.endsWith("/")),
    ];
    const nested = added.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
    this.unstageable = [];
    this.misnamed = present.filter((path) => path.includes("\uFFFD") && !existsSync(join(this.repo.root, path)));
    this.seen = this.tree;
    if (this.seen && deleted.length + present.length + nested.length === 0) return this.seen;

    this.tree = this.seen = undefined;
    if (deleted.length > 0) await this.git(["update-index", "--force-remove", "-z", "--stdin"], joinZ(deleted));
    await this.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], joinZ(present));
    for (const path of nested) {
      const { ok } = await this.repo.tryGit(["update-index", "--add", "--", path], { env: this.env });
      if (!ok) this.unstageable.push(path);
    }
    this.tree = this.seen = await this.git(["write-tree"]);
    return this.tree;
  }

  /** A snapshot after a command, less the build results that it has just added to `before`. */
  async snapshotWithoutOutputs(before: string): Promise<string> {
    const tree = await this.snapshot();
    const outputs = (await diffTrees(this.repo, before, tree))
      .filter(({ status, path }) => status === "added" && OUTPUT_FOLDER.test(path))
      .map(({ path }) => path);
    if (outputs.length === 0) return tree;
    await rememberOutputs(this.repo, outputs);
    await this.track(before);
    return this.snapshot();
  }

  /** Saves aside and reverts what differs from `revision`, and lists it relative to the workspace. */
  async revert(
    revision: string,
    saveTo: string,
    only: (change: TreeChange) => boolean = () => true,
  ): Promise<string[]> {
    const current = await this.snapshot();
    const reversals = (await diffTrees(this.repo, current, revision)).filter(
      (change) => change.kind !== "submodule" && only(change),
    );
    if (reversals.length === 0) return [];
    const paths = reversals.map(({ path }) => this.repo.toWorkspacePath(path));
    for (const path of paths) await saveAside(this.repo.workspace, path, saveTo);
    await this.checkOut(await applyChanges(this.repo, current, reversals));
    return paths;
  }

  /** Makes the files match `tree`. The caller has a snapshot of what is there. */
  async checkOut(tree: string): Promise<void> {
    this.tree = this.seen = undefined;
    await this.git(["read-tree", "--reset", "-u", "--no-recurse-submodules", tree]);
  }

  /** After a snapshot: the files that it left out. A nested repository ends in a slash. */
  async leftOut(): Promise<string[]> {
    this.overlooked ??= overlookedFiles(this.repo, this.env);
    const untracked = uncommittableFiles(this.repo, { staged: this.staged, env: this.env });
    const paths = (await Promise.all([untracked, this.overlooked])).flat();
    return paths.filter((path) => !this.unstageable.some((nested) => path === `${nested}/`));
  }

  /** After a snapshot: submodules with edits that no commit of theirs holds. */
  async editedSubmodules(): Promise<string[]> {
    const changes = parseRawDiff(await this.git(["diff-files", "-z", "--ignore-submodules=untracked"]));
    return changes.filter(({ kind }) => kind === "submodule").map(({ path }) => path);
  }

  /** Gives the user an index that matches HEAD. */
  async publish(): Promise<void> {
    await this.track("HEAD");
    const staging = join(this.repo.gitDir, "index.hedera-harness");
    await copyIndex(this.index, staging);
    await rename(staging, join(this.repo.gitDir, "index"));
  }

  private git(args: string[], input?: string): Promise<string> {
    return this.repo.git(args, { env: this.env, input });
  }
}

/** Git compares file times with the index's own to spot edits made in the same instant, so the copy keeps it. */
async function copyIndex(from: string, to: string): Promise<void> {
  const { atime, mtime } = await stat(from);
  await copyFile(from, to);
  await utimes(to, atime, mtime);
}
