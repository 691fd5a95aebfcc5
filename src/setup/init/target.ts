import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, Refusal } from "../../core/errors.ts";
import { readText } from "../../core/files.ts";
import { FOUNDRY_CONFIG } from "../../frameworks/foundry.ts";

export type TargetKind = "empty" | "project" | "other";

/** What is at the path that `init` was given. A missing folder counts as empty. */
export async function inspectTarget(target: string): Promise<TargetKind> {
  const stats = await stat(target).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw new Refusal(`${target} cannot be used: ${error.message}`);
  });
  if (!stats) return "empty";
  if (!stats.isDirectory()) throw new Refusal(`${target} is a file. Give init a folder.`);
  const manifest = await readText(join(target, "package.json"));
  if (manifest === undefined && existsSync(join(target, FOUNDRY_CONFIG))) return "project";
  if (manifest === undefined) return (await readdir(target)).length === 0 ? "empty" : "other";
  try {
    JSON.parse(manifest);
  } catch (error) {
    throw new Refusal(
      `${join(target, "package.json")} is not valid JSON: ${messageOf(error)}. Fix it, then run init again.`,
    );
  }
  return "project";
}
