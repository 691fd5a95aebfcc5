import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { removeFolder } from "../core/files.ts";
import type { SkillFiles } from "./files.ts";

/** A folder that ignores itself needs no line in the user's own ignore files. The text also marks it as ours. */
const MARKER = { name: ".gitignore", text: "# A skill placed here by hedera-harness. Edits will be lost.\n*\n" };

export async function isOurs(dir: string): Promise<boolean> {
  return (await readFile(join(dir, MARKER.name), "utf8").catch(() => undefined)) === MARKER.text;
}

/** Files are read-only. Folders are not, so that `git clean` and `rm -r` still work. */
export async function writeFolder(dir: string, files: SkillFiles): Promise<void> {
  await removeFolder(dir);
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, MARKER.name), MARKER.text, { mode: 0o444 });
  for (const [path, { content, executable }] of files) {
    if (path === MARKER.name) continue;
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), content, { mode: executable ? 0o555 : 0o444 });
  }
}
