import { cp } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../core/files.ts";

/** Copies a file that is about to be reverted into `folder`, under `name`. A deleted file leaves nothing to save. */
export async function saveAside(file: string, folder: string, name: string): Promise<void> {
  const inside = name.replace(/(^|\/)\.\.(?=\/)/g, "$1_up").replace(":", "");
  await cp(file, join(folder, inside), { recursive: true, verbatimSymlinks: true }).catch(ifMissing);
}
