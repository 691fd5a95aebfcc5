import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FileChange, WorkDiff } from "../core/check.ts";
import { type GitCall, joinZ, type Repo, splitZ } from "./repo.ts";

/** A path that differs between two trees, with its entry in the second. The path is relative to the repository. */
export interface TreeChange extends FileChange {
  mode: string;
  object: string;
}

const KINDS: Record<string, FileChange["kind"]> = { "120000": "symlink", "160000": "submodule" };
const STATUSES: Record<string, FileChange["status"]> = { A: "added", D: "deleted" };

export async function diffTrees(repo: Repo, from: string, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to];
  return parseRawDiff(await repo.gitAbout([from, to], args));
}

export function parseRawDiff(output: string): TreeChange[] {
  const fields = splitZ(output);
  const changes: TreeChange[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode = "", mode = "", , object = "", letter = ""] = (fields[at] ?? "").slice(1).split(" ");
    const status = STATUSES[letter] ?? "modified";
    const kind = KINDS[status === "deleted" ? oldMode : mode] ?? "file";
    changes.push({ path: fields[at + 1] ?? "", status, kind, mode, object });
  }
  return changes;
}

/** Writes entries into the index that `env` names. */
export async function stageChanges(repo: Repo, changes: readonly TreeChange[], env: GitCall["env"]): Promise<void> {
  const input = joinZ(changes.map(({ mode, object, path }) => `${mode} ${object}\t${path}`));
  await repo.git(["update-index", "--add", "--replace", "-z", "--index-info"], { env, input });
}

/** A new tree: `base` with these changes. No file is touched. */
export async function applyChanges(repo: Repo, base: string, changes: readonly TreeChange[]): Promise<string> {
  return changes.length === 0 ? treeOf(repo, base) : editTree(repo, base, (env) => stageChanges(repo, changes, env));
}

/** A new tree: `base` with these paths as they are in the user's checkout. */
export function withFilesOnDisk(repo: Repo, base: string, paths: readonly string[]): Promise<string> {
  const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  return editTree(repo, base, (env) => repo.git(update, { env, input: joinZ(paths) }));
}

async function editTree(repo: Repo, base: string, edit: (env: GitCall["env"]) => Promise<unknown>): Promise<string> {
  const env = { GIT_INDEX_FILE: join(tmpdir(), `hedera-harness-${crypto.randomUUID()}.index`) };
  try {
    await repo.git(["read-tree", base], { env });
    await edit(env);
    return await repo.git(["write-tree"], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** A new tree: `tree`, with the chosen paths as they are at `revision`. */
export async function revertPaths(
  repo: Repo,
  tree: string,
  revision: string,
  isChosen: (path: string) => boolean,
): Promise<string> {
  const reversals = (await diffTrees(repo, tree, revision)).filter(({ path }) => isChosen(path));
  return reversals.length > 0 ? applyChanges(repo, tree, reversals) : tree;
}

/** What `tree` changes, for the checks to read. */
export async function workDiff(repo: Repo, base: string, tree: string, ignored: string[] = []): Promise<WorkDiff> {
  const changes = await diffTrees(repo, base, tree);
  return {
    changes: changes.map(({ path, status, kind }) => ({ path: repo.toWorkspacePath(path), status, kind })),
    ignored,
    readBase: (paths) => readAt(repo, base, paths),
  };
}

export function treeOf(repo: Repo, revision: string): Promise<string> {
  return repo.gitAbout([revision], ["rev-parse", "--verify", `${revision}^{tree}`]);
}

/** The contents of workspace-relative paths at a commit or tree. A path that is no file there is left out. */
export async function readAt(repo: Repo, revision: string, paths: readonly string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (paths.length === 0) return contents;
  // Asked for by object id, since cat-file reads its questions by line and a name may hold a newline.
  const objects = new Map<string, string>();
  const repoPaths = paths.map(repo.toRepoPath).filter((path) => path && !path.startsWith("../"));
  const narrowed = repoPaths.length <= 100 ? ["--", ...repoPaths] : [];
  for (const entry of splitZ(await repo.gitAbout([revision], ["ls-tree", "-r", "-z", revision, ...narrowed]))) {
    const tab = entry.indexOf("\t");
    const [, type, object = ""] = entry.slice(0, tab).split(" ");
    if (type === "blob") objects.set(entry.slice(tab + 1), object);
  }
  const present = paths.filter((path) => objects.has(repo.toRepoPath(path)));
  if (present.length === 0) return contents;
  const input = present.map((path) => `${objects.get(repo.toRepoPath(path))}\n`).join("");
  const { stdout } = await repo.tryGit(["cat-file", "--batch=%(objectsize)"], { input });
  let at = 0;
  for (const path of present) {
    const start = stdout.indexOf("\n", at) + 1;
    const end = start + Number(stdout.toString("latin1", at, start));
    contents.set(path, stdout.subarray(start, end));
    at = end + 1;
  }
  return contents;
}
