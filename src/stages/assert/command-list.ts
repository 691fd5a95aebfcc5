import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import type { Command } from "../../recipe/types.ts";
import { isInstall } from "./install.ts";

export const isSameCommand = (one: Command, other: Command): boolean =>
  one.name === other.name || one.command === other.command;

/** The recipe's commands and then the steps', each once and under a name of its own. */
export function commandsOf({ recipe, mode }: Session, steps: Step[], setup: Command[]): Command[] {
  const listed = [...recipe.commands, ...steps.flatMap((step) => step.commands ?? [])];
  // The agent may add a dependency or delete node_modules, whether or not the checks name an install.
  const install = mode === "run" && !listed.some(isInstall) ? recipe.baseline.filter(isInstall) : [];
  const ordered = [...install, ...listed];
  // Each goes after whatever came before it in the baseline, whose files it may read.
  for (const command of setup) {
    const earlier = recipe.baseline.slice(0, recipe.baseline.indexOf(command));
    const after = ordered.findLastIndex((one) => earlier.some((other) => isSameCommand(one, other)));
    ordered.splice(after + 1, 0, command);
  }
  const byName = new Map<string, Command>();
  const seen = new Set<string>();
  for (const command of ordered) {
    const identity = JSON.stringify(command);
    if (seen.has(identity)) continue;
    seen.add(identity);
    let { name } = command;
    for (let copy = 2; byName.has(name); copy++) name = `${command.name}-${copy}`;
    byName.set(name, { ...command, name });
  }
  return [...byName.values()];
}
