import type { Check } from "../../core/check.ts";
import type { Session } from "../../core/session.ts";
import { isLinter } from "../../frameworks/tests.ts";
import type { Command } from "../../recipe/types.ts";
import { isInstall } from "./install.ts";
import { listManifests, packagesOf } from "./integrity/packages.ts";
import { reachOf } from "./integrity/reach.ts";
import { workingTree } from "./project-files.ts";

const REWRITES = /^(--(fix|write|apply)\b|-w$)/;

/** The commands that only run linters, by their check's id, with what may run beside each. */
export async function findLinters(session: Session, commands: Command[]): Promise<Map<string, Check["shares"]>> {
  const files = workingTree(session.workspace);
  const packages = packagesOf(files, await listManifests(session, undefined));
  const linters = new Map<string, Check["shares"]>();
  for (const command of commands.filter((each) => !isInstall(each))) {
    const { calls } = reachOf(command.command, files, packages);
    if (calls.length === 0 || !calls.every(isLinter)) continue;
    const words = calls.flat();
    const rewrites = words.some((word) => REWRITES.test(word)) || (words.includes("fmt") && !words.includes("--check"));
    // A later build may write types that make a type check pass, or delete those that it is reading.
    const shares = words.includes("--noEmit") ? "with readers" : "with any";
    linters.set(`command:${command.name}`, rewrites ? undefined : shares);
  }
  return linters;
}
