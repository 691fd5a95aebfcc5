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
  /** Present if the recipe's server is `next dev` and has a cache on disk. Without one, webpack takes minutes. */
  devCompiler?: "webpack" | "turbopack";
  /** What serves the build, if the compiler is webpack. */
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
  const { isAtLeast } = await installedNext({ folder }, workspace);
  const isWebpack = isAtLeast("16") ? server.includes("--webpack") : !server.includes("--turbo");
  // On a chain a server needs the signer and the relay.
  const hasDevCache = /^next( dev\b|$)/.test(server) && !recipe.chain && (isWebpack || isAtLeast("16.1"));
  const devCompiler = hasDevCache ? (isWebpack ? "webpack" : "turbopack") : undefined;
  const builtServer = devCompiler === "webpack" ? built : undefined;
  return { build, folder, typeCheck: checksTypes ? undefined : typeCheck, devCompiler, builtServer };
}

async function installedNext(
  { folder }: Pick<NextShortcuts, "folder">,
  workspace: string,
): Promise<{ path: string; isAtLeast(version: string): boolean }> {
  const path =
    [folder, ""].map((owner) => join(workspace, owner, "node_modules/next")).find(existsSync) ??
    join(workspace, "node_modules/next");
  const find = async (pattern: RegExp, dir: string): Promise<string | undefined> =>
    pattern.exec((await readText(join(dir, "package.json"))) ?? "")?.[1];
  // A checkout in CI has no packages.
  const version =
    (await find(/"version":\s*"([\d.]+)/, path)) ??
    (await find(/"next":\s*"[\^~]?([\d.]+)/, join(workspace, folder))) ??
    "";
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
