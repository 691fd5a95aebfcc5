import { mkdir, readFile } from "node:fs/promises";
import { dirname, relative, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Writes a whole file or nothing, making its folder first. */
export async function writeArtifact(path: string, content: string | Buffer, mode?: number): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content, { fsync: false, mode });
  return path;
}

/** For `.catch`: a path that is not there gives `undefined`. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR" || error.code === "EISDIR") return undefined;
  throw error;
}

/** A UTF-8 file's text without its byte order mark, or `undefined` if there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  const bytes = await readFile(path).catch(ifMissing);
  return bytes && new TextDecoder().decode(bytes);
}

/** Reads a JSON file that the harness wrote. */
export async function readState<State>(path: string): Promise<State | undefined> {
  const text = await readText(path);
  return text ? (JSON.parse(text) as State) : undefined;
}

export async function writeState(path: string, state: unknown, mode?: number): Promise<void> {
  await writeArtifact(path, `${JSON.stringify(state)}\n`, mode);
}

/** A relative path with forward slashes on every platform. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}
