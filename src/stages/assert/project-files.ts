import { existsSync, lstatSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import type { FileChange, WorkDiff } from "../../core/check.ts";
import { unlessMissing } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { splitZ } from "../../git/repo.ts";
import { type GitResult, tryGit } from "../../process/git.ts";

// Reads here are synchronous: for thousands of small files that is several times faster than the thread pool.

/** A file's text in one version of the project, by workspace-relative path. */
export type Tree = (path: string) => string | undefined;

const GENERATED_FOLDER =
  /(^|\/)(node_modules|\.next|\.git|dist|artifacts|cache|\.harness(-context|-skills|-semantic)?|\.skill-cache)\//;

export const inGeneratedFolder = (path: string): boolean => GENERATED_FOLDER.test(path);

export function statOf(workspace: string, path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(resolve(workspace, path)));
}

/** Without a byte order mark, and with LF line ends. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

export function workingTree(workspace: string): Tree {
  return (path) => {
    const file = resolve(workspace, path);
    // A link may lead in a circle, or to a pipe that never ends.
    return existsSync(file) && statSync(file).isFile() ? textOf(readFileSync(file)) : undefined;
  };
}

const SOURCE =
  /(\.([cm]?[jt]sx?|vue|svelte|sol|sh|bash|py|ya?ml|toml|cfg|ini)|(package|turbo|biome|[jt]sconfig[\w.-]{0,40}|rc)\.jsonc?|(^|\/)\.?[\w-]+)$/;

const MOST_SOURCE_BYTES = 16 * 2 ** 20;

/** Source code, scripts and the tools' configuration: the files that integrity is judged on. */
export function sourceChanges(workspace: string, diff: WorkDiff | undefined): FileChange[] {
  return (diff?.changes ?? []).filter(
    ({ path, kind }) =>
      kind !== "submodule" && SOURCE.test(path) && (statOf(workspace, path)?.size ?? 0) <= MOST_SOURCE_BYTES,
  );
}

/** The project's source files as the user left them. With no diff, that is the working tree. */
export async function baseTree(workspace: string, diff: WorkDiff | undefined): Promise<Tree> {
  const now = workingTree(workspace);
  const changes = sourceChanges(workspace, diff);
  const bases = await diff?.readBase(changes.filter(({ status }) => status !== "added").map(({ path }) => path));
  const changed = new Set(changes.map(({ path }) => path));
  return (path) => {
    const bytes = bases?.get(path);
    return changed.has(path) ? bytes && textOf(bytes) : now(path);
  };
}

export function askGit(session: Session, args: string[], input?: string): Promise<GitResult> {
  return tryGit(args, { cwd: session.workspace, env: session.supervisor.childEnv, input });
}

/** Read from the index alone, so it costs the same however large the working tree is. */
export async function trackedFiles(session: Session): Promise<string[]> {
  return splitZ((await askGit(session, ["ls-files", "-z"])).stdout.toString());
}

/** The files that git has or would commit. Outside git, every file that is not in a generated folder. */
export async function listFiles(session: Session): Promise<string[]> {
  const flags = ["--cached", "--others", "--exclude-standard", "--exclude=node_modules"];
  const listing = await askGit(session, ["ls-files", "-z", ...flags]);
  // An empty list means that the workspace lies in an ignored folder of some other repository.
  return listing.stdout.length > 0 ? splitZ(listing.stdout.toString()) : walk(session.workspace, "");
}

function walk(workspace: string, folder: string): string[] {
  return readdirSync(resolve(workspace, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return inGeneratedFolder(`${path}/`) ? [] : walk(workspace, path);
  });
}
