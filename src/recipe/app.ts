import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileName, NamedFiles } from "./named-files.ts";
import { smokeFile } from "./schema/smoke.ts";
import type { Spec } from "./schema/spec.ts";
import { listScripts } from "./scripts.ts";
import { findBuild, findServers, SERVER_TIMEOUT_MS } from "./server.ts";
import type { SpecFile } from "./spec-file.ts";
import type { Project, Recipe, Route, Server } from "./types.ts";
import { createNamer } from "./unique-names.ts";

type App = Pick<Recipe, "server" | "smoke">;

const BUILD_AND_SERVE_TIMEOUT_MS = 600_000;

async function readSmoke(files: NamedFiles, name: FileName): Promise<App> {
  const file = (await files.document(name, smokeFile))?.value;
  if (!file) return {};
  const { server, defaults } = file;
  const routes = file.routes.map(
    ({ name, path, expect, assertions, steps }): Route => ({
      name: name ?? path,
      path,
      visibleText: [...assertions.visibleText, ...expect.visibleText],
      selectors: [...assertions.selectors, ...expect.selectors],
      status: expect.status ?? assertions.status,
      redirectsTo: expect.redirectsTo ?? assertions.redirectsTo,
      steps,
    }),
  );
  return {
    server: {
      command: server.command,
      url: server.url,
      timeoutMs: server.timeoutMs ?? server.readyTimeoutMs ?? SERVER_TIMEOUT_MS,
    },
    smoke: {
      path: files.resolve(name),
      routes: routes.map(createNamer()),
      timeoutMs: defaults.timeoutMs,
      hydrationTimeoutMs: defaults.hydrationTimeoutMs,
      minBodyTextLength: defaults.minBodyTextLength,
      failOnConsoleError: defaults.failOnConsoleError ?? file.console.failOnError ?? true,
      forbiddenText: file.forbidden.visibleText,
    },
  };
}

/** No check is known to build the app, so a server that needs a build gets one of its own. */
async function serverFromScripts(workspace: string, project: Project): Promise<Server | undefined> {
  const scripts = await listScripts(workspace, project);
  const { live, built } = findServers(scripts);
  const build = findBuild(scripts);
  if (live || !built || !build) return live ?? built;
  return { ...built, command: `${build.command} && ${built.command}`, timeoutMs: BUILD_AND_SERVE_TIMEOUT_MS };
}

/** The smoke file, or for an evaluator that has none, a server from the project's scripts. */
export async function readApp(
  { document, planned }: SpecFile,
  spec: Spec,
  files: NamedFiles,
  project: Project,
): Promise<App> {
  const path = spec.validators.playwright;
  if (path) return readSmoke(files, { path, key: ["validators", "playwright"] });
  if (!spec.validator?.enabled || document.broken.has("validators")) return {};

  const server = await serverFromScripts(files.workspace, project);
  const knowable = files.missingFiles === "error" || existsSync(join(files.workspace, "package.json"));
  if (!server && !planned && knowable) {
    const advice = "Set validators.playwright to a smoke file with server.command and server.url";
    document.report(
      ["validator"],
      `the evaluator needs a server, and package.json has no dev, start or serve script. ${advice}`,
    );
  }
  return { server };
}
