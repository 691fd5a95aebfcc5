import { existsSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import type { Step } from "../core/step.ts";
import type { NamedFiles } from "./named-files.ts";
import { routeOf } from "./routes.ts";
import { smokeFile } from "./schema/smoke.ts";
import type { Spec } from "./schema/spec.ts";
import { listScripts } from "./scripts.ts";
import { findBuild, findServers, SERVER_TIMEOUT_MS } from "./server.ts";
import type { SpecFile } from "./spec-file.ts";
import type { Project, Recipe, Route, Server, Smoke } from "./types.ts";
import { createNamer } from "./unique-names.ts";

type App = Pick<Recipe, "server" | "smoke" | "increments">;

const BUILD_AND_SERVE_TIMEOUT_MS = 600_000;
const smokeSettings = smokeFile.pick({ defaults: true, console: true, forbidden: true });

function smokeOf(path: string, file: z.output<typeof smokeSettings>, routes: Route[]): Smoke {
  const { defaults } = file;
  return {
    path,
    routes,
    timeoutMs: defaults.timeoutMs,
    hydrationTimeoutMs: defaults.hydrationTimeoutMs,
    minBodyTextLength: defaults.minBodyTextLength,
    failOnConsoleError: defaults.failOnConsoleError ?? file.console.failOnError ?? true,
    forbiddenText: file.forbidden.visibleText,
  };
}

/** For a recipe with no smoke file. */
export function defaultSmoke(recipePath: string, routes: Route[] = []): Smoke {
  return smokeOf(recipePath, smokeSettings.parse({}), routes);
}

/** No check is known to build the app, so a server that needs a build gets one of its own. */
export async function serverFromScripts(workspace: string, project: Project): Promise<Server | undefined> {
  const scripts = await listScripts(workspace, project);
  const { live, built } = findServers(scripts);
  const build = findBuild(scripts);
  if (live || !built || !build) return live ?? built;
  return { ...built, command: `${build.command} && ${built.command}`, timeoutMs: BUILD_AND_SERVE_TIMEOUT_MS };
}

/** The server and the routes: from the smoke file, or else from the project's scripts and the increments. */
export async function readApp(
  { document, planned, path: recipePath, root, hasFeatures }: SpecFile,
  spec: Spec,
  files: NamedFiles,
  project: Project,
  steps: Step[],
): Promise<App> {
  const path = spec.validators.playwright;
  const file = path ? (await files.document({ path, key: ["validators", "playwright"] }, smokeFile))?.value : undefined;
  const unique = createNamer();
  const shared = file?.routes.map(routeOf).map(unique) ?? [];
  const increments = steps.map((step) => ({ ...step, routes: step.routes?.map(unique) }));
  // Later increments' routes wait for their turn: see `withRoutesOf`.
  const routes = [...shared, ...(increments[0]?.routes ?? [])];
  if (path && file) {
    const { command, url, timeoutMs, readyTimeoutMs } = file.server;
    const server = { command, url, timeoutMs: timeoutMs ?? readyTimeoutMs ?? SERVER_TIMEOUT_MS };
    return { increments, server, smoke: smokeOf(files.resolve({ path }), file, routes) };
  }

  const hasRoutes = increments.some((step) => step.routes);
  const isNeeded = hasRoutes || spec.validator?.enabled;
  // Delivered features' proofs need a server too, whichever recipe is in use.
  const hasProofs = hasFeatures && existsSync(join(root, ".harness/proofs"));
  if (path || !(isNeeded || hasProofs) || document.broken.has("validators")) return { increments };

  const server = await serverFromScripts(files.workspace, project);
  const knowable = files.missingFiles === "error" || existsSync(join(files.workspace, "package.json"));
  if (!server && isNeeded && !planned && knowable) {
    const advice = "Set validators.playwright to a smoke file with server.command and server.url";
    const [key, subject] = hasRoutes ? ["prd", "routes need"] : ["validator", "the evaluator needs"];
    document.report([key], `${subject} a server, and package.json has no dev, start or serve script. ${advice}`);
  }
  return { increments, server, smoke: hasRoutes ? defaultSmoke(recipePath, routes) : undefined };
}
