import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../core/session.ts";
import { writeFolder } from "./folders.ts";
import { resolveSkills, VENDOR_FOLDER } from "./resolve.ts";

/**
 * Fetches skills ahead of a run, and copies them into the project. A copy that is already there is kept.
 * An unknown name throws a `Refusal`; a source that cannot be reached is a warning.
 */
export async function vendorSkills(
  workspace: string,
  names: string[],
  env: Environment,
): Promise<{ vendored: string[]; warnings: string[] }> {
  const { skills, warnings } = await resolveSkills({ root: workspace, skills: names }, { env });
  for (const { name, files } of skills) {
    const dir = join(workspace, VENDOR_FOLDER, name);
    if (!existsSync(dir)) await writeFolder(dir, files);
  }
  return { vendored: skills.map(({ name }) => name), warnings };
}
