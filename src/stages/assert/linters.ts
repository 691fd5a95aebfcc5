import type { Check } from "../../core/check.ts";
import type { Session } from "../../core/session.ts";
import { isLinter, isNextBuild } from "../../frameworks/tests.ts";
import type { Command } from "../../recipe/types.ts";
import { isInstall } from "./install.ts";
import { listManifests, packagesOf } from "./integrity/packages.ts";
import { reachOf } from "./integrity/reach.ts";
import { workingTree } from "./project-files.ts";

const REWRITES = /^(--(fix|write|apply)\b|-w$)/;

/** The programs that each command ends up calling, with their arguments, by its check's id. The install is left out. */
async function callsByCheck(session: Session, commands: Command[]): Promise<Map<string, string[][]>> {
  const files = workingTree(session.workspace);
  const packages = packagesOf(files, await listManifests(session, undefined));
  const others = commands.filter((each) => !isInstall(each));
  return new Map(others.map(({ name, command }) => [`command:${name}`, reachOf(command, files, packages).calls]));
}

const onlyCalls = (calls: string[][], isKind: (words: string[]) => boolean): boolean =>
  calls.length > 0 && calls.every(isKind);

/** The ids of the checks that only run linters. */
export async function findLinters(session: Session, commands: Command[]): Promise<Set<string>> {
  const all = [...(await callsByCheck(session, commands))];
  return new Set(all.filter(([, calls]) => onlyCalls(calls, isLinter)).map(([id]) => id));
}

/**
 * Says which checks may run side by side. A linter may follow an import into what a later command generates, so only
 * other linters and `next build`, whose results nothing imports, start beside one.
 */
export async function withOverlaps(session: Session, commands: Command[], checks: Check[]): Promise<Check[]> {
  if (commands.filter((each) => !isInstall(each)).length < 2) return checks;
  const byCheck = await callsByCheck(session, commands);
  return checks.map((check): Check => {
    const calls = byCheck.get(check.id) ?? [];
    if (onlyCalls(calls, isNextBuild)) return { ...check, canStartEarly: true };
    const words = calls.flat();
    const rewrites = words.some((word) => REWRITES.test(word)) || (words.includes("fmt") && !words.includes("--check"));
    if (rewrites || !onlyCalls(calls, isLinter)) return check;
    // The build writes types that could make a type check pass, and deletes those that it is reading.
    return { ...check, canStartEarly: true, shares: words.includes("--noEmit") ? "with readers" : "with any" };
  });
}
