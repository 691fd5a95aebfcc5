import { readdir } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { Refusal } from "../core/errors.ts";
import { ifMissing, readText, relativePath } from "../core/files.ts";
import type { Recipe } from "../recipe/types.ts";
import { fill } from "./artifacts/templates.ts";
import { phaseNumber } from "./plan/names.ts";
import type { WorkPlan } from "./work.ts";

export interface Context {
  files: { path: string; text: string }[];
  /** Optional files that are not there. */
  missing: string[];
}

/** A phase's own `RESEARCH.md` or `15-RESEARCH.md` comes before the project's. */
async function placesFor(name: string, plan: WorkPlan, root: string, workspace: string): Promise<string[]> {
  const atRoot = [name, posix.join(".planning", name)].map((path) => relativePath(workspace, resolve(root, path)));
  if (!plan.path) return atRoot;
  const folder = posix.dirname(plan.path);
  const beside = (await readdir(join(workspace, folder)).catch(ifMissing)) ?? [];
  const names = [name, `${plan.id}-${name}`, `${phaseNumber(plan.id)}-${name}`];
  const own = names.filter((each) => beside.includes(each)).map((each) => posix.join(folder, each));
  return [...own, ...atRoot];
}

/** The files that the agent is given for a plan. A required one that is missing is refused. */
export async function loadContext(recipe: Recipe, workspace: string, plan: WorkPlan): Promise<Context> {
  const context: Context = { files: [], missing: [] };
  for (const { path: written, required } of recipe.governance.context) {
    const name = fill(written, { id: plan.id, plan: plan.id, phase: plan.phase ?? plan.id });
    // The brief already holds the part of the plan that the agent should act on.
    if (name === "PLAN.md" && plan.path) continue;
    const places = await placesFor(name, plan, recipe.root, workspace);
    const texts = await Promise.all(places.map((path) => readText(join(workspace, path))));
    const found = texts.findIndex((text) => text !== undefined);
    if (found >= 0) context.files.push({ path: places[found] ?? name, text: texts[found] ?? "" });
    else if (!required) context.missing.push(name);
    else {
      const where = plan.path ? `beside ${plan.path} or in the project's root` : "in the project's root";
      throw new Refusal(`The required context file ${name} is missing. Put it ${where}, then run again.`);
    }
  }
  return context;
}
