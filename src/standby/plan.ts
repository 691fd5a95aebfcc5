import { totalmem } from "node:os";
import { join } from "node:path";
import { readState } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { listScripts, type Script } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command, Server } from "../recipe/types.ts";

/** What is worth doing in a private checkout while the agent works. */
export interface StandbyPlan {
  /** The check that runs `next build`: the minutes that the rest is there to save. */
  build: Command;
  /** The Next.js package's folder. */
  folder: string;
  /** The project's own type check, when the recipe does not run it. */
  typeCheck?: Command;
  devServer?: Server;
}

/** The scaffold's dev server alone takes 5 GB, and the agent builds beside it. */
const MEMORY_FOR_DEV_SERVER = 12 * 2 ** 30;

export async function planStandby({ recipe, workspace, env }: Session): Promise<StandbyPlan | undefined> {
  if (env.HARNESS_NO_STANDBY === "1") return undefined;
  const scripts = await listScripts(workspace, recipe.project);
  const bodyOf = (command: string): string => {
    const line = command.replace(/ run /, " ").trim();
    return scripts.find((script) => script.command.replace(/ run /, " ") === line)?.body ?? command;
  };
  const build = recipe.commands.find(({ command }) => /\bnext build\b/.test(bodyOf(command)));
  const owners = scripts.filter(({ body }) => /\bnext build\b/.test(body));
  const folder = owners.find((script) => script.folder)?.folder ?? "";
  if (!build || /--turbo/.test(bodyOf(build.command))) return undefined;

  const typeScript = scripts.find((script) => script.folder === folder && isTypeCheck(script));
  const alreadyRuns = recipe.commands.some(({ command }) => /\btsc\b/.test(bodyOf(command)));
  const { live } = findServers(scripts);
  // A deploy changes what the app shows, and a fixed port is one that the agent's own server needs.
  const previews =
    live &&
    recipe.smoke &&
    !recipe.chain &&
    /^next( dev)?$/.test(bodyOf(live.command)) &&
    Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) >= MEMORY_FOR_DEV_SERVER;
  return {
    build,
    folder,
    typeCheck:
      typeScript && !alreadyRuns
        ? { ...build, name: "types", command: typeScript.command, expectOutput: undefined }
        : undefined,
    devServer: previews ? live : undefined,
  };
}

const isTypeCheck = ({ body }: Script): boolean =>
  /^tsc( --(noEmit|incremental|pretty))+$/.test(body) && body.includes("--noEmit");

/** Turbopack, the default from Next.js 16, refuses packages that are linked in from outside the project. */
export async function canBorrowPackages(workspace: string, { folder }: StandbyPlan): Promise<boolean> {
  for (const owner of [folder, ""]) {
    const next = await readState<{ version: string }>(join(workspace, owner, "node_modules/next/package.json"));
    if (next) return Number.parseInt(next.version, 10) < 16;
  }
  return false;
}
