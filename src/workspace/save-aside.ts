import { cp } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../core/files.ts";

/** Where the copy of a relative path goes: inside `folder`, even for a path that leads out of the workspace. */
export function asidePath(folder: string, path: string): string {
  return join(folder, path.replace(/(^|\/)\.\.(?=\/)/g, "$1_up").replace(":", ""));
}

/** Copies a file that is about to be reverted. A deleted file leaves nothing to save. */
export async function saveAside(workspace: string, path: string, folder: string): Promise<void> {
  await cp(join(workspace, path), asidePath(folder, path), { recursive: true, verbatimSymlinks: true }).catch(
    ifMissing,
  );
}
