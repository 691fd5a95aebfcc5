import { lstat, readFile, readlink, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, readText, writeArtifact } from "../core/files.ts";

/** By workspace-relative path: what to make of the JSON that is there. */
export type Overlay = Record<string, (own: Record<string, unknown>) => object>;

/** The files that an overlay may cover. After a crash, what they hold is not taken for the agent's work. */
export const OVERLAY_FILES = [".cursor/mcp.json", ".cursor/hooks.json", ".cursor/cli.json"];

export const isOverlayFile = (path: string): boolean => OVERLAY_FILES.some((file) => `/${path}`.endsWith(`/${file}`));

/** Runs `work` with the overlay in place in the agent's workspace. */
export async function withOverlay<Result>(
  workspace: string,
  overlay: Overlay,
  work: () => Promise<Result>,
): Promise<Result> {
  const originals: { file: string; bytes?: Buffer; link?: string; mode?: number }[] = [];
  try {
    for (const [path, edit] of Object.entries(overlay)) {
      const file = join(workspace, path);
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
