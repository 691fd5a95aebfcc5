import { isUtf8 } from "node:buffer";
import { cp, lstat, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, readText, writeArtifact } from "../../core/files.ts";
import { packageFile } from "../../core/package-root.ts";
import { DEFAULT_RECIPE, DEFAULTS } from "../../recipe/defaults.ts";
import { keepFormattersOut, usesFormatter } from "../../workspace/formatters.ts";
import { indentedLike, withIgnoreRules, withPrettierRules, withRunScript } from "./project-edits.ts";
import { skeleton, starterFiles } from "./starter.ts";
import type { Survey } from "./survey.ts";

export interface FileOutcome {
  path: string;
  action: "wrote" | "updated" | "kept";
}

async function writeNew(workspace: string, files: Record<string, string>): Promise<FileOutcome[]> {
  const outcomes: FileOutcome[] = [];
  for (const [path, content] of Object.entries(files)) {
    const taken = await lstat(join(workspace, path)).catch(ifMissing);
    if (!taken) await writeArtifact(join(workspace, path), content);
    outcomes.push({ path, action: taken ? "kept" : "wrote" });
  }
  return outcomes;
}

async function extend(workspace: string, path: string, edit: (text: string) => string): Promise<FileOutcome> {
  const bytes = await readFile(join(workspace, path)).catch(ifMissing);
  const before = bytes?.toString() ?? "";
  const after = edit(before);
  // Other encodings would not survive being written back.
  if (after === before || (bytes && (!isUtf8(bytes) || bytes.includes(0)))) return { path, action: "kept" };
  await writeArtifact(join(workspace, path), after);
  return { path, action: bytes ? "updated" : "wrote" };
}

async function spareFormatters(workspace: string): Promise<FileOutcome[]> {
  const added = (await keepFormattersOut(workspace)).map((path): FileOutcome => ({ path, action: "wrote" }));
  if (!usesFormatter(workspace, "prettier")) return added;
  return [...added, await extend(workspace, ".prettierignore", withPrettierRules)];
}

/** Beside an existing recipe a new check file would change what it checks, so only a missing default brief is added. */
async function besideRecipe(recipe: string): Promise<Record<string, string>> {
  const usesDefaultBrief = recipe.includes(DEFAULTS.prd) || !/^(prd|plan):/m.test(recipe);
  return { [DEFAULT_RECIPE]: recipe, ...(usesDefaultBrief && { [DEFAULTS.prd]: await skeleton(DEFAULTS.prd) }) };
}

/** Writes what is absent of a recipe, and adds the harness's lines to the project's own files. */
export async function provisionRecipe(workspace: string, survey: Survey, skills: string[]): Promise<FileOutcome[]> {
  const existing = await readText(join(workspace, DEFAULT_RECIPE));
  const files = existing === undefined ? await starterFiles(survey, skills) : await besideRecipe(existing);
  const manifest = await readText(join(workspace, "package.json"));
  files["skills-index.json"] = indentedLike(manifest ?? "", await readFile(packageFile("skills-index.json"), "utf8"));
  const outcomes = await writeNew(workspace, files);
  await mkdir(join(workspace, ".harness/runs"), { recursive: true });
  // Editors need the schemas at a path that exists, and after `npx` the package is not in the project.
  await cp(packageFile("schemas"), join(workspace, ".harness/cache/schemas"), { recursive: true });
  return [
    ...outcomes,
    await extend(workspace, ".gitignore", withIgnoreRules),
    ...(manifest === undefined ? [] : [await extend(workspace, "package.json", withRunScript)]),
    ...(await spareFormatters(workspace)),
  ];
}

export async function provisionPreset(workspace: string, files: Record<string, string>): Promise<FileOutcome[]> {
  return [...(await writeNew(workspace, files)), await extend(workspace, ".gitignore", withIgnoreRules)];
}
