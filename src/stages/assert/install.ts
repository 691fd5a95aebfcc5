import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { readState, unlessMissing, writeState } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { simpleCommands } from "../../core/shell.ts";
import { sha256 } from "../../core/text.ts";
import type { Command } from "../../recipe/types.ts";
import { invocationOf } from "./integrity/invocations.ts";
import { isManifest, packagesOf } from "./integrity/packages.ts";
import { reachOf } from "./integrity/reach.ts";
import { listFiles, statOf, workingTree } from "./project-files.ts";

/** What decides the result of an install, in each package's folder. They count even where git ignores them. */
const INPUTS = [
  ...["package.json", "package-lock.json", "npm-shrinkwrap.json", ".npmrc"],
  ...["yarn.lock", ".yarnrc", ".yarnrc.yml", "pnpm-lock.yaml", "pnpm-workspace.yaml", ".pnpmfile.cjs"],
  ...["bun.lock", "bun.lockb", ".gitmodules", "foundry.toml"],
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
const OUTPUT_FOLDERS = ["node_modules", "node_modules/.bin", "node_modules/.pnpm", ".yarn/cache", ".yarn/unplugged"];

export function isInstall({ name, command }: Command): boolean {
  return name === "install" || onlyInstalls(command);
}

function onlyInstalls(command: string): boolean {
  const commands = simpleCommands(command) ?? [];
  return commands.length > 0 && commands.every((words) => invocationOf(words)?.installs);
}

export async function isInstalled(session: Session, command: Command): Promise<boolean> {
  const saved = await readState<string>(fingerprintFile(session, command));
  return Boolean(saved) && saved === (await fingerprint(session, command));
}

/** Call it with `false` before an install too: one that is cut short leaves its output in doubt. */
export async function recordInstall(session: Session, command: Command, installed: boolean): Promise<void> {
  await writeState(fingerprintFile(session, command), installed ? await fingerprint(session, command) : "");
}

function fingerprintFile({ stateDir }: Session, { command }: Command): string {
  return join(stateDir, "installs", `${sha256(command).slice(0, 16)}.json`);
}

async function fingerprint(session: Session, { command }: Command): Promise<string> {
  const { workspace } = session;
  const files = await listFiles(session);
  const manifests = files.filter(isManifest);
  const dirs = [
    ...new Set([".", ...manifests.map((path) => posix.dirname(path)), ...enclosingRoots(workspace)]),
  ].sort();
  const inEachDir = (names: string[]): string[] => dirs.flatMap((dir) => names.map((name) => posix.join(dir, name)));
  const tree = workingTree(workspace);
  const scripts = reachOf(command, tree, packagesOf(tree, manifests)).files.keys();
  const hash = createHash("sha256").update(process.version);
  for (const path of [
    ...inEachDir([...INPUTS, ...RECORDS]),
    ...files.filter((file) => OTHER_INPUT.test(file)).sort(),
    ...scripts,
  ]) {
    const content = unlessMissing(() => readFileSync(resolve(workspace, path)));
    if (content) hash.update(`\0${path}\0`).update(content);
  }
  const output = inEachDir(OUTPUT_FOLDERS).flatMap((folder) => installedIn(workspace, folder));
  // A command that leaves nothing that we can see is trusted only within one run.
  const witness = output.length > 0 ? output.join("\0") : session.runDir;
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
