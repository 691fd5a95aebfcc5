import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { isInside } from "../core/files.ts";

/** A skill's contents, by path inside its folder. Links have been replaced by what they point to. */
export type SkillFiles = Map<string, { content: Uint8Array; executable?: boolean }>;

export const ENTRY = "SKILL.md";
export const NOT_PART_OF_A_SKILL = new Set([".git", "node_modules"]);
const MOST = { entries: 5000, bytes: 100 * 2 ** 20 };

/** A relative path in its plain form, or `undefined` if it could lead out of the folder that it starts in. */
export function containedPath(path: string): string | undefined {
  const plain = posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "");
  return /^(\/|\.{0,2}$|\.\.\/)|[:\0]|(^|\/)\.git(\/|$)/i.test(plain) ? undefined : plain;
}

/** A link that leads out of the folder, or nowhere, is reported and not followed. */
export async function readFolder(folder: string, onBadLink: (path: string) => void): Promise<SkillFiles> {
  const root = await realpath(folder);
  const files: SkillFiles = new Map();
  const used = { entries: 0, bytes: 0 };

  async function visit(dir: string, prefix: string): Promise<void> {
    for (const name of (await readdir(dir)).filter((entry) => !NOT_PART_OF_A_SKILL.has(entry)).sort()) {
      const real = await realpath(join(dir, name)).catch(() => undefined);
      if (!real || !isInside(root, real) || isInside(real, dir)) {
        onBadLink(prefix + name);
        continue;
      }
      const stats = await stat(real);
      used.entries++;
      used.bytes += stats.size;
      if (used.entries > MOST.entries || used.bytes > MOST.bytes) {
        throw new Error(`it holds more than ${MOST.entries} files or ${MOST.bytes / 2 ** 20} MB`);
      }
      if (stats.isDirectory()) await visit(real, `${prefix}${name}/`);
      if (stats.isFile())
        files.set(prefix + name, { content: await readFile(real), executable: (stats.mode & 0o100) > 0 });
    }
  }

  await visit(root, "");
  return files;
}
