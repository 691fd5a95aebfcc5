import { readFile, stat } from "node:fs/promises";
import { basename, dirname, extname, resolve } from "node:path";
import { messageOf, Refusal } from "../core/errors.ts";
import { ifMissing } from "../core/files.ts";
import { containedPath, ENTRY, readFolder, type SkillFiles } from "./files.ts";
import { describe, type ResolvedSkill } from "./metadata.ts";
import type { LocalSkillInput } from "./skill.ts";

/** A folder or inline files. Anything wrong with either is the user's to fix, so it stops the run. */
export async function readLocalSkill(input: LocalSkillInput, root: string): Promise<ResolvedSkill> {
  try {
    const path = input.path === undefined ? undefined : resolve(root, input.path.replaceAll("\\", "/"));
    const source = path && basename(path) === ENTRY ? dirname(path) : path;
    const files: SkillFiles = source ? await readPath(source) : new Map();
    for (const [file, content] of Object.entries(input.files ?? {})) {
      const inside = containedPath(file);
      if (!inside) throw new Error(`its file ${JSON.stringify(file)} is not a path inside the skill's folder`);
      files.set(inside, { content: Buffer.from(content) });
    }
    const harnessDir = input.harnessDir && containedPath(input.harnessDir);
    if (input.harnessDir && !harnessDir) throw new Error("its harnessDir is not a folder inside the workspace");
    const fallbackName = source && basename(source, extname(source));
    return { ...describe(files, { ...input, fallbackName }), source: source ?? "inline", harnessDir };
  } catch (error) {
    throw new Refusal(`The skill ${input.path ?? input.name ?? "given inline"} cannot be used: ${messageOf(error)}.`);
  }
}

async function readPath(path: string): Promise<SkillFiles> {
  const stats = await stat(path).catch(ifMissing);
  if (!stats) throw new Error(`${path} does not exist`);
  if (stats.isFile()) return new Map([[ENTRY, { content: await readFile(path) }]]);
  return readFolder(path, (link) => {
    throw new Error(`its link ${link} does not lead to something inside the skill's folder`);
  });
}
