import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText, writeArtifact } from "../core/files.ts";
import { portableWord } from "../recipe/project.ts";
import { listScripts, type Script } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command, Recipe, Server } from "../recipe/types.ts";

/** What tells in seconds what `next build` and a cold server would tell in minutes. */
export interface NextShortcuts {
  /** The check that runs the build. */
  build: Command;
  /** The Next.js package's folder. */
  folder: string;
  /** The command line of the project's own type check, when the recipe does not run it. */
  typeCheck?: string;
  /** The recipe's server is `next dev` with webpack, which takes minutes to compile what it has no cache for. */
  servesDev: boolean;
  /** What serves the build, where that is so. */
  builtServer?: Server;
}

/** Present if the recipe builds a Next.js app. */
export async function findNextShortcuts(recipe: Recipe, workspace: string): Promise<NextShortcuts | undefined> {
  const scripts = await listScripts(workspace, recipe.project);
  const bodyOf = (command: string): string => {
    const line = command.replace(/ run /, " ").trim();
    return scripts.find((script) => script.command.replace(/ run /, " ") === line)?.body ?? command;
  };
  // A build that does anything first may generate code that the shortcuts would miss.
  const build = recipe.commands.find(({ command }) => /^next build( --[\w-]+)*$/.test(bodyOf(command)));
  if (!build || scripts.some(({ name }) => /^pre(next:)?build$/.test(name))) return undefined;

  const folder = scripts.find((script) => script.folder && /\bnext build\b/.test(script.body))?.folder ?? "";
  const isTypeCheck = ({ body }: Script): boolean =>
    /^tsc( --(noEmit|incremental|pretty))+$/.test(body) && body.includes("--noEmit");
  const typeCheck = scripts.find((script) => script.folder === folder && isTypeCheck(script))?.command;
  const checksTypes = recipe.commands.some(({ command }) => /\btsc\b/.test(bodyOf(command)));
  const { built } = findServers(scripts);
  const server = bodyOf(recipe.server?.command ?? "");
  const isSlow = !(await installedNext({ folder }, workspace)).isAtLeast("16") || server.includes("--webpack");
  // On a chain a server needs the signer and the relay.
  const servesDev = /^next( dev\b|$)/.test(server) && !server.includes("--turbo") && isSlow && !recipe.chain;
  const builtServer = servesDev ? built : undefined;
  return { build, folder, typeCheck: checksTypes ? undefined : typeCheck, servesDev, builtServer };
}

async function installedNext(
  { folder }: Pick<NextShortcuts, "folder">,
  workspace: string,
): Promise<{ path: string; isAtLeast(version: string): boolean }> {
  const path = [folder, ""].map((owner) => join(workspace, owner, "node_modules/next")).find(existsSync) ?? workspace;
  const version = /"version":\s*"([\d.]+)/.exec((await readText(join(path, "package.json"))) ?? "")?.[1] ?? "";
  return { path, isAtLeast: (least) => version.localeCompare(least, "en", { numeric: true }) >= 0 };
}

const NEXT_TYPES = '/// <reference types="next" />\n/// <reference types="next/image-types/global" />\n';

/** The command for one workspace. A fresh clone lacks the types that the build writes first, so those are made too. */
export async function typeCheckCommand(shortcuts: NextShortcuts, workspace: string): Promise<Command> {
  const { build, folder, typeCheck: script = "" } = shortcuts;
  const { path: next, isAtLeast } = await installedNext(shortcuts, workspace);
  const hasTypegen = isAtLeast("15.5");
  const declarations = join(workspace, folder, "next-env.d.ts");
  if (!hasTypegen && !existsSync(declarations)) await writeArtifact(declarations, NEXT_TYPES);

  const typegen = `node ${portableWord(join(next, "dist/bin/next"))} typegen ${portableWord(folder || ".")} && `;
  // The compiler's cache goes where a cleaning leaves it.
  const cache = `${script.startsWith("npm ") ? " --" : ""} --incremental --tsBuildInfoFile .next/cache/early.tsbuildinfo`;
  return { name: "types", command: `${hasTypegen ? typegen : ""}${script}${cache}`, timeoutMs: build.timeoutMs };
}
