import { posix } from "node:path";
import type { Plan, Summary } from "./locate.ts";
import { idOf, keyOf, namesPlan, phaseNumber, summaryBeside } from "./names.ts";
import { planError } from "./parse.ts";

/** A plan that is not part of this run, or a summary that has outlived its plan. */
interface Other {
  id: string;
  expected: string;
}

export const speaksFor = ({ ids }: Summary, id: string): boolean => ids.some((each) => namesPlan(each, id));

/** `02` is a plan of the same phase, if there is one, and otherwise all of phase 2. */
function named<Item extends { id: string }>(name: string, from: Plan, items: Item[]): Item[] {
  const key = keyOf(name.includes("/") ? idOf(name) : name.replace(/^(phase|plan)[- ]/i, ""));
  const inPhase = keyOf(`${phaseNumber(from.id)}-${key}`);
  const others = items.filter(({ id }) => id !== from.id);
  const tries = [
    items.filter(({ id }) => keyOf(id) === inPhase),
    items.filter(({ id }) => keyOf(id) === key),
    others.filter(({ id }) => keyOf(id).startsWith(`${key}-`) || keyOf(id).startsWith(`${inPhase}-`)),
    /^[\d.]+-\D/.test(key) ? others.filter(({ id }) => phaseNumber(keyOf(id)) === phaseNumber(key)) : [],
  ];
  return tries.find((found) => found.length > 0) ?? [];
}

/** Puts each plan after those that it depends on, and refuses a dependency that is neither finished nor in this run. */
export function inDependencyOrder(plans: Plan[], around: { plans: string[]; summaries: Summary[] }): Plan[] {
  const outside = around.plans.filter((path) => !plans.some((plan) => plan.path === path));
  const others: Other[] = [
    ...outside.map((path) => ({ id: idOf(path), expected: summaryBeside(path) })),
    ...around.summaries.flatMap(({ ids, path }) => ids.map((id) => ({ id, expected: path }))),
  ].filter(({ id }) => !plans.some((plan) => keyOf(plan.id) === keyOf(id)));

  const ordered = new Set<Plan>();
  const visit = (plan: Plan, chain: Plan[]): void => {
    if (ordered.has(plan)) return;
    for (const { name, line } of plan.dependsOn) {
      const refuse = (message: string): Error => planError(plan.path, line, message);
      const found = named<Plan | Other>(name, plan, [...plans, ...others]);
      if (found.length === 0) {
        const expected = posix.join(posix.dirname(plan.path), `${name}-SUMMARY.md`);
        throw refuse(`depends on ${name}, which is not finished: there is no such plan, and no ${expected}.`);
      }
      for (const needed of found) {
        if ("tasks" in needed) {
          const path = [...chain, plan];
          const cycle = [...path.slice(path.indexOf(needed)), needed].map(({ id }) => id);
          if (path.includes(needed))
            throw refuse(`these plans depend on each other in a cycle: ${cycle.join(" -> ")}.`);
          visit(needed, path);
          continue;
        }
        const summaries = around.summaries.filter(
          (each) => each.path === needed.expected || speaksFor(each, needed.id),
        );
        if (summaries.some(({ failure }) => !failure)) continue;
        const [summary] = summaries;
        const why = summary ? `${summary.path} has the status "${summary.failure}"` : `${needed.expected} is missing`;
        throw refuse(`depends on ${needed.id}, which is not finished: ${why}. Run that plan first, or their folder.`);
      }
    }
    ordered.add(plan);
  };
  for (const plan of plans) visit(plan, []);
  return [...ordered];
}
