import { constants, existsSync, lstatSync, readlinkSync } from "node:fs";
import { cp, mkdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isOverlayFile, removeOverlay, wasOverlaid } from "../agents/overlay.ts";
import { isInside, readText, removeFolder } from "../core/files.ts";
import { listSome } from "../core/text.ts";
import { PACKAGE_FILES, TOOL_STATE } from "../frameworks/generated-files.ts";
import { resolveRevision } from "../git/repo.ts";
import { revertPaths } from "../git/trees.ts";
import { literalPattern, WorkTree } from "../git/work-tree.ts";
import { ignoreFolder, snapshotSources } from "../state/paths.ts";
import type { RunRecord, Work } from "../state/run-record.ts";
import { checkOutSubmodules, writeGitDir } from "./clone.ts";
import { isEnvFile, withoutSecrets } from "./env-files.ts";
import { readSlot, type SlotState, saveSlot } from "./pool.ts";
import { changedFiles, mirror, placedPaths, placedPatterns, stampFiles } from "./user-files.ts";
import { Workspace, type WorkspaceParts } from "./workspace.ts";

/** What the agent wrote in a turn that no tree shows. Paths are the repository's. */
export interface SideEffects {
  /** The user's ignored files that it was given. */
  given: string[];
  /** The committed links that lead out of the repository, and behind which it wrote. */
  behindLinks: string[];
}

/** Where agents run: a clone with its own packages, and the user's env files without their secrets. */
export class AgentWorkspace extends Workspace {
  private state: SlotState;
  /** The work that the files are known to hold, and that the clone's `.git` and the user's files were last made for. */
  private current: Work | undefined;
  private refreshed: Work | undefined;
  /** The tree that the install was last up to date for, unless something has run here since. */
  installedFor: string | undefined;
  private isReady = false;
  private wasCleaned = false;

  /** `reserves`: what is checked out is a run's work, which no other run may replace until it is finished. */
  constructor(
    parts: WorkspaceParts,
    private readonly options = { reserves: true },
  ) {
    super(parts, "agent");
    const { repo, branch, userFiles } = parts;
    const placed = placedPatterns(userFiles);
    this.state = { project: repo.workspace, root: this.files.root, branch, placed, installed: [] };
  }

  /** The work that an earlier invocation left: here, in the workspace of the project's old path, or else in git. */
  async findWork(record: Pick<RunRecord, "workspaces" | "work">): Promise<Work | undefined> {
    const { repo, slot, branch, session } = this.parts;
    for (const folder of new Set([slot, record.workspaces ?? slot])) {
      const state = await readSlot(folder);
      if (state?.branch !== branch) continue;
      const { base, root, placed } = state;
      if (!base || !existsSync(root) || !(await resolveRevision(repo, base))) continue;
      const files = new WorkTree(repo, root, folder === slot ? this.files.index : join(session.runStateDir, "index"));
      if (folder !== slot) await rm(files.index, { force: true });
      const tree = await snapshotSources(files, base, placed);
      return { base, tree: wasOverlaid(session) ? await revertPaths(repo, tree, base, isOverlayFile) : tree };
    }
    const objects = await Promise.all(Object.values(record.work ?? {}).map((id) => resolveRevision(repo, id)));
    return objects.includes(undefined) ? undefined : record.work;
  }

  /** Sets the files to the work's tree. Call `refresh` too before anything runs here. */
  async checkOut(work: Work): Promise<void> {
    if (!this.isReady) return this.takeOver(work);
    if (work.tree !== this.current?.tree) await this.checkOutFiles(work.tree, false);
    if (this.options.reserves && work.base !== this.state.base) await this.save({ base: work.base });
    this.current = work;
  }

  /** Gives the clone the work's base as its HEAD, and the user's ignored files as they are now. */
  async refresh({ keepHistory = true } = {}): Promise<void> {
    const { repo, branch, userFiles, session } = this.parts;
    const { current, refreshed } = this;
    if (!current || (refreshed?.base === current.base && refreshed.tree === current.tree)) return;
    await this.readEntries(current.tree);
    await writeGitDir(this.files, { branch, head: current.base, keepHistory, withOrigin: false });
    if (this.isReady) await this.leaveOut(userFiles.env.map(repo.toWorkspacePath));
    const handed = session.recipe.workspace.agentEnv.filter((name) => !session.recipe.secretNames.includes(name));
    const rewrite = (file: string): string | undefined => (isEnvFile(file) ? withoutSecrets(file, handed) : undefined);
    for (const path of [...placedPaths(userFiles), ...(this.isReady ? [] : userFiles.outside)]) {
      mirror(join(repo.root, path), join(this.files.root, path), rewrite);
    }
    await ignoreFolder(this.session.workspace, "runtime");
    this.refreshed = current;
  }

  /** The first checkout of an invocation. If another run was here last, only packages and caches are kept. */
  private async takeOver(work: Work): Promise<void> {
    const { slot, branch } = this.parts;
    const { root } = this.files;
    const { reserves } = this.options;
    const earlier = await readSlot(slot);
    const isOurs = reserves && earlier?.branch === branch && earlier.root === root && existsSync(root);
    this.state.packagesSince = earlier?.packagesSince;
    if (!isOurs) await saveSlot(slot, { ...this.state, branch: undefined });
    await removeOverlay(this.session);
    await this.checkOutFiles(work.tree, !isOurs);
    this.wasCleaned = !isOurs;
    this.current = work;
    await this.refresh({ keepHistory: isOurs });
    const { installed = [], placed = [] } = isOurs ? earlier : {};
    await this.save({
      installed,
      placed: [...new Set([...placed, ...this.state.placed])],
      base: reserves ? work.base : undefined,
    });
    this.isReady = true;
  }

  private async checkOutFiles(tree: string, pristine: boolean): Promise<void> {
    const { repo } = this.parts;
    await this.files.checkOut(tree);
    await this.readEntries(tree);
    if (pristine) await this.clean();
    await checkOutSubmodules(repo, this.files.root, { entries: this.entries, sources: [repo.root], pristine });
  }

  /** Whether anything has been checked out in this invocation. */
  isInUse(): boolean {
    return this.isReady;
  }

  /** The files as a tree on top of `base`. Nothing that the agent did to its own `.git` has a part in it. */
  async snapshot(base: string): Promise<string> {
    this.current = this.refreshed = this.installedFor = undefined;
    const tree = await snapshotSources(this.files, base, this.state.placed);
    this.current = { base, tree };
    return tree;
  }

  /** Saves aside and undoes what has been done to `work` since it was checked out, and lists it. */
  async undoEvaluatorEdits(work: Work, savedAt: string): Promise<string[]> {
    const tree = await this.snapshot(work.tree);
    const paths = await this.saveDifferences(tree, work.tree, savedAt);
    await this.checkOut(work);
    await this.refresh();
    const message = `The evaluator changed ${listSome(paths)}. That was saved aside and undone.`;
    if (paths.length > 0) this.session.emit({ type: "notice", kind: "undone", message, savedAt });
    return paths;
  }

  /** Whether it has lost its generated files since this was last asked. */
  takeCleaning(): boolean {
    const { wasCleaned } = this;
    this.wasCleaned = false;
    return wasCleaned;
  }

  /** Lets another run have the slot. */
  async markFinished(): Promise<void> {
    const state = await readSlot(this.parts.slot);
    if (state?.base) await saveSlot(this.parts.slot, { ...state, base: undefined });
  }

  /** Keeps more of the harness's files, given relative to the project, out of every commit. */
  async leaveOut(paths: readonly string[]): Promise<void> {
    const { placed } = this.state;
    const added = paths
      .map((path) => literalPattern(this.parts.repo.toRepoPath(path)))
      .filter((each) => !placed.includes(each));
    if (added.length > 0) await this.save({ placed: [...placed, ...added] });
  }

  /** Runs an install, and remembers which ignored files it made, since those are not the agent's. */
  async installing<Result>(install: () => Promise<Result>): Promise<Result> {
    const before = new Set(await this.writtenIgnored());
    const result = await install();
    const made = (await this.writtenIgnored()).filter((path) => !before.has(path));
    const { installed, packagesSince = Date.now() } = this.state;
    await this.save({ installed: [...installed, ...made], packagesSince });
    return result;
  }

  packagesSince(): number {
    return this.state.packagesSince ?? Date.now();
  }

  /** The ignored files and folders that the agent made. Paths are the repository's. */
  async writtenIgnored(): Promise<string[]> {
    const { placed, installed } = this.state;
    return (await this.ignoredPaths([...TOOL_STATE, ...placed])).filter((path) => !installed.includes(path));
  }

  /** Install scripts make `.env` from `.env.example`, also when it is the agent that runs the install. */
  async isCopyOfExample(path: string): Promise<boolean> {
    const file = join(this.files.root, path);
    const example = isEnvFile(path) ? await readText(join(dirname(file), ".env.example")) : undefined;
    return example !== undefined && example === (await readText(file));
  }

  /** Call it as a turn begins, and call its result as the turn ends. */
  watchSideEffects(): () => SideEffects {
    const { root } = this.files;
    const { userFiles } = this.parts;
    const links = this.entries.filter(({ mode, path }) => mode === "120000" && leavesRepository(root, path));
    const stamp = () => ({
      given: stampFiles(root, [...placedPaths(userFiles), ...userFiles.outside]),
      behindLinks: stampFiles(
        root,
        links.map(({ path }) => path),
      ),
    });
    const before = stamp();
    return () => {
      const after = stamp();
      const written = changedFiles(before.behindLinks, after.behindLinks);
      return {
        given: changedFiles(before.given, after.given),
        behindLinks: links
          .map(({ path }) => path)
          .filter((link) => written.some((path) => `${path}/`.startsWith(`${link}/`))),
      };
    };
  }

  /** Whether there are packages here, or else could be copied from the repository at `source`. Links would not do. */
  async copyPackages(source: string): Promise<boolean> {
    const { root } = this.files;
    const paths = this.packageFolders().flatMap((folder) => PACKAGE_FILES.map((name) => join(folder, name)));
    const hasPackages = (top: string): boolean =>
      paths.some((path) => /node_modules$|\.pnp\./.test(path) && isPlain(join(top, path)));
    if (hasPackages(root)) return true;
    if (!hasPackages(source)) return false;
    const staging = join(this.parts.slot, "copying");
    for (const path of paths.filter((each) => isPlain(join(source, each)) && !existsSync(join(root, each)))) {
      await removeFolder(staging);
      // The user may be installing at this moment. What fails to copy is left to the install.
      if (!(await this.copy(join(source, path), staging))) continue;
      await mkdir(dirname(join(root, path)), { recursive: true });
      await rename(staging, join(root, path));
    }
    return true;
  }

  /** For a hundred thousand small files, `cp` is several times as fast as Node's own copy. */
  private async copy(from: string, to: string): Promise<boolean> {
    // Outside the sandbox, which hides the other workspace.
    const { supervisor, signal } = this.parts.session;
    if (process.platform !== "linux") {
      const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
      return cp(from, to, options).then(
        () => true,
        () => false,
      );
    }
    const command = { file: "cp", args: ["-a", "--reflink=auto", from, to] };
    const { ok } = await supervisor.start({ command, cwd: this.parts.slot, signal }).result;
    signal.throwIfAborted();
    return ok;
  }

  private save(changes: Partial<SlotState>): Promise<void> {
    return saveSlot(this.parts.slot, Object.assign(this.state, changes));
  }
}

const isPlain = (path: string): boolean => existsSync(path) && !lstatSync(path).isSymbolicLink();

/** Whether `path`, in the repository at `root`, is a link to something outside it. */
export function leavesRepository(root: string, path: string): boolean {
  const link = join(root, path);
  const isLink = lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  return isLink && !isInside(root, resolve(dirname(link), readlinkSync(link)));
}
