import { join } from "node:path";
import { readText, relativePath } from "../core/files.ts";
import type { Gate } from "../core/gate.ts";
import type { Step } from "../core/step.ts";
import { slugify } from "../core/text.ts";
import { trailerValue } from "../git/commits.ts";
import type { Recipe } from "../recipe/types.ts";
import { triggeredGates } from "./gates/triggers.ts";
import type { History } from "./history.ts";
import { describeCheckpoint } from "./plan/checkpoint.ts";
import { summaryPath, withSubject } from "./plan/formats.ts";
import { findPlans, type Plan } from "./plan/locate.ts";
import { plansToRun } from "./plan/select.ts";
import { reviewOf, taskOf, taskSlugs } from "./plan/tasks.ts";
import { deferChecks } from "./plan/test-first.ts";

/** A gate that is known beforehand: a plan's checkpoint task, or a trigger's. */
export interface Checkpoint extends Omit<Gate, "commit"> {
  step: string;
  when: "before" | "after";
}

export interface WorkTask {
  step: Step;
  /** What judges this task in particular. Absent: it is unverified. */
  checkedBy?: string;
}

export interface WorkPlan {
  id: string;
  phase?: string;
  /** Relative to the workspace. A recipe's briefs have no plan file, and a summary only if one is declared. */
  path?: string;
  summary?: string;
  tasks: WorkTask[];
}

/** All that a run has to do, in order. */
export interface Work {
  plans: WorkPlan[];
  tasks: WorkTask[];
  checkpoints: Checkpoint[];
  /** Why there is nothing to run. `validate` can do without. */
  idle?: string;
}

/** A governance file that names no work and finds no plan builds the project's usual brief. */
async function briefWork(recipe: Recipe, workspace: string): Promise<Work> {
  const file = join(recipe.root, ".harness/prd.md");
  const brief = recipe.increments.length === 0 ? await readText(file) : undefined;
  const steps = brief ? [{ id: relativePath(workspace, file), title: recipe.name, brief }] : recipe.increments;
  const plan = { id: recipe.slug };
  const tasks = steps.map((step, at) => withSubject(recipe, plan, { step, checkedBy: "the recipe's checks" }, at + 1));
  return {
    plans: [{ ...plan, summary: summaryPath(recipe, plan), tasks }],
    tasks,
    checkpoints: triggeredGates(recipe.governance.gates, steps, []),
    idle:
      steps.length > 0
        ? undefined
        : `${recipe.path} gives no work. Add plan: <a PLAN.md or a folder>, or prd: <a brief>.`,
  };
}

/** The recipe's own contract describes the finished result, so it is added to the last task's. */
function addContract(last: WorkTask | undefined, { contract, evaluator }: Recipe): void {
  if (!last || !contract || !evaluator) return;
  last.step.contract = { ...contract, assertions: [...contract.assertions, ...(last.step.contract?.assertions ?? [])] };
  last.checkedBy ??= "the evaluator";
}

/** An `auto` task becomes a step. Any other becomes a gate after the step before it, or else before the first. */
function planWork(recipe: Recipe, ordered: Plan[]): Work {
  const plans: WorkPlan[] = [];
  const written: (Omit<Checkpoint, "step" | "when"> & { after?: string })[] = [];
  const tasks: WorkTask[] = [];
  const builds = ordered.some((plan) => plan.tasks.some(({ type }) => type === "auto"));
  for (const plan of ordered) {
    const start = tasks.length;
    const slugs = taskSlugs(plan.tasks);
    if (start === 0 && !builds) tasks.push(reviewOf(plan));
    for (const [at, task] of plan.tasks.entries()) {
      const [slug = "", name] = [slugs[at], `${slugify(plan.id, "plan")}.${at + 1}`];
      if (task.type === "auto") {
        tasks.push(withSubject(recipe, plan, taskOf(plan, task, slug, name, !!recipe.evaluator), at + 1));
      } else {
        written.push({
          id: trailerValue(`${plan.id}/${slug}`),
          type: task.type,
          ...describeCheckpoint(task),
          after: tasks.at(-1)?.step.id,
        });
      }
    }
    const { id, phase, path } = plan;
    plans.push({ id, phase, path, summary: summaryPath(recipe, plan), tasks: tasks.slice(start) });
  }
  addContract(tasks.at(-1), recipe);

  const steps = tasks.map(({ step }) => step);
  deferChecks(steps, recipe);
  const [first] = steps;
  if (!first) {
    const idle = "Every plan already has its SUMMARY.md. Delete one to run its plan again.";
    return { plans, tasks, checkpoints: [], idle };
  }
  const placed = written.map(({ after, ...gate }): Checkpoint => {
    return { ...gate, step: after ?? first.id, when: after ? "after" : "before" };
  });
  return { plans, tasks, checkpoints: [...placed, ...triggeredGates(recipe.governance.gates, steps, placed)] };
}

export async function loadWork(recipe: Recipe, workspace: string, history: History | undefined): Promise<Work> {
  const found = await findPlans(recipe, workspace);
  if (found.paths.length === 0) return briefWork(recipe, workspace);
  return planWork(recipe, await plansToRun(recipe, workspace, found, history));
}
