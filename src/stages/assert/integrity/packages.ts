import { posix } from "node:path";
import picomatch from "picomatch";
import { parseDocument } from "yaml";
import { z } from "zod";
import type { WorkDiff } from "../../../core/check.ts";
import type { Session } from "../../../core/session.ts";
import { listFiles, type Tree, trackedFiles } from "../project-files.ts";

const strings = z.record(z.string(), z.string().catch("")).catch({});
const globs = z.array(z.string());
const manifestSchema = z.object({
  name: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  main: z.string().optional().catch(undefined),
  bin: z.union([z.string().transform((path) => ({ path })), strings]).catch({}),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  workspaces: z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]),
});

/** `dir` is relative to the workspace, whose own is `.`. */
export type Package = z.output<typeof manifestSchema> & { dir: string };

export interface Packages {
  /** The package that a command run in this folder belongs to. */
  owning(dir: string): Package | undefined;
  /** The workspaces that a name, a folder or a glob of either stands for. `*` is all of them. */
  select(selector: string, from: string): Package[];
}

export const isManifest = (path: string): boolean => /(^|\/)package\.json$/.test(path);

/** Every package.json of the project, before or after the work. */
export async function listManifests(session: Session, diff: WorkDiff | undefined): Promise<string[]> {
  const files = diff
    ? [...(await trackedFiles(session)), ...diff.changes.map(({ path }) => path)]
    : await listFiles(session);
  return files.filter(isManifest);
}

/** YAML or JSON as a value, or `undefined` if it is broken: saying so is the job of the tool that owns the file. */
export function parseConfig(text: string | undefined): unknown {
  const document = parseDocument(text ?? "", { uniqueKeys: false, logLevel: "silent" });
  try {
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    return undefined;
  }
}

export function readPackage(tree: Tree, dir: string): Package | undefined {
  try {
    return { ...manifestSchema.parse(JSON.parse(tree(posix.join(dir, "package.json")) ?? "")), dir };
  } catch {
    return undefined;
  }
}

/** `manifests` lists where packages may be; those that this version lacks are passed over. */
export function packagesOf(tree: Tree, manifests: string[]): Packages {
  const read = new Map<string, Package | undefined>();
  const at = (dir: string): Package | undefined => {
    if (!read.has(dir)) read.set(dir, readPackage(tree, dir));
    return read.get(dir);
  };
  const ofPnpm = z.object({ packages: globs }).safeParse(parseConfig(tree("pnpm-workspace.yaml"))).data?.packages;
  const patterns = [...(at(".")?.workspaces ?? []), ...(ofPnpm ?? [])].filter(Boolean);
  const tidy = (pattern: string): string => posix.join(pattern.replace(/^!/, ""), ".").replace(/\/$/, "");
  const isMember = picomatch(patterns.filter((pattern) => !pattern.startsWith("!")).map(tidy), {
    ignore: patterns.filter((pattern) => pattern.startsWith("!")).map(tidy),
  });
  const members = [...new Set(manifests.map((path) => posix.dirname(path)))]
    .filter((dir) => dir !== "." && isMember(dir))
    .flatMap((dir) => at(dir) ?? []);

  function owning(dir: string): Package | undefined {
    return at(dir) ?? (dir === "." || dir.endsWith("..") || dir === "/" ? undefined : owning(posix.dirname(dir)));
  }

  function select(selector: string, from: string): Package[] {
    // Selecting by dependency or by git history could reach any workspace.
    if (/^\*$|^!|^$|\.\.\.|\[/.test(selector)) return members;
    const folder = tidy(posix.join(from, selector.replace(/^\{|\}$/g, "")));
    const [inFolder, named] = [picomatch([folder, `${folder}/*`]), picomatch([selector, `@*/${selector}`])];
    return members.filter(({ dir, name }) => inFolder(dir) || (name !== undefined && named(name)));
  }

  return { owning, select };
}
