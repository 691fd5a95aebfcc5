import {
  accessSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { cp, readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, sep } from "node:path";

/**
 * Writes a whole file or nothing, making its folder first. Calls land in the order in which they were made.
 * (write-file-atomic would install signal handlers, which the library must not.)
 */
export async function writeArtifact(path: string, content: string | Buffer, mode?: number): Promise<string> {
  mkdirSync(dirname(path), { recursive: true });
  const existing = statSync(path, { throwIfNoEntry: false });
  const target = existing ? realpathSync(path) : path;
  const staging = `${target}.${process.pid}.tmp`;
  try {
    // A private file may be the only copy of a funded key, so it must outlive a power cut too.
    writeFileSync(staging, content, { mode, flush: mode === 0o600 });
    if (existing && mode === undefined) chmodSync(staging, existing.mode);
    renameSync(staging, target);
  } catch (error) {
    rmSync(staging, { force: true });
    throw error;
  }
  return path;
}

/** For `.catch`: a path that is not there gives `undefined`. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR" || error.code === "EISDIR") return undefined;
  throw error;
}

/** The same for a synchronous read. */
export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    return ifMissing(error as NodeJS.ErrnoException);
  }
}

/** Whether `path` leads to a regular file that this process may use in this way, such as `constants.R_OK`. */
export function isAccessibleFile(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** A UTF-8 file's text without its byte order mark, or `undefined` if there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  const bytes = await readFile(path).catch(ifMissing);
  return bytes && new TextDecoder().decode(bytes);
}

/** Reads a JSON file that the harness wrote. One that a power cut left empty or zero-filled counts as missing. */
export async function readState<State>(path: string): Promise<State | undefined> {
  const text = await readText(path);
  return text?.endsWith("\n") && !text.includes("\0") ? (JSON.parse(text) as State) : undefined;
}

export async function writeState(path: string, state: unknown, mode?: number): Promise<void> {
  await writeArtifact(path, `${JSON.stringify(state)}\n`, mode);
}

/** A relative path with forward slashes on every platform. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

export function isInside(folder: string, path: string): boolean {
  const relative = relativePath(folder, path);
  return relative !== ".." && !relative.startsWith("../") && !isAbsolute(relative);
}

/** Copies a file that is about to be reverted into `saveTo`, even if its path leads out of `folder`. */
export async function saveAside(folder: string, path: string, saveTo: string): Promise<void> {
  const copy = join(saveTo, path.replace(/(^|\/)\.\.(?=\/)/g, "$1_up"));
  await cp(join(folder, path), copy, { recursive: true, verbatimSymlinks: true }).catch(ifMissing);
}

/** The harness's folder among the user's caches. */
export function cacheFolder(env: Readonly<Record<string, string | undefined>>): string {
  return join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME || homedir(), ".cache"), "hedera-harness");
}

/** The bytes at or below a path. Links are never followed. Synchronous calls are several times faster at this. */
export function sizeOf(path: string): number {
  const stats = unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return (unlessMissing(() => readdirSync(path)) ?? []).reduce((sum, name) => sum + sizeOf(`${path}${sep}${name}`), 0);
}
