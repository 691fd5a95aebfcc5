import { createHash, type Hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { readState, unlessMissing, writeState } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { programName, simpleCommands } from "../../core/shell.ts";
import { sha256 } from "../../core/text.ts";
import { hasFreezeSetting, unfreezingVariables } from "../../frameworks/frozen-installs.ts";
import { portableWord } from "../../recipe/project.ts";
import type { Command } from "../../recipe/types.ts";
import { invocationOf } from "./integrity/invocations.ts";
import { isManifest, packagesOf, readPackage } from "./integrity/packages.ts";
import { type Reach, reachOf } from "./integrity/reach.ts";
import { forgetPackageOutput, restorePackageOutput } from "./package-output.ts";
import { listFiles, statOf, type Tree, workingTree } from "./project-files.ts";

/** What decides the result of an install, in each package's folder. They count even where git ignores them. */
const INPUTS = [
  ...["package.json", "package-lock.json", "npm-shrinkwrap.json", ".npmrc"],
  ...["yarn.lock", ".yarnrc", ".yarnrc.yml", "pnpm-lock.yaml", "pnpm-workspace.yaml", ".pnpmfile.cjs"],
  ...["bun.lock", "bun.lockb", "bunfig.toml", ".gitmodules", "foundry.toml"],
];
const OTHER_INPUT = /\.(patch|tgz|prisma)$/;
/** The record that each package manager keeps of what it installed. */
const RECORDS = [
  ...[".package-lock.json", ".yarn-integrity", ".yarn-state.yml", ".pnpm/lock.yaml"].map(
    (name) => `node_modules/${name}`,
  ),
  ".pnp.cjs",
  ".pnp.js",
];
const OUTPUT_FOLDERS = [
  ...["node_modules", "node_modules/.bin", "node_modules/.pnpm", "node_modules/.bun"],
  ...[".yarn/cache", ".yarn/unplugged"],
];

export function isInstall({ name, command }: Command): boolean {
  return name === "install" || onlyInstalls(command);
}

function onlyInstalls(command: string): boolean {
  const commands = simpleCommands(command) ?? [];
  return commands.length > 0 && commands.every((words) => invocationOf(words)?.installs);
}

/** What was true of a workspace when an install command last passed there. */
interface InstallRecord {
  fingerprint: string;
  /** See `noteCleaning`. */
  cleaning?: string;
}

export interface InstallPlan {
  line: string;
  /** Present if it installs packages in a workspace that gets cleaned: the line that runs the project's own scripts. */
  ownScripts?: string;
}

interface Cleaning {
  id: string;
  /** A hash of the project's files from which an install makes or changes packages. */
  edits: string;
}

const recordFile = ({ installsDir }: Session, { command }: Command): string =>
  join(installsDir, `${sha256(command).slice(0, 16)}.json`);
const cleaningFile = ({ installsDir }: Session): string => join(installsDir, "cleaning.json");

/**
 * What brings the install up to date, if it is not. After a cleaning, what the project's own install
 * scripts generate is gone. A package manager may skip those scripts when no package has changed, so they are run by name.
 */
export async function planInstall(session: Session, command: Command): Promise<InstallPlan | undefined> {
  const [saved, cleaning] = await Promise.all([
    readState<InstallRecord>(recordFile(session, command)),
    readState<Cleaning>(cleaningFile(session)),
  ]);
  const asWritten = !cleaning || !onlyInstalls(command.command) ? { line: command.command } : undefined;
  const wasCleaned = saved?.cleaning !== cleaning?.id;
  // The survey lists every file, and here it could not change the plan.
  if (asWritten && (wasCleaned || !saved?.fingerprint)) return asWritten;
  const project = await surveyInstall(session, command);
  const hasPackages = saved?.fingerprint === fingerprint(session, command, project);
  if (hasPackages && !wasCleaned) return undefined;
  if (asWritten) return asWritten;

  const manager = managerOf(command);
  const ownScripts = lifecycleLines(manager, command.command, project).join(" && ");
  if (hasPackages) return ownScripts ? { line: ownScripts } : undefined;
  const isWarm = project.dirs.some((dir) => statOf(session.workspace, `${dir}/node_modules`));
  const maySkipThem = wasCleaned && isWarm && manager !== "npm" && ownScripts;
  return { line: maySkipThem ? `${command.command} && ${ownScripts}` : command.command, ownScripts };
}

/** For the install of an agent's work, which may bring the lockfile up to date in CI as it may anywhere else. */
export async function installVariables({ recipe, workspace, env }: Session): Promise<Record<string, string>> {
  const folders = [".", ...enclosingRoots(workspace)].map((dir) => resolve(workspace, dir));
  return (await hasFreezeSetting(folders, env)) ? {} : unfreezingVariables(recipe.project, env);
}

const managerOf = ({ command }: Command): string => programName(simpleCommands(command)?.[0]?.[0] ?? "");

/** Call it with `false` before an install too: one that is cut short leaves its output in doubt. */
export async function recordInstall(session: Session, command: Command, installed: boolean): Promise<void> {
  const cleaning = (await readState<Cleaning>(cleaningFile(session)))?.id;
  const record = installed && {
    fingerprint: fingerprint(session, command, await surveyInstall(session, command)),
    cleaning,
  };
  await writeState(recordFile(session, command), record || { fingerprint: "" });
}

/**
 * Notes that the workspace has lost its generated files. No install takes back what an earlier patch or script did to
 * a package, or copies a local package anew, so `removePackages` is called when one of those has changed.
 */
export async function noteCleaning(session: Session, removePackages?: () => Promise<void>): Promise<void> {
  const { recipe, workspace } = session;
  const hash = createHash("sha256");
  for (const command of removePackages ? recipe.baseline.filter(isInstall) : []) {
    const project = await surveyInstall(session, command);
    const { reach, files } = project;
    const copied = copiedFolders(command, project);
    const inputs = files.filter((file) => /\.(patch|prisma)$/.test(file) || copied.some((dir) => file.startsWith(dir)));
    hash.update(JSON.stringify([...reach.scripts.values()].flatMap(({ body }) => body ?? [])));
    hashFiles(hash, workspace, [...inputs, ...reach.files.keys()]);
  }
  const edits = hash.digest("hex");
  if (edits !== (await readState<Cleaning>(cleaningFile(session)))?.edits) {
    await Promise.all([removePackages?.(), forgetPackageOutput(session)]);
  }
  await restorePackageOutput(session);
  await writeState(cleaningFile(session), { id: crypto.randomUUID(), edits } satisfies Cleaning);
}

interface InstallSurvey {
  files: string[];
  /** The folders that may have packages. */
  dirs: string[];
  tree: Tree;
  reach: Reach;
}

async function surveyInstall(session: Session, { command }: Command): Promise<InstallSurvey> {
  const { workspace } = session;
  const files = (await listFiles(session)).sort();
  const manifests = files.filter(isManifest);
  const dirs = [...new Set([".", ...manifests.map((path) => posix.dirname(path)), ...enclosingRoots(workspace)])];
  const tree = workingTree(workspace);
  return { files, dirs: dirs.sort(), tree, reach: reachOf(command, tree, packagesOf(tree, manifests)) };
}

/** The command lines of the project's own scripts that this install would run in a fresh clone. */
function lifecycleLines(manager: string, line: string, { tree, reach }: InstallSurvey): string[] {
  if (/--ignore-scripts|skip-build/.test(line) || /^\s*ignore-scripts\s*=\s*true/m.test(tree(".npmrc") ?? ""))
    return [];
  // Yarn stopped running `prepare` with version 2.
  const isModernYarn = manager === "yarn" && /^__metadata:/m.test(tree("yarn.lock") ?? "");
  const names = ["preinstall", "install", "postinstall", ...(isModernYarn ? [] : ["prepare"])];
  const dirOption = { npm: "--prefix", pnpm: "--dir" }[manager] ?? "--cwd";
  const runIn = (dir: string): string => (manager === "bun" ? `run --cwd ${dir}` : `${dirOption} ${dir} run`);
  return [...reach.scripts.values()]
    .filter(({ script, body }) => body && names.includes(script))
    .map(({ owner, script }) => `${manager} ${runIn(portableWord(owner.dir))} ${script}`);
}

/** The folders of `file:` dependencies, unless they are linked, as npm does by default. */
function copiedFolders(command: Command, { tree, dirs }: InstallSurvey): string[] {
  if (managerOf(command) === "npm" && !`${command.command} ${tree(".npmrc")}`.includes("install-links")) return [];
  return dirs.flatMap((dir) => {
    const { dependencies, devDependencies } = readPackage(tree, dir) ?? {};
    const ranges = Object.values({ ...dependencies, ...devDependencies }).filter((range) => range.startsWith("file:"));
    return ranges.map((range) => posix.join(dir, range.slice("file:".length), "/"));
  });
}

function hashFiles(hash: Hash, workspace: string, paths: readonly string[]): void {
  for (const path of paths) {
    const content = unlessMissing(() => readFileSync(resolve(workspace, path)));
    if (content) hash.update(`\0${path}\0`).update(content);
  }
}

function fingerprint(session: Session, { command }: Command, { files, dirs, reach }: InstallSurvey): string {
  const { workspace } = session;
  const inEachDir = (names: string[]): string[] => dirs.flatMap((dir) => names.map((name) => posix.join(dir, name)));
  const hash = createHash("sha256").update(process.version);
  const inputs = [...inEachDir([...INPUTS, ...RECORDS]), ...files.filter((file) => OTHER_INPUT.test(file))];
  hashFiles(hash, workspace, [...inputs, ...reach.files.keys()]);
  const output = inEachDir(OUTPUT_FOLDERS).flatMap((folder) => installedIn(workspace, folder));
  // A script that leaves nothing that we can see is trusted only within one run. A package manager had nothing to install.
  const witness = output.length > 0 || onlyInstalls(command) ? output.join("\0") : session.runStateDir;
  return hash.update(witness).digest("hex");
}

/** A workspace that is one package of a monorepo is installed from the monorepo's root. */
function enclosingRoots(workspace: string): string[] {
  if (statOf(workspace, ".git")) return [];
  return ["..", "../..", "../../.."].filter((dir) => statOf(workspace, `${dir}/package.json`));
}

/** The names in a folder and in its scopes, and nothing deeper. Hidden entries are tools' caches. */
function installedIn(workspace: string, folder: string): string[] {
  const names = unlessMissing(() => readdirSync(resolve(workspace, folder)));
  const entries = (names ?? []).filter((name) => !name.startsWith(".")).sort();
  const inScope = (name: string): boolean => name.startsWith("@") && folder.endsWith("node_modules");
  const below = entries.flatMap((name) =>
    inScope(name) ? installedIn(workspace, `${folder}/${name}`) : `${folder}/${name}`,
  );
  return names && (below.length > 0 || folder === "node_modules") ? [folder, ...below] : [];
}
