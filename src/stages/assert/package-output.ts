// A dependency's install script may write into the project, and it does not run again while the package is installed.
import { existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Session } from "../../core/session.ts";
import { isToolFile } from "../../frameworks/generated-files.ts";
import { splitZ } from "../../git/repo.ts";
import { stampFiles } from "../../workspace/user-files.ts";
import { askGit } from "./project-files.ts";

const savedIn = ({ installsDir }: Session): string => join(installsDir, "package-output");
const COPY = { recursive: true, verbatimSymlinks: true, force: false };

export async function ignoredPathsIn(session: Session): Promise<string[]> {
  const listed = await askGit(session, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  return splitZ(listed.stdout.toString()).filter((path) => !isToolFile(path));
}

/** Keeps a copy of what an install has added to `before`, less what the project's own scripts make again. */
export async function savePackageOutput(session: Session, before: string[], ownScripts: string): Promise<void> {
  const { workspace, supervisor, signal } = session;
  const made = (await ignoredPathsIn(session)).filter((path) => !before.includes(path));
  const [original, copy] = [(path: string) => join(workspace, path), (path: string) => join(savedIn(session), path)];
  for (const path of made) await cp(original(path), copy(path), COPY);
  if (made.length === 0 || !ownScripts) return;

  for (const path of made) await rm(original(path), { recursive: true, force: true });
  await supervisor.start({ command: ownScripts, cwd: workspace, signal, timeoutMs: 600_000 }).result;
  // Where both write to one folder, the scripts' files are told apart one by one.
  for (const path of made.filter((each) => existsSync(original(each)))) {
    for (const file of stampFiles(workspace, [path]).keys()) await rm(copy(file), { force: true });
  }
  await restorePackageOutput(session);
}

export async function restorePackageOutput(session: Session): Promise<void> {
  if (existsSync(savedIn(session))) await cp(savedIn(session), session.workspace, COPY);
}

export function forgetPackageOutput(session: Session): Promise<void> {
  return rm(savedIn(session), { recursive: true, force: true });
}
