import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ifMissing } from "../core/files.ts";
import { type Repo, resolveRevision, splitZ } from "../git/repo.ts";
import { copyIndex, type WorkTree } from "../git/work-tree.ts";

const COPIED_SETTINGS =
  /^(core\.(filemode|autocrlf|eol|symlinks|ignorecase|precomposeunicode)|user\.(name|email)|filter\.lfs\..+)$/;

export interface CloneOptions {
  branch: string;
  head: string;
  /** Keeps the commits, branches and stash that were made in it. */
  keepHistory: boolean;
  /** Gives it the address of the user's `origin`, against which a submodule's relative address is resolved. */
  withOrigin: boolean;
}

/**
 * Gives a workspace a `.git` of its own, for the programs that run there. It borrows the user's objects, and has a copy
 * of their branches and tags. The harness never reads it, so it is written afresh whatever has been done to it.
 */
export async function writeGitDir({ repo, root, index }: WorkTree, options: CloneOptions): Promise<void> {
  const { branch, head, keepHistory, withOrigin } = options;
  const refs = await repo.git([
    "for-each-ref",
    "--format=%(objectname) %(refname)",
    "refs/heads",
    "refs/remotes",
    "refs/tags",
  ]);
  const gitDir = join(root, ".git");
  const kept = ["modules", ...(keepHistory ? ["objects", "refs", "logs"] : [])];
  // With a slash, a link to a folder would be followed.
  const isFolder = readdirSync(root, { withFileTypes: true }).some(
    (each) => each.name === ".git" && each.isDirectory(),
  );
  const stale = isFolder ? readdirSync(gitDir).filter((name) => !kept.includes(name)) : [""];
  for (const name of stale) rmSync(join(gitDir, name), { recursive: true, force: true });

  const settings = [...repo.config].filter(
    ([key]) => COPIED_SETTINGS.test(key) || (withOrigin && key === "remote.origin.url"),
  );
  if (head.length > 40) settings.push(["core.repositoryformatversion", "1"], ["extensions.objectformat", "sha256"]);
  else settings.push(["core.repositoryformatversion", "0"]);
  const files = {
    HEAD: `ref: refs/heads/${branch}`,
    [`refs/heads/${branch}`]: head,
    "packed-refs": refs,
    config: settings.map(configEntry).join("\n"),
    "objects/info/alternates": join(repo.commonDir, "objects"),
  };
  for (const folder of ["hooks", "info", "objects/pack"]) mkdirSync(join(gitDir, folder), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(gitDir, name)), { recursive: true });
    writeFileSync(join(gitDir, name), text && `${text}\n`);
  }
  const copy = (name: string): Promise<void> =>
    copyFile(join(repo.commonDir, name), join(gitDir, name)).catch(ifMissing);
  await Promise.all([copyIndex(index, join(gitDir, "index")), copy("shallow"), copy("info/exclude")]);
}

function configEntry([key, value = "true"]: [string, string]): string {
  const [, section, subsection, name] = /^([^.]+)\.(?:(.+)\.)?([^.]+)$/.exec(key) ?? [];
  return `[${section}${subsection ? ` ${JSON.stringify(subsection)}` : ""}]\n${name} = ${JSON.stringify(value)}`;
}

export interface IndexEntry {
  mode: string;
  object: string;
  path: string;
}

/** The entries of `git ls-files --stage -z` that are links, submodules or package manifests. */
export function specialEntries(listing: string): IndexEntry[] {
  return splitZ(listing)
    .filter((row) => !row.startsWith("100") || row.endsWith("package.json"))
    .map((row) => {
      const [mode = "", object = ""] = row.split(" ");
      return { mode, object, path: row.slice(row.indexOf("\t") + 1) };
    });
}

const isSubmodule = ({ mode }: IndexEntry): boolean => mode === "160000";

/**
 * Puts each submodule at its commit, cloned from the first of `sources` that has it checked out. One that none has
 * stays empty, as it is for the user. `pristine` also discards whatever was done inside it.
 */
export async function checkOutSubmodules(
  repo: Repo,
  root: string,
  { entries, sources, pristine }: { entries: IndexEntry[]; sources: string[]; pristine: boolean },
): Promise<void> {
  for (const { path, object } of entries.filter(isSubmodule)) {
    const folder = join(root, path);
    const origins = sources.map((source) => join(source, path)).filter((source) => existsSync(join(source, ".git")));
    const isNew = !existsSync(join(folder, ".git"));
    if (isNew && !origins[0]) continue;
    if (isNew && origins[0]) await repo.git(["clone", "--quiet", "--no-checkout", "--", origins[0], folder]);
    const nested = await repo.open(folder);
    if (nested?.root !== folder) continue;

    const source = origins[0] && (await repo.open(origins[0]));
    const upstream = source ? source.config.get("remote.origin.url") : undefined;
    if (isNew) await nested.git(upstream ? ["remote", "set-url", "origin", upstream] : ["remote", "remove", "origin"]);
    for (const origin of [...origins, "origin"]) {
      if (await resolveRevision(nested, object)) break;
      await nested.tryGit(["fetch", "--quiet", "--no-recurse-submodules", "--update-shallow", origin, object]);
    }
    if (isNew || pristine || (await resolveRevision(nested, "HEAD")) !== object) {
      await nested.git(["checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", object]);
    }
    if (pristine) await nested.git(["clean", "-ffdxq", "--exclude=node_modules"]);
    const inner = specialEntries(await nested.git(["ls-files", "--stage", "-z"]));
    await checkOutSubmodules(nested, folder, { entries: inner, sources: origins, pristine });
  }
}
