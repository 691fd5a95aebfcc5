import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { BUILD_CACHES, OUTPUT_FOLDER } from "../frameworks/generated-files.ts";
import { createCommit } from "../git/commits.ts";
import { applyChanges, diffTrees, revertPaths, type TreeChange, treeOf } from "../git/trees.ts";
import { rememberOutputs, snapshotSources } from "../state/paths.ts";
import { checkOutSubmodules, writeGitDir } from "./clone.ts";
import { mirror, placedPaths, placedPatterns, stampFiles } from "./user-files.ts";
import { Workspace, type WorkspaceParts } from "./workspace.ts";

/** Where the recipe's commands run: a commit, the user's env files, and what the install made. */
export class CheckWorkspace extends Workspace {
  private hasOutsideFiles = false;
  /** What a deploy to the local EVM wrote. The later checks need it, and no commit may have it. */
  private uncommitted: TreeChange[] = [];

  /** `agentRoot` is where a submodule that the agent added can be cloned from. */
  constructor(
    parts: WorkspaceParts,
    private readonly agentRoot: string,
  ) {
    super(parts, "check");
  }

  /** Whatever runs here has these in its session, until the result is called. One user has the workspace at a time. */
  lend(changes: Pick<Session, "emit" | "signal" | "supervisor">): () => void {
    const { emit, signal, supervisor } = this.session;
    Object.assign(this.session, changes);
    return () => void Object.assign(this.session, { emit, signal, supervisor });
  }

  /** Makes it what a fresh clone would be, if `tree` were committed on `parent`. */
  async checkOut(tree: string, parent: string): Promise<void> {
    const { repo, userFiles } = this.parts;
    const { root } = this.files;
    await this.session.helpers?.stop();
    this.uncommitted = [];
    await this.files.checkOut(tree);
    await this.readEntries(tree);
    await this.clean();
    await this.commit(tree, parent);
    await checkOutSubmodules(repo, root, {
      entries: this.entries,
      sources: [repo.root, this.agentRoot],
      pristine: true,
    });
    this.place([...placedPaths(userFiles), ...(this.hasOutsideFiles ? [] : userFiles.outside)]);
    this.hasOutsideFiles = true;
  }

  /** Makes `tree` the clone's HEAD, for commands that ask git what has changed. */
  async commit(tree: string, parent: string): Promise<void> {
    const { repo, branch } = this.parts;
    const isParent = tree === (await treeOf(repo, parent));
    const head = isParent ? parent : await createCommit(repo, tree, [parent], { subject: "harness: candidate" });
    await writeGitDir(this.files, { branch, head, keepHistory: false, withOrigin: true });
  }

  /** The tree as commands have left it since `tree` was checked out, less the build results that they added. */
  async snapshot(tree: string): Promise<string> {
    const { repo, userFiles } = this.parts;
    const now = await snapshotSources(this.files, tree, placedPatterns(userFiles));
    const outputs = (await diffTrees(repo, tree, now))
      .filter(({ status, path }) => status === "added" && OUTPUT_FOLDER.test(path))
      .map(({ path }) => path);
    if (outputs.length > 0) return rememberOutputs(repo, outputs).then(() => this.snapshot(tree));
    const hidden = new Set(this.uncommitted.map(({ path }) => path));
    return hidden.size > 0 ? revertPaths(repo, now, tree, (path) => hidden.has(path)) : now;
  }

  /** Leaves what has changed since `tree` on disk and out of every snapshot, until the next checkout. Lists it. */
  async keepUncommitted(tree: string, mayChange: (path: string) => boolean = () => true): Promise<string[]> {
    const { repo } = this.parts;
    this.uncommitted = [];
    const changes = await diffTrees(repo, tree, await this.snapshot(tree));
    this.uncommitted = changes.filter(({ path }) => mayChange(path));
    return this.uncommitted.map(({ path }) => repo.toWorkspacePath(path));
  }

  /** Makes the tracked files `tree` again, and cleans nothing. */
  async restore(tree: string): Promise<void> {
    await this.files.checkOut(await applyChanges(this.parts.repo, tree, this.uncommitted));
  }

  /** Their cache of downloads stays, since it is checked against the lockfile. */
  removePackages(): Promise<void> {
    return this.clean([".yarn/cache", ...BUILD_CACHES]);
  }

  /** Changes when a command writes a file that git does not carry, unless that is a tool's own. */
  async generatedFiles(): Promise<string> {
    const builds = this.packageFolders().map((folder) => join(folder, ".next/BUILD_ID"));
    return JSON.stringify([
      ...stampFiles(this.files.root, [...this.userFiles.env, ...builds, ...(await this.ignoredPaths())]),
    ]);
  }

  /** Call it before a command. The result says whether that left files, among the packages too, as `prisma generate` does. */
  async watchWrites(): Promise<() => Promise<boolean>> {
    const { signal } = this.session;
    // Outside the sandbox, which hides the marker.
    const { supervisor } = this.parts.session;
    const { root } = this.files;
    const [before, marker] = await Promise.all([
      this.generatedFiles(),
      writeArtifact(join(this.slot, "check.time"), ""),
    ]);
    return async () => {
      if (before !== (await this.generatedFiles())) return true;
      const packages = this.packageFolders()
        .map((folder) => join(root, folder, "node_modules"))
        .filter(existsSync);
      const caches = ["(", "-name", ".cache", "-o", "-name", ".vite*", "-o", "-name", ".tmp", ")", "-prune"];
      const command = { file: "find", args: [...packages, ...caches, "-o", "-type", "f", "-newer", marker, "-print"] };
      const found = packages.length > 0 ? await supervisor.start({ command, cwd: root, signal }).result : undefined;
      return found !== undefined && (!found.ok || found.stdout !== "");
    };
  }

  /** Puts back the user's check files that git ignores, which a command may have written to. */
  restoreCheckFiles(): void {
    this.place(this.parts.userFiles.checks);
  }

  private place(paths: readonly string[]): void {
    for (const path of paths) mirror(join(this.parts.repo.root, path), join(this.files.root, path));
  }
}
