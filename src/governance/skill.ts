import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Refusal } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { isLocalPath, openCatalog } from "../skills/catalog.ts";
import { ENTRY } from "../skills/files.ts";

const SKILL_FOLDERS = [".claude/skills", ".agents/skills"];

/** What to hand the skills resolver for the `skill` key. One that cannot be found is only named to the agent. */
export async function skillInputs({ recipe, env, emit, mode }: Session): Promise<string[]> {
  const { skill } = recipe.governance;
  if (!skill || mode !== "run") return [];
  if (isLocalPath(skill) || /[/:]/.test(skill.replace(/^[\w-]+:[\w-]+$/, ""))) return [skill];
  const homes = [recipe.root, env.HOME ?? env.USERPROFILE ?? recipe.root];
  const installed = homes
    .flatMap((home) => SKILL_FOLDERS.map((folder) => resolve(home, folder, skill)))
    .find((folder) => existsSync(join(folder, ENTRY)));
  if (installed) return [installed];
  const catalog = await openCatalog(recipe.root, env);
  try {
    catalog.find(skill);
    return [skill];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const message = `The skill "${skill}" is not in ${SKILL_FOLDERS.join(", ")} or the skills index. The agent is given only its name.`;
    emit({ type: "notice", kind: "warning", message });
    return [];
  }
}
