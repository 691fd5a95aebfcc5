import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { parse } from "yaml";
import { z } from "zod";
import { readText } from "../core/files.ts";
import type { Project } from "./types.ts";

export const PACKAGE_MANAGERS = ["yarn", "npm", "pnpm", "bun"] as const;
type PackageManager = (typeof PACKAGE_MANAGERS)[number];

export const LOCKFILES: [string, PackageManager][] = [
  ["bun.lock", "bun"],
  ["yarn.lock", "yarn"],
  ["pnpm-lock.yaml", "pnpm"],
  ["package-lock.json", "npm"],
  ["npm-shrinkwrap.json", "npm"],
  // Templates often carry Bun's older lockfile beside the one that is kept up to date.
  ["bun.lockb", "bun"],
  ["pnpm-workspace.yaml", "pnpm"],
  [".yarnrc.yml", "yarn"],
];
const MAX_WORKSPACE_DEPTH = 5;

const globs = z.array(z.string());
const packages = z.object({ packages: globs }).transform((block) => block.packages);
const manifestSchema = z.object({
  name: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  workspaces: z.union([globs, packages]).catch([]),
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
});
export type Manifest = z.output<typeof manifestSchema>;

/** A broken manifest is for the checks to report. Here it only tells nothing. */
async function readLeniently<Value>(path: string, parser: (text: string) => Value): Promise<Value | undefined> {
  try {
    return parser((await readText(path)) ?? "");
  } catch {
    return undefined;
  }
}

export function readManifest(folder: string): Promise<Manifest | undefined> {
  return readLeniently(join(folder, "package.json"), (text) => manifestSchema.parse(JSON.parse(text)));
}

/** The manager in `yarn@3.2.3` or `npm ci`. */
export function managerNamedBy(text: string | undefined): PackageManager | undefined {
  const name = text?.trim().toLowerCase().split(/[@\s]/)[0];
  return PACKAGE_MANAGERS.find((manager) => manager === name);
}

/** A package inside a larger repository takes its manager from the nearest folder that names one. */
async function detectManager(folder: string): Promise<PackageManager | undefined> {
  const found =
    managerNamedBy((await readManifest(folder))?.packageManager) ??
    LOCKFILES.find(([file]) => existsSync(join(folder, file)))?.[1];
  if (found || existsSync(join(folder, ".git"))) return found;
  let top = folder;
  while (top !== dirname(top) && !existsSync(join(top, ".git"))) top = dirname(top);
  return existsSync(join(top, ".git")) ? detectManager(dirname(folder)) : undefined;
}

/** The folders up to `depth` levels below `base`, and `base` itself. */
export async function foldersBelow(root: string, base: string, depth: number): Promise<string[]> {
  const entries = depth > 0 ? await readdir(join(root, base), { withFileTypes: true }).catch(() => []) : [];
  const names = entries.filter((entry) => entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name));
  const below = names.map(({ name }) => foldersBelow(root, base ? `${base}/${name}` : name, depth - 1));
  return [base, ...(await Promise.all(below)).flat().sort()];
}

async function expandWorkspaces(root: string, written: string[]): Promise<string[]> {
  const patterns = written.map((pattern) => pattern.replace(/^(!?)\.\//, "$1").replace(/\/$/, "")).filter(Boolean);
  const ignore = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const matches = patterns
    .filter((pattern) => !pattern.startsWith("!"))
    .map(async (pattern) => {
      const { base, glob } = picomatch.scan(pattern);
      const depth = glob.includes("**") ? MAX_WORKSPACE_DEPTH : glob ? glob.split("/").length : 0;
      const isMatch = picomatch(pattern, { ignore });
      return (await foldersBelow(root, base, depth)).filter((folder) => isMatch(folder));
    });
  const folders = new Set((await Promise.all(matches)).flat());
  return [...folders].filter((folder) => folder !== "." && existsSync(join(root, folder, "package.json")));
}

export async function detectProject(workspace: string): Promise<Project> {
  const manifest = await readManifest(workspace);
  const pnpm = await readLeniently(join(workspace, "pnpm-workspace.yaml"), (text) => packages.parse(parse(text)));
  return {
    packageManager: await detectManager(workspace),
    workspaces: await expandWorkspaces(workspace, pnpm ?? manifest?.workspaces ?? []),
    scripts: manifest?.scripts ?? {},
  };
}

/** A word as a shell must be given it. Double quotes work on Windows too. */
export function portableWord(word: string): string {
  return /^[\w@:./+-]+$/.test(word) ? word : `"${word.replace(/["$`\\]/g, "\\$&")}"`;
}

/** What to do about a package manager that is not on PATH. */
export function howToInstall(manager: string): string {
  if (manager === "npm") return "install Node.js with npm";
  return manager === "bun" ? "npm install -g bun" : "npm install -g corepack && corepack enable";
}

/** The command line that runs one of the root package's scripts. */
export function scriptCommand(project: Project, script: string): string {
  const manager = project.packageManager ?? "npm";
  // `yarn check` is Yarn's own command, whatever the scripts say.
  const runner = manager === "yarn" && script !== "check" ? "yarn" : `${manager} run`;
  return `${runner} ${portableWord(script)}`;
}
