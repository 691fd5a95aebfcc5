import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import type { Command, Recipe } from "../../recipe/types.ts";
import { isInstall } from "./install.ts";

export const isSameCommand = (one: Command, other: Command): boolean =>
  one.name === other.name || one.command === other.command;

const DEFERRED = "the plan's new tests are meant to fail for now, so it waits for the task that makes them pass";

/** The commands that the recipe and the steps so far ask for in the last of `steps`. */
export function listedCommands(recipe: Recipe, steps: readonly Step[]): Command[] {
  const step = steps.at(-1);
  const earlier = steps.slice(0, -1).flatMap(({ commands = [] }) => commands.filter((each) => !each.mustFail?.length));
  // The browser checks may serve what the build makes.
  const isNeeded = (command: Command): boolean => isInstall(command) || (!!recipe.server && command.name === "build");
  const standing = [...recipe.commands, ...earlier].map((command) =>
    step?.defersChecks && !isNeeded(command) ? { ...command, deferred: DEFERRED } : command,
  );
  return [...standing, ...(step?.commands ?? [])];
}

/** The recipe's commands and then the steps', each once and under a name of its own. */
export function commandsOf({ recipe, mode }: Session, steps: Step[], setup: Command[]): Command[] {
  const listed = listedCommands(recipe, steps);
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
