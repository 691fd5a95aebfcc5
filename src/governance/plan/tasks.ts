import type { Step } from "../../core/step.ts";
import { oneLine, slugify } from "../../core/text.ts";
import type { WorkTask } from "../work.ts";
import { UnusableLine } from "./folders.ts";
import type { Plan } from "./locate.ts";
import { textOf } from "./markup.ts";
import { planError, type Task } from "./parse.ts";
import { saysTestsFail } from "./test-first.ts";
import { readVerify, type Verification } from "./verify.ts";

const VERIFY_TIMEOUT_MS = 600_000;
const NO_FILES = /^\W*(none|no files|n\/a|$)/i;
const ERRAND =
  /^((task|step) [\d.]+\W+)?(announce|check|confirm|deploy|notify|publish|release|review|run|send|verify)\b/i;

export function titleOf({ fields, body }: Task): string {
  const named = textOf(fields, "name", "title", "n", "decision", "question", "what-built", "action");
  return oneLine(named ?? body, 150) || "Unnamed task";
}

/** Names that stay the same when another task is added above. */
export function taskSlugs(tasks: Task[]): string[] {
  const seen = new Map<string, number>();
  return tasks.map((task) => {
    const slug = slugify(titleOf(task), "task");
    const times = (seen.get(slug) ?? 0) + 1;
    seen.set(slug, times);
    return times === 1 ? slug : `${slug}.${times}`;
  });
}

function briefOf(plan: Plan, task: string): string {
  return [
    `This is one task of the plan in ${plan.path}. Do this task only; the harness runs the others, commits, and writes the summary.`,
    plan.objective && `## The plan's objective\n\n${plan.objective}`,
    plan.context && `## The plan's context\n\n${plan.context}`,
    plan.goals && `## What the whole plan must achieve\n\n${plan.goals}`,
    `## Your task\n\n${task}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A task that names its files must change something. One that publishes or checks need not. */
function mayChangeNothing(task: Task, checked: boolean): boolean {
  const files = textOf(task.fields, "files");
  if (files) return NO_FILES.test(files);
  return checked || ERRAND.test(titleOf(task));
}

function verificationsOf(plan: Plan, task: Task, endsRed: boolean): Verification[] {
  const red = endsRed ? { shown: false } : undefined;
  try {
    return task.fields.filter(({ name }) => name === "verify").map(({ inner }) => readVerify(inner, plan.project, red));
  } catch (error) {
    if (!(error instanceof UnusableLine)) throw error;
    throw planError(
      plan.path,
      task.line,
      `this task's verify line ${error.message}. Write its paths from the project's folder.`,
    );
  }
}

/** `name` is unique in the run. */
export function taskOf(plan: Plan, task: Task, slug: string, name: string, evaluated: boolean): WorkTask {
  const result = [textOf(task.fields, "done"), textOf(task.fields, "verify")].join("\n");
  const endsRed = !task.isFeature && saysTestsFail(titleOf(task), result);
  const verifications = verificationsOf(plan, task, endsRed);
  const commands = verifications.flatMap((verification) => verification.commands);
  const prose = verifications.flatMap((verification) => verification.prose ?? []).join("\n");
  const done = prose || commands.length === 0 ? textOf(task.fields, "done") : undefined;
  const claim = { id: `task-${name}`, statement: [prose, done].filter(Boolean).join("\n") };
  const assertion = { ...claim, walletRequired: false, executableWithTestSigner: false, source: claim };
  const contract = evaluated && claim.statement ? { assertions: [assertion], notes: {} } : undefined;
  const judges = [...commands.map(({ line }) => line), ...(contract ? ["the evaluator"] : [])].join("; ");
  const step: Step = {
    id: `${plan.path}#${slug}`,
    title: titleOf(task),
    brief: briefOf(plan, task.body),
    commands: commands.map(({ line, written, mustFail }, at) => ({
      name: `verify-${name}${at > 0 ? `-${at + 1}` : ""}`,
      command: line,
      timeoutMs: VERIFY_TIMEOUT_MS,
      written,
      mustFail,
    })),
    contract,
    endsRed,
    // A test that does not exist fails too.
    mayChangeNothing:
      !endsRed && !commands.some(({ mustFail }) => mustFail.length > 0) && mayChangeNothing(task, judges !== ""),
  };
  return {
    step,
    checkedBy: judges ? judges + (prose && !contract ? " (the prose in verify was not judged)" : "") : undefined,
  };
}

/** For a plan that has only checkpoints: the project is checked as it stands, and a revision has a step to rework. */
export function reviewOf(plan: Plan): WorkTask {
  const step: Step = {
    id: `${plan.path}#`,
    title: "Check the project before the review",
    brief: briefOf(plan, "Change only what a failed check or the reviewer asks for."),
    mayChangeNothing: true,
    opensWith: "recheck",
  };
  return { step, checkedBy: "the recipe's checks" };
}
