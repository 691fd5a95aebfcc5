import { delimiter, join, parse, posix, sep } from "node:path";
import { isInside, relativePath, saveAside } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { unfreezingVariables } from "../frameworks/frozen-installs.ts";
import { BUILD_CACHES, INSTALLED_FILES, TOOL_STATE } from "../frameworks/generated-files.ts";
import { workspaceVariables } from "../frameworks/variables.ts";
import { LOCATING_VARIABLES, type Repo } from "../git/repo.ts";
import { diffTrees } from "../git/trees.ts";
import { literalPattern, WorkTree } from "../git/work-tree.ts";
import { neverCommitted } from "../state/paths.ts";
import { type IndexEntry, specialEntries } from "./clone.ts";
import { mountsFor } from "./mounts.ts";
import type { OpenSandbox } from "./sandbox.ts";
import { placedPatterns, type UserFiles } from "./user-files.ts";

export interface WorkspaceParts {
  /** The session of the user's checkout. */
  session: Session;
  repo: Repo;
  slot: string;
  /** The name of its clone's branch. */
  branch: string;
  userFiles: UserFiles;
  sandbox: OpenSandbox | undefined;
}

export type WorkspaceRole = "agent" | "check";

/** What the two workspaces share: a copy of the repository outside the user's checkout. */
export class Workspace {
  readonly files: WorkTree;
  readonly slot: string;
  readonly userFiles: UserFiles;
  /** The session of whatever runs here. */
  readonly session: Session;
  /** The links, submodules and manifests of the tree that was last checked out. */
  protected entries: IndexEntry[] = [];
  private entriesOf: string | undefined;

  constructor(
    protected readonly parts: WorkspaceParts,
    role: WorkspaceRole,
  ) {
    const { repo, slot, session, userFiles } = parts;
    // It keeps the folder's name, which npm writes into lockfiles, and enough folders above it to hold `../../lib`.
    const depth = Math.max(
      1,
      ...userFiles.outside.map((path) => path.split("/").filter((part) => part === "..").length),
    );
    const root = join(slot, role, ...repo.root.slice(parse(repo.root).root.length).split(sep).slice(-depth));
    this.slot = slot;
    this.userFiles = userFiles;
    this.files = new WorkTree(repo, root, join(slot, `${role}.index`));
    this.session = {
      ...session,
      workspace: join(root, repo.toRepoPath(".")),
      installsDir: join(slot, `${role}.installs`),
      supervisor: confined(movedSupervisor(session, repo.root, root, role), parts, role),
    };
  }

  /** The repository's folders that may have packages installed in them. */
  packageFolders(): string[] {
    const manifests = this.entries.filter(({ path }) => posix.basename(path) === "package.json");
    return [
      ...new Set([".", this.parts.repo.toRepoPath(".") || ".", ...manifests.map(({ path }) => posix.dirname(path))]),
    ];
  }

  /** The ignored files and folders here, less packages, the user's and `alsoExcept`. Paths are the repository's. */
  ignoredPaths(alsoExcept: readonly string[] = TOOL_STATE): Promise<string[]> {
    const { repo, userFiles } = this.parts;
    const except = [...neverCommitted(repo), ...placedPatterns(userFiles), ...alsoExcept];
    return this.files.untracked(["--directory", "--no-empty-directory"], except);
  }

  /** Saves aside the files of `tree` that `wanted` has otherwise, and `others`. All are listed relative to the project. */
  async saveDifferences(tree: string, wanted: string, saveTo: string, others: string[] = []): Promise<string[]> {
    const { repo } = this.parts;
    const changes = (await diffTrees(repo, tree, wanted)).filter(({ kind }) => kind !== "submodule");
    const paths = [...changes.map(({ path }) => repo.toWorkspacePath(path)), ...others];
    for (const path of paths) await saveAside(this.session.workspace, path, saveTo);
    return paths;
  }

  /** Call it when the index holds `tree`. */
  protected async readEntries(tree: string): Promise<void> {
    if (tree !== this.entriesOf) this.entries = specialEntries(await this.files.git(["ls-files", "--stage", "-z"]));
    this.entriesOf = tree;
  }

  /** Deletes every untracked and ignored file but the user's, and these in each package: by default, what is slow to make. */
  protected clean(names = [...INSTALLED_FILES, ...BUILD_CACHES]): Promise<void> {
    const kept = this.packageFolders().flatMap((folder) =>
      names.map((name) => posix.join(literalPattern(folder), name)),
    );
    return this.files.clean([...kept, ...placedPatterns(this.parts.userFiles)]);
  }
}

/** Started by `npx` or a package script, the harness inherits variables that lead to the checkout and its packages. */
function movedSupervisor(
  { supervisor, recipe }: Session,
  from: string,
  to: string,
  role: WorkspaceRole,
): Session["supervisor"] {
  const moved = (path: string): string => (isInside(from, path) ? join(to, relativePath(from, path)) : path);
  const env: Record<string, string | undefined> = workspaceVariables(recipe.project, to);
  for (const [name, value] of Object.entries(supervisor.childEnv)) {
    if (name in env) env[name] = value;
    if (LOCATING_VARIABLES.test(name) || name === "OLDPWD") env[name] = undefined;
    if (/^(INIT_CWD|PROJECT_CWD|npm_config_local_prefix|npm_package_json)$/.test(name)) env[name] = moved(value);
    if (name.toUpperCase() !== "PATH") continue;
    const folders = value
      .split(delimiter)
      .map((path) => (path.endsWith(`node_modules${sep}.bin`) ? moved(path) : path));
    env[name] = folders.join(delimiter);
  }
  if (role === "agent") Object.assign(env, unfreezingVariables(recipe.project, supervisor.childEnv));
  const inherited = Object.entries({ ...supervisor.childEnv, ...env }).filter(([, value]) => value !== undefined);
  return {
    ...supervisor,
    childEnv: Object.fromEntries(inherited) as Record<string, string>,
    start: (request) => supervisor.start({ ...request, env: { ...env, PWD: request.cwd, ...request.env } }),
  };
}

function confined(
  supervisor: Session["supervisor"],
  parts: WorkspaceParts,
  role: WorkspaceRole,
): Session["supervisor"] {
  const open = parts.sandbox;
  if (!open) return supervisor;
  const sandbox = {
    program: open.program,
    isStrict: open.mode === "strict",
    mounts: () => mountsFor(parts, open, role),
  };
  return {
    ...supervisor,
    start: (request) => supervisor.start({ ...request, sandbox, env: { ...open.env, ...request.env } }),
  };
}
