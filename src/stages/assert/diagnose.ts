import { statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { posix, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { WorkDiff } from "../../core/check.ts";
import type { Fault } from "../../core/errors.ts";
import { type Excerpt, errorExcerpt } from "../../core/excerpt.ts";
import { relativePath } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { simpleCommands } from "../../core/shell.ts";
import { filesOfFailedPage } from "../../frameworks/next-errors.ts";
import { findProgram } from "../../process/program.ts";
import type { Command } from "../../recipe/types.ts";
import { isInstall } from "./install.ts";
import { listManifests, packagesOf } from "./integrity/packages.ts";
import { type Reach, reachOf } from "./integrity/reach.ts";
import { baseTree, statOf, workingTree } from "./project-files.ts";
import { dependencyEdits } from "./registry.ts";
import type { CommandFailure } from "./run-command.ts";

/** How dash, bash, zsh, Yarn and cmd.exe say it. */
const NOT_FOUND =
  /: (?:\d{1,6}: )?([^\s:]{1,100}): (?:command )?not found|command not found: (\S{1,100})|'([^\s']{1,100})' is not recognized as/g;
/** Programs that come from the project's dependencies, which a repair can add. */
const FROM_A_DEPENDENCY =
  /^(tsc|tsx|ts-node|next|vite|vitest|jest|mocha|eslint|prettier|biome|hardhat|playwright|turbo)$/;
const UNREACHABLE = /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|ETIMEDOUT|ECONNRESET)\b/;
const NEARLY_FULL_BYTES = 200 * 2 ** 20;
const COREPACK = "Run `npm install -g corepack && corepack enable`";
const REMEDIES = new Map([
  ["yarn", COREPACK],
  ["pnpm", COREPACK],
  ["forge", "Install Foundry (https://getfoundry.sh)"],
]);

/** What a failed command said, and the fault if the machine is to blame and not the app. */
export async function diagnose(
  session: Session,
  command: Command,
  { result, log, command: line = command.command }: CommandFailure,
  diff: WorkDiff | undefined,
): Promise<{ excerpt: Excerpt; fault?: Fault }> {
  const [before, manifests] = await Promise.all([baseTree(session.workspace, diff), listManifests(session, diff)]);
  const reach = reachOf(line, before, packagesOf(before, manifests));
  const dirs = [...[...reach.dirs].reverse(), ".", ...manifests.map((path) => posix.dirname(path))];
  const find = (printed: string): string | undefined => locate(session.workspace, dirs, printed);
  const excerpt = errorExcerpt(result, find);
  const page = excerpt.file ? undefined : filesOfFailedPage(excerpt.details).map(find).find(Boolean);
  if (page) excerpt.file = page;
  if (result.ok) return { excerpt };

  const output = stripVTControlCharacters(`${result.stdout}\n${result.stderr}`);
  const edits = dependencyEdits(before, workingTree(session.workspace), diff);
  const faultFor = (cause: string, remedy: string) => ({
    excerpt,
    fault: { cause, remedy: `${remedy}, then run again to continue.`, details: excerpt.details, log },
  });
  const needs = `The command "${command.name}" (${command.command}) needs`;
  const program = missingProgram(session, output, reach);
  const calledDirectly = simpleCommands(line)?.some(([first]) => first === program);
  const repairable = diff && !calledDirectly && (edits.removed || FROM_A_DEPENDENCY.test(program ?? ""));
  if (program && !repairable) {
    const remedy = FROM_A_DEPENDENCY.test(program) ? "Install the project's dependencies" : `Put ${program} on PATH`;
    return faultFor(`${needs} ${program}, which was not found.`, REMEDIES.get(program) ?? remedy);
  }
  if (/However the current global version of Yarn is/.test(output) && !edits.manager) {
    return faultFor(`${needs} the version of Yarn that package.json names.`, COREPACK);
  }
  if (isInstall(command) && UNREACHABLE.test(output) && !edits.hosts) {
    return faultFor(`${needs} the package registry, which cannot be reached.`, "Check the network");
  }
  if (/ENOSPC|EDQUOT|No space left on device/i.test(output) && (await diskIsFull(session.workspace))) {
    return faultFor("The disk is full.", "Free some space");
  }
  return { excerpt };
}

/** A tool prints paths relative to the package that it ran in. */
function locate(workspace: string, dirs: string[], printed: string): string | undefined {
  return dirs
    .map((dir) => relativePath(workspace, resolve(workspace, dir, printed)))
    .find((path) => !path.startsWith("../") && statOf(workspace, path)?.isFile());
}

/** The output alone proves nothing: the user's own command must call the program, and it must really be absent. */
function missingProgram({ workspace, supervisor }: Session, output: string, reach: Reach): string | undefined {
  const ofPackages = reach.scripts.size > 0 ? [".", ...reach.dirs].map((dir) => `${dir}/node_modules/.bin/`) : [];
  const isInstalled = (name: string): boolean =>
    ["", ...ofPackages].some((folder) => findProgram(folder + name, workspace, supervisor.childEnv));
  const named = new Set([...output.matchAll(NOT_FOUND)].map((match) => match[1] ?? match[2] ?? match[3] ?? ""));
  return [...named].find((name) => reach.programs.has(name) && !isInstalled(name));
}

async function diskIsFull(workspace: string): Promise<boolean> {
  const disks = await Promise.all([statfs(workspace), statfs(tmpdir())]);
  return disks.some(
    ({ bavail, bsize, ffree, files }) => bavail * bsize < NEARLY_FULL_BYTES || (files > 0 && ffree < 1000),
  );
}
