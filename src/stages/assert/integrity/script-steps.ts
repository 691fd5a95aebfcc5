import { simpleCommands } from "../../../core/shell.ts";

/** How the new text of a script stands to the user's. */
export interface ScriptChange {
  /** `extended`: every step is still there as it was. `reduced`: steps were dropped, and none took their place. */
  kind: "extended" | "reduced" | "rewritten";
  /** The user's text, after the new steps that come before it, whose files the new code may need. */
  usersVersion: string;
}

const DOES_NOTHING = /^(true|:|echo|printf|exit|sleep)$/;
const CHANGES_THE_SHELL = /^(cd|pushd|export|unset|alias|set|trap|exec|exit|eval|source|\.)(\s|$)|^\w+=\S*$/;

const stepsOf = (script: string): string[] => script.split("&&").map((step) => step.trim().replace(/\s+/g, " "));
const doesSomething = (step: string): boolean =>
  simpleCommands(step)?.some(([program = ""]) => !DOES_NOTHING.test(program)) ?? true;
/** Joined by `&&`, it can neither hide another step's failure nor change what that step runs. */
const standsAlone = (step: string): boolean =>
  !/[;|#]|(?<!>)&/.test(step) && !CHANGES_THE_SHELL.test(step) && simpleCommands(step) !== undefined;

export function compareScripts(was: string, now: string): ScriptChange {
  const [old, fresh] = [stepsOf(was), stepsOf(now)];
  const added = fresh.filter((step) => !old.includes(step));
  const kept = fresh.filter((step) => old.includes(step));
  const isSafe = !now.includes("\n") && added.every(standsAlone);
  if (isSafe && kept.join("&&") === old.join("&&")) return { kind: "extended", usersVersion: now };

  const wasDropped = old.some((step) => doesSomething(step) && !fresh.includes(step));
  if (wasDropped && !added.some(doesSomething)) return { kind: "reduced", usersVersion: was };

  const firstWords = old[0]?.split(" ") ?? [];
  const start = fresh.findIndex((step) => firstWords.every((word) => step.split(" ").includes(word)));
  const leading = isSafe && start > 0 ? fresh.slice(0, start) : [];
  return { kind: "rewritten", usersVersion: [...leading, was].join(" && ") };
}
