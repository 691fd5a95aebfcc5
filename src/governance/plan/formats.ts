import { posix } from "node:path";
import { Refusal } from "../../core/errors.ts";
import type { Recipe } from "../../recipe/types.ts";
import { fill } from "../artifacts/templates.ts";
import type { WorkTask } from "../work.ts";
import type { Plan } from "./locate.ts";
import { summaryBeside } from "./names.ts";

type PlanName = Pick<Plan, "id" | "phase" | "plan"> & { path?: string };

function placeholders(recipe: Recipe, { id, phase, plan }: PlanName): Record<string, string> {
  return { skill: recipe.governance.skill ?? recipe.name, name: recipe.name, id, phase: phase ?? id, plan: plan ?? id };
}

/** Where the recipe wants this plan's summary. */
export function summaryPath(recipe: Recipe, plan: PlanName): string | undefined {
  const { artifacts } = recipe.governance;
  const declared = artifacts.find(
    ({ path, createdBy }) => createdBy === "plan-completion" && /SUMMARY\.md$/i.test(path),
  );
  if (!declared)
    return plan.path ? summaryBeside(plan.path) : artifacts.length > 0 ? ".planning/SUMMARY.md" : undefined;
  const folder = /(?:^|\/)phases\/([^/]+)\//.exec(plan.path ?? "")?.[1];
  const path = posix.normalize(
    fill(declared.path, placeholders(recipe, { ...plan, phase: folder ?? plan.phase }), plan.id),
  );
  if (/^(\/|\.\.\/|\w:|\.git\/)/.test(path)) throw new Refusal(`The artifact ${path} must be inside the project.`);
  return path;
}

/** The task with the commit subject that the recipe's format gives it. */
export function withSubject(recipe: Recipe, plan: PlanName, task: WorkTask, number: number): WorkTask {
  const format = recipe.governance.commitFormat ?? (plan.path && "feat({id}): {task}");
  if (!format) return task;
  const values = { ...placeholders(recipe, plan), task: task.step.title, number: String(number), type: "feat" };
  const unknown = format.match(/\{\w+\}/g)?.find((name) => !Object.hasOwn(values, name.slice(1, -1)));
  if (unknown) {
    throw new Refusal(`commit.message_format has ${unknown}. It can have {${Object.keys(values).join("}, {")}}.`);
  }
  return { ...task, step: { ...task.step, commitSubject: fill(format, values) } };
}
