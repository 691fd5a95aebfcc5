import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ifMissing } from "../core/files.ts";

export const FEATURES_FOLDER = ".harness/features";
export const FEATURE_FILE = "feature.yaml";

/** The project that a feature's file belongs to. Absent for any other recipe. */
export function projectOfFeature(path: string): string | undefined {
  const root = join(path, "../../../..");
  return path === join(root, FEATURES_FOLDER, basename(dirname(path)), FEATURE_FILE) ? root : undefined;
}

/** A feature is named after its folder, less the number that keeps the folders in order. */
export const featureName = (path: string): string => basename(dirname(path)).replace(/^\d+-(?=.)/, "");

/** The absolute path of each feature's file, oldest first. */
export async function listFeatures(root: string): Promise<string[]> {
  const folders = (await readdir(join(root, FEATURES_FOLDER)).catch(ifMissing)) ?? [];
  return folders
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map((folder) => join(root, FEATURES_FOLDER, folder, FEATURE_FILE))
    .filter((path) => existsSync(path));
}

/** On the command line, a feature's name or folder stands for its file. */
export async function resolveRecipe(path: string, workspace: string): Promise<string> {
  if (existsSync(path) && !statSync(path).isDirectory()) return path;
  const isNamed = (file: string): boolean => [featureName(file), basename(dirname(file))].includes(basename(path));
  return (await listFeatures(workspace)).findLast(isNamed) ?? path;
}
