import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessMissing, writeArtifact } from "../core/files.ts";

/**
 * No one layout suits every project's settings, so the harness's folders opt out. Prettier reads no nested ignore
 * file, but it does read nested settings. Its JSON parser sees a pragma in every file, hence the other parser.
 */
const OPT_OUTS = {
  prettier: {
    file: ".prettierrc",
    text: '# Keeps Prettier out of this folder.\nrequirePragma: true\noverrides: [{ files: "*", options: { parser: yaml } }]\n',
  },
  biome: { file: "biome.json", text: '{ "root": false, "files": { "includes": ["!**"] } }\n' },
};

/** Whether the project, or a folder above it in its repository, has the tool's settings or names it in package.json. */
export function usesFormatter(folder: string, tool: keyof typeof OPT_OUTS): boolean {
  const names = readdirSync(folder);
  const manifest = unlessMissing(() => readFileSync(join(folder, "package.json"), "utf8"));
  // Biome 1 has no nested settings, and takes ours for a mistake.
  if (tool === "biome" && /"@biomejs\/biome":\s*"\D*1\./.test(manifest ?? "")) return false;
  if (names.some((name) => name.replace(/^\./, "").startsWith(tool))) return true;
  if (tool === "prettier" && manifest?.includes(tool)) return true;
  return !names.includes(".git") && isInRepository(dirname(folder)) && usesFormatter(dirname(folder), tool);
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

/** Keeps the project's formatters out of one of its folders. It returns the files that it added, relative to the project. */
export async function keepFormattersOut(workspace: string, folder = ".harness"): Promise<string[]> {
  const added: string[] = [];
  for (const tool of ["prettier", "biome"] as const) {
    const { file, text } = OPT_OUTS[tool];
    const isCovered = [".harness", folder].some((each) => existsSync(join(workspace, each, file)));
    if (isCovered || !usesFormatter(workspace, tool)) continue;
    await writeArtifact(join(workspace, folder, file), text);
    added.push(`${folder}/${file}`);
  }
  return added;
}
