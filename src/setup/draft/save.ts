import { readFile, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { ifMissing, writeArtifact } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { loadRecipe } from "../../recipe/load.ts";
import type { Recipe } from "../../recipe/types.ts";
import { keepFormattersOut } from "../../workspace/formatters.ts";
import type { Files } from "./check-files.ts";

export interface Drafted {
  recipe: Recipe;
  /** Relative to the project root. */
  files: string[];
  /** Proofs of earlier features that the agent says this one is meant to break. */
  contradicted?: string[];
}

/** Writes all the files if the recipe at `path` then loads, and otherwise leaves the project as it was. */
export async function save({ recipe: { root }, workspace }: Session, path: string, files: Files): Promise<Drafted> {
  const before = new Map<string, Buffer | undefined>();
  try {
    for (const [name, text] of files) {
      const file = resolve(root, name);
      before.set(file, await readFile(file).catch(ifMissing));
      await writeArtifact(file, text);
    }
    const { recipe } = await loadRecipe({ path, workspace, missingFiles: "ignore", isDrafting: true });
    await keepFormattersOut(workspace);
    return { recipe, files: [...files.keys()] };
  } catch (error) {
    for (const [file, bytes] of before) await (bytes ? writeArtifact(file, bytes) : rm(file, { force: true }));
    throw error;
  }
}
