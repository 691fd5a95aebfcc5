import { existsSync } from "node:fs";
import { totalmem } from "node:os";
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
  devServer?: Server;
}

/** The scaffold's dev server alone takes 5 GB, and the agent builds beside it. */
const MEMORY_FOR_DEV_SERVER = 12 * 2 ** 30;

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
  const { live } = findServers(scripts);
  // A deploy changes what the app shows, and a fixed port is one that the agent's own server needs.
  const previews =
    live &&
    recipe.smoke &&
    !recipe.chain &&
    recipe.services.length === 0 &&
    /^next( dev)?$/.test(bodyOf(live.command)) &&
    Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) >= MEMORY_FOR_DEV_SERVER;
  return { build, folder, typeCheck: checksTypes ? undefined : typeCheck, devServer: previews ? live : undefined };
}

async function installedNext(
  { folder }: NextShortcuts,
  workspace: string,
): Promise<{ path: string; isAtLeast(version: string): boolean }> {
  const path = [folder, ""].map((owner) => join(workspace, owner, "node_modules/next")).find(existsSync) ?? workspace;
  const version = /"version":\s*"([\d.]+)/.exec((await readText(join(path, "package.json"))) ?? "")?.[1] ?? "";
  return { path, isAtLeast: (least) => version.localeCompare(least, "en", { numeric: true }) >= 0 };
}

/** From Next.js 16 a build takes seconds, and a preview would save none. */
export async function previewServer(shortcuts: NextShortcuts, workspace: string): Promise<Server | undefined> {
  return (await installedNext(shortcuts, workspace)).isAtLeast("16") ? undefined : shortcuts.devServer;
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
