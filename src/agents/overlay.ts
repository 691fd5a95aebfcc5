import { existsSync } from "node:fs";
import { lstat, readFile, readlink, rm, symlink } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ifMissing, readText, writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";

/** By workspace-relative path: what to make of the JSON that is there. */
export type Overlay = Record<string, (own: Record<string, unknown>) => object>;

/** The files that an overlay may cover. After a crash, what they hold is not taken for the agent's work. */
const OVERLAY_FILES = [".cursor/mcp.json", ".cursor/hooks.json", ".cursor/cli.json"];

export const isOverlayFile = (path: string): boolean => OVERLAY_FILES.some((file) => `/${path}`.endsWith(`/${file}`));

const markOf = ({ runStateDir }: Session): string => join(runStateDir, "overlaid");

/** Whether a crash has left an overlay in place. */
export const wasOverlaid = (session: Session): boolean => existsSync(markOf(session));

/** After a crash. The next checkout brings back the files that git has. */
export async function removeOverlay(session: Session): Promise<void> {
  if (!wasOverlaid(session)) return;
  for (const path of [...OVERLAY_FILES, markOf(session)]) await rm(resolve(session.workspace, path), { force: true });
}

/** Runs `work` with the overlay in place in the agent's workspace. */
export async function withOverlay<Result>(
  session: Session,
  overlay: Overlay,
  work: () => Promise<Result>,
): Promise<Result> {
  if (Object.keys(overlay).length === 0) return work();
  await writeArtifact(markOf(session), "");
  const originals: { file: string; bytes?: Buffer; link?: string; mode?: number }[] = [];
  try {
    for (const [path, edit] of Object.entries(overlay)) {
      const file = join(session.workspace, path);
      const [stats, text] = await Promise.all([lstat(file).catch(ifMissing), readText(file)]);
      if (stats?.isSymbolicLink()) originals.push({ file, link: await readlink(file) });
      else originals.push({ file, bytes: stats && (await readFile(file)), mode: stats?.mode });
      // A link may lead to a file that other projects share.
      await rm(file, { force: true });
      await writeArtifact(file, `${JSON.stringify(edit(objectIn(text)), null, 2)}\n`);
    }
    return await work();
  } finally {
    for (const { file, bytes, link, mode } of originals) {
      await rm(file, { force: true });
      if (bytes) await writeArtifact(file, bytes, mode);
      if (link) await symlink(link, file).catch(ifMissing);
    }
    await rm(markOf(session), { force: true });
  }
}

// Each pattern first matches a string, which it keeps.
const COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const TRAILING_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[}\]])/g;

/** Editors allow comments and trailing commas in these files. */
function objectIn(text = ""): Record<string, unknown> {
  try {
    return { ...JSON.parse(text.replace(COMMENT, "$1").replace(TRAILING_COMMA, "$1")) };
  } catch {
    return {};
  }
}
