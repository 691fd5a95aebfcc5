import type { Step } from "../../core/step.ts";
import { oneLine, slugify } from "../../core/text.ts";
import type { Checkpoint, WorkTask } from "../work.ts";
import type { Plan } from "./locate.ts";
import { elementsIn, plainText, textOf } from "./markup.ts";
import type { Task } from "./parse.ts";
import { readVerify } from "./verify.ts";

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

/** `name` is unique in the run. */
export function taskOf(plan: Plan, task: Task, slug: string, name: string, evaluated: boolean): WorkTask {
  const verifications = task.fields.filter((field) => field.name === "verify").map(({ inner }) => readVerify(inner));
  const commands = verifications.flatMap((verification) => verification.commands);
  const prose = verifications.flatMap((verification) => verification.prose ?? []).join("\n");
  const done = prose || commands.length === 0 ? textOf(task.fields, "done") : undefined;
  const claim = { id: `task-${name}`, statement: [prose, done].filter(Boolean).join("\n") };
  const assertion = { ...claim, walletRequired: false, executableWithTestSigner: false, source: claim };
  const contract = evaluated && claim.statement ? { assertions: [assertion], notes: {} } : undefined;
  const judges = [...commands, ...(contract ? ["the evaluator"] : [])].join("; ");
  const step: Step = {
    id: `${plan.path}#${slug}`,
    title: titleOf(task),
    brief: briefOf(plan, task.body),
    commands: commands.map((command, at) => {
      return { name: `verify-${name}${at > 0 ? `-${at + 1}` : ""}`, command, timeoutMs: VERIFY_TIMEOUT_MS };
    }),
    contract,
    mayChangeNothing: mayChangeNothing(task, judges !== ""),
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
  };
  return { step, checkedBy: "the recipe's checks" };
}

const LABELS: Record<string, string> = { await: "Awaiting", "resume-signal": "Awaiting", "what-built": "Built" };
const labelOf = (tag: string): string =>
  LABELS[tag] ?? tag.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** `<option id="a">` elements, or else a list, or else a line such as `a | b`. */
function optionsOf({ fields }: Task): { name: string; about: string }[] {
  const listed = fields.find(({ name }) => name === "options")?.inner ?? "";
  const elements = [...elementsIn(listed), ...fields].filter(({ name }) => name === "option");
  if (elements.length > 0) {
    return elements.map(({ attributes, inner }) => {
      const parts = elementsIn(inner);
      const about = parts.map(
        (part) => `${part.name === "name" ? "" : `${labelOf(part.name)}: `}${plainText(part.inner)}`,
      );
      const name = attributes.id ?? attributes.name ?? textOf(parts, "name") ?? plainText(inner);
      return { name: oneLine(name), about: oneLine(about.join(" | ") || plainText(inner), 1000) };
    });
  }
  const text = plainText(listed);
  const items = text
    .split(text.includes("\n") ? "\n" : /[|,]/)
    .map((item) => item.trim().replace(/^([-*]|\d+\.) +/, ""));
  return items.filter(Boolean).map((item) => ({ name: item.split(/: | [-–—] /)[0] ?? item, about: item }));
}

/** What a person is shown for a checkpoint task: every field, under its own name. */
export function describeCheckpoint(task: Task): Pick<Checkpoint, "title" | "lines" | "options"> {
  const options = optionsOf(task);
  const shown = task.fields.filter(({ name, inner }) => !/^(name|options?)$/.test(name) && inner.trim());
  const lines = shown.flatMap(({ name, inner }) => {
    const text = plainText(inner).split("\n");
    return text.length === 1
      ? [`${labelOf(name)}: ${text[0]}`]
      : [`${labelOf(name)}:`, ...text.map((line) => `  ${line}`)];
  });
  const explained = options.filter(({ name, about }) => about !== name).map(({ name, about }) => `${name}: ${about}`);
  return {
    title: titleOf(task),
    lines: task.fields.length === 0 ? task.body.split("\n") : [...lines, ...explained],
    options: options.length > 0 ? options.map(({ name }) => name) : undefined,
  };
}
