import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, posix } from "node:path";
import { readText, relativePath, unlessMissing } from "../core/files.ts";
import { NEVER_SOURCE } from "../frameworks/generated-files.ts";
import { type Repo, splitZ } from "../git/repo.ts";
import { literalPattern, type WorkTree } from "../git/work-tree.ts";
import type { Recipe } from "../recipe/types.ts";
import { neverCommitted } from "../state/paths.ts";
import { listEnvFiles } from "./env-files.ts";

// Calls here are synchronous: for many small files that is several times faster than the thread pool.

export const INCLUDE_FILE = ".worktreeinclude";

/** The user's files that git does not carry and that the workspaces get all the same. Paths are the repository's. */
export interface UserFiles {
  /** Those of the recipe and under `.harness/`. */
  checks: string[];
  env: string[];
  /** Named in `.worktreeinclude` or the recipe. A folder ends in a slash. */
  included: string[];
  /** The same, but outside the repository. */
  outside: string[];
  /** The user's other untracked files and folders, which stay behind. */
  others: string[];
}

/** Whether a path of the repository is part of the user's checks: `.harness/`, or a file that the harness reads. */
export function checkFileTest(repo: Repo, recipe: Pick<Recipe, "files">): (path: string) => boolean {
  const targets = recipe.files.map((file) => unlessMissing(() => realpathSync(file)) ?? file);
  const files = new Set([INCLUDE_FILE, ...[...recipe.files, ...targets].map(repo.toRepoPath)]);
  const folder = `${repo.toRepoPath(".harness")}/`;
  return (path) => `${path}/`.startsWith(folder) || files.has(path);
}

/** `checkout` is the user's, and `commit` has the files that git carries. */
export async function listUserFiles(checkout: WorkTree, recipe: Recipe, commit: string): Promise<UserFiles> {
  const { repo } = checkout;
  const never = neverCommitted(repo);
  const isInRepo = (path: string): boolean => !path.startsWith("../") && !isAbsolute(path);
  const checkPaths = [".harness", ...recipe.files].map(repo.toRepoPath).filter(isInRepo);
  const [untracked, uncommitted, env] = await Promise.all([
    listUntracked(checkout),
    checkout.untracked([], never, checkPaths),
    listEnvFiles(checkout),
  ]);

  // The checkout may be behind the run, which has already committed its set-up.
  const committed = splitZ(await repo.git(["ls-tree", "-r", "-z", "--name-only", commit, "--", ...checkPaths]));
  const checks = uncommitted.filter((path) => !committed.includes(path));

  const { included, outside } = await listIncluded(checkout, recipe, untracked);
  const carried = new Set([...uncommitted, ...env, ...included]);
  const harnessFolder = `${repo.toRepoPath(".harness")}/`;
  return {
    checks,
    env,
    included: included.filter((path) => !path.startsWith(harnessFolder)),
    outside,
    others: untracked.filter((path) => !carried.has(path) && !path.startsWith(harnessFolder)),
  };
}

const listUntracked = (checkout: WorkTree): Promise<string[]> =>
  checkout.untracked(["--directory", "--no-empty-directory"], neverCommitted(checkout.repo));

/** The ignored files that `.worktreeinclude` or the recipe names. */
export async function listIncluded(
  checkout: WorkTree,
  recipe: Recipe,
  untracked?: string[],
): Promise<Pick<UserFiles, "included" | "outside">> {
  const { repo } = checkout;
  // As in .gitignore, a pattern with a slash in it starts from the folder of the file that holds it.
  const patterns = recipe.workspace.include.map((pattern) =>
    /\/./.test(pattern) ? `/${repo.toRepoPath(pattern.replace(/^\//, ""))}` : pattern,
  );
  const listed = (await readText(join(repo.root, INCLUDE_FILE)))?.split(/[\r\n]/) ?? [];
  const rules = [...listed.map((line) => line.trim()).filter((line) => /^[^#]/.test(line)), ...patterns];
  const isOutside = (pattern: string): boolean => /^\/?\.\.\//.test(pattern);
  const flags = rules.filter((rule) => !isOutside(rule)).map((rule) => `--exclude=${rule}`);
  // Only the untracked paths are searched, since without the usual rules git would walk node_modules.
  const within = flags.length > 0 ? (untracked ?? (await listUntracked(checkout))) : [];
  return {
    included: within.length > 0 ? await checkout.untracked(["--ignored", "--directory", ...flags], [], within) : [],
    outside: rules.filter(isOutside).map((rule) => rule.replace(/^\//, "")),
  };
}

export const placedPaths = ({ checks, env, included }: UserFiles): string[] => [...checks, ...included, ...env];

export const placedPatterns = (files: UserFiles): string[] => placedPaths(files).map(literalPattern);

const stampOf = (stats: Stats): string => `${stats.size}:${Math.round(stats.mtimeMs)}`;
const lstatOf = (path: string): Stats | undefined => unlessMissing(() => lstatSync(path));

/**
 * Makes `to` a copy of the file or folder `from`, and skips what already is. A link to a file is copied as that file,
 * so that nothing is written through it. `rewrite` gives other contents for a file.
 */
export function mirror(from: string, to: string, rewrite?: (file: string) => string | undefined, top = true): void {
  const source = existsSync(from) ? statSync(from) : undefined;
  if (!source) return;
  const present = lstatOf(to);
  const isLinkedFolder = !top && source.isDirectory() && lstatOf(from)?.isSymbolicLink();
  const text = source.isFile() ? rewrite?.(from) : undefined;
  if (source.isFile() && text === undefined && present?.isFile() && stampOf(present) === stampOf(source)) return;
  if (isLinkedFolder || !source.isDirectory() || !present?.isDirectory()) rmSync(to, { recursive: true, force: true });
  mkdirSync(dirname(to), { recursive: true });

  if (isLinkedFolder) {
    symlinkSync(relativePath(dirname(from), realpathSync(from)), to, "dir");
  } else if (source.isDirectory()) {
    mkdirSync(to, { recursive: true });
    const names = new Set(readdirSync(from).filter((name) => name !== ".git"));
    for (const name of readdirSync(to)) if (!names.has(name)) rmSync(join(to, name), { recursive: true });
    for (const name of names) mirror(join(from, name), join(to, name), rewrite, false);
  } else if (text !== undefined) {
    writeFileSync(to, text);
  } else if (source.isFile()) {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    utimesSync(to, source.atime, source.mtime);
  }
}

/** For each path that is asked about. */
const MOST_STAMPED = 2000;

/** The size and time of each file at or below these paths, to tell later which have changed. */
export function stampFiles(root: string, paths: readonly string[]): Map<string, string> {
  const stamps = new Map<string, string>();
  let limit = 0;
  const visit = (path: string, stats: Stats | undefined): void => {
    if (stats?.isFile()) stamps.set(path, stampOf(stats));
    if (!stats?.isDirectory()) return;
    for (const name of readdirSync(join(root, path)).filter(
      (each) => each !== ".git" && !NEVER_SOURCE.includes(each),
    )) {
      if (stamps.size < limit) visit(posix.join(path, name), lstatOf(join(root, path, name)));
    }
  };
  for (const path of paths.filter((each) => existsSync(join(root, each)))) {
    limit = stamps.size + MOST_STAMPED;
    visit(path, statSync(join(root, path)));
  }
  return stamps;
}

export function changedFiles(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
}
