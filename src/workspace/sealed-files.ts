import { chmod, lstat, mkdir, readdir, readFile, readlink, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { ifMissing, readState, relativePath, writeState } from "../core/files.ts";
import { asidePath } from "./save-aside.ts";

type Entry = { kind: "file"; base64: string; mode: number } | { kind: "link"; target: string } | { kind: "folder" };

/** Absolute paths: files or folders to hold, and those below them to pass over. */
export interface SealScope {
  roots: string[];
  except: string[];
}

interface Seal extends SealScope {
  entries: Record<string, Entry>;
}

export interface RestoreOptions {
  /** Names in the result and in `saveTo` are relative to this folder. */
  base: string;
  saveTo: string;
  /** Picks, from the changed paths, those that may stay. */
  tolerate?(changes: { path: string; before?: Buffer; added: boolean }[]): Promise<string[]>;
}

/** Keeps a copy of the files in `store`, whether or not git tracks them, so that they can be put back after a crash. */
export async function sealFiles(store: string, scope: SealScope): Promise<void> {
  await writeState(store, { ...scope, entries: await readEntries(scope) } satisfies Seal, 0o600);
}

/** Saves aside and undoes every edit, deletion and addition since `sealFiles`, and lists them. */
export async function restoreSealed(store: string, options: RestoreOptions): Promise<string[]> {
  const seal = await readState<Seal>(store);
  if (!seal) return [];
  const now = await readEntries(seal);
  const differing = [...new Set([...Object.keys(seal.entries), ...Object.keys(now)])]
    .filter((path) => JSON.stringify(seal.entries[path]) !== JSON.stringify(now[path]))
    .filter((path) => seal.entries[path] || now[path]?.kind !== "folder")
    .sort();
  if (differing.length === 0) return [];

  const described = differing.map((path) => {
    const entry = seal.entries[path];
    return { path, before: entry?.kind === "file" ? Buffer.from(entry.base64, "base64") : undefined, added: !entry };
  });
  const tolerated = new Set(await options.tolerate?.(described));
  const changed = differing.filter((path) => !tolerated.has(path));
  const wasFolder = (path: string): boolean => seal.entries[path]?.kind === "folder";
  // Folders first: nothing may be written through a link that has taken one's place.
  for (const path of changed.filter(wasFolder)) await putBack(path, seal.entries[path]);
  for (const path of changed) await putBack(asidePath(options.saveTo, relativePath(options.base, path)), now[path]);
  const files = changed.filter((path) => !wasFolder(path));
  for (const path of files) await putBack(path, seal.entries[path]);
  return files.map((path) => relativePath(options.base, path));
}

async function putBack(path: string, entry: Entry | undefined): Promise<void> {
  await rm(path, { recursive: true, force: true }).catch(ifMissing);
  if (!entry) return;
  await mkdir(entry.kind === "folder" ? path : dirname(path), { recursive: true });
  if (entry.kind === "link") await symlink(entry.target, path);
  if (entry.kind === "file") {
    await writeFile(path, Buffer.from(entry.base64, "base64"));
    await chmod(path, entry.mode);
  }
}

async function readEntries({ roots, except }: SealScope): Promise<Record<string, Entry>> {
  const entries: Record<string, Entry> = {};
  const visit = async (path: string): Promise<void> => {
    const stats = except.includes(path) ? undefined : await lstat(path).catch(ifMissing);
    if (stats?.isSymbolicLink()) {
      entries[path] = { kind: "link", target: await readlink(path) };
    } else if (stats?.isFile()) {
      entries[path] = { kind: "file", base64: await readFile(path, "base64"), mode: stats.mode & 0o777 };
    } else if (stats?.isDirectory()) {
      entries[path] = { kind: "folder" };
      for (const name of await readdir(path)) if (name !== "node_modules") await visit(join(path, name));
    }
  };
  for (const root of roots) if (!roots.some((outer) => root.startsWith(outer + sep))) await visit(root);
  return entries;
}
