import { join } from "node:path";
import { type Manifest, portableWord, readManifest, scriptCommand } from "./project.ts";
import type { Project } from "./types.ts";

const MAX_CALL_DEPTH = 4;
const WORKSPACE_OPTION = /(?:\bworkspace\s+|(?:--workspace|--filter|--prefix|--cwd|-[wFC])[=\s]+)["']?([^\s"']+)["']?/;

/** A package script that can be run from the root. */
export interface Script {
  name: string;
  /** Its package's folder; empty for the root. */
  folder: string;
  /** The command line that runs it. */
  command: string;
  /** Its text, with the text of the scripts that it calls put in their place. Good for guessing its purpose only. */
  body: string;
}

type Package = Pick<Manifest, "name" | "scripts"> & { folder: string };

function inline(text: string, owner: Package, all: Package[], depth: number): string {
  if (depth === 0) return text;
  return text.replace(/\b(?:yarn|npm|pnpm|bun)\s+([^&|;]+)/g, (call, rest: string) => {
    const named = WORKSPACE_OPTION.exec(rest)?.[1]?.replace(/^\.\//, "");
    const target = named ? all.find(({ name, folder }) => name === named || folder === named) : owner;
    const words = rest.replace(WORKSPACE_OPTION, "").trim().split(/\s+/);
    const [script = "", ...args] = words[0] === "run" ? words.slice(1) : words;
    if (!target || !Object.hasOwn(target.scripts, script)) return call;
    return `${inline(target.scripts[script] ?? "", target, all, depth - 1)} ${args.join(" ")} `;
  });
}

function commandFor(project: Project, { name, folder }: Package, script: string): string {
  if (!folder) return scriptCommand(project, script);
  const [where, what] = [portableWord(folder), portableWord(script)];
  if (project.packageManager === "pnpm") return `pnpm -C ${where} run ${what}`;
  // With `--cwd` before `run`, Bun 1.2 prints its help and exits 0.
  if (project.packageManager === "bun") return `bun run --cwd ${where} ${what}`;
  if (project.packageManager !== "yarn") return `npm run ${what} -w ${where}`;
  return name ? `yarn workspace ${portableWord(name)} run ${what}` : `yarn --cwd ${where} run ${what}`;
}

/** The root's scripts, then each workspace's. */
export async function listScripts(workspace: string, project: Project): Promise<Script[]> {
  const members = project.workspaces.map(async (folder) => ({
    scripts: {},
    ...(await readManifest(join(workspace, folder))),
    folder,
  }));
  const all: Package[] = [{ folder: "", scripts: project.scripts }, ...(await Promise.all(members))];
  return all.flatMap((owner) =>
    Object.entries(owner.scripts).map(([name, text]) => ({
      name,
      folder: owner.folder,
      command: commandFor(project, owner, name),
      body: inline(text, owner, all, MAX_CALL_DEPTH).replace(/\s+/g, " ").trim(),
    })),
  );
}

/** Those with one of these names: the root's before a workspace's, and then in the order of the names. */
export function scriptsNamed(scripts: readonly Script[], names: readonly string[]): Script[] {
  const named = names.flatMap((name) => scripts.filter((script) => script.name === name));
  return [...named.filter((script) => !script.folder), ...named.filter((script) => script.folder)];
}
