import { isDeepStrictEqual } from "node:util";
import { DEFAULT_SECRET_PATTERNS, envFiles } from "./defaults.ts";
import type { FileName, NamedFiles } from "./named-files.ts";
import { smokeFile } from "./schema/smoke.ts";
import type { Spec } from "./schema/spec.ts";
import { type StaticFile, staticFile } from "./schema/static.ts";
import { SERVER_TIMEOUT_MS } from "./server.ts";
import type { Project, Route, Server, Smoke, StaticChecks } from "./types.ts";
import { createNamer } from "./unique-names.ts";

function from<Origin extends string>(origin: Origin, paths: string[] = []): { path: string; origin: Origin }[] {
  return [...new Set(paths)].map((path) => ({ path, origin }));
}

export function staticChecksOf(file: StaticFile): StaticChecks {
  const { required, forbidden, unchanged } = file.fileAssertions;
  return {
    required: from("static", required),
    forbidden: [...from("static", forbidden), ...from("secretScan", file.secretScan.failOnFiles)],
    unchanged,
    json: file.jsonAssertions,
    text: file.textAssertions,
    secretPatterns: (file.secretScan.patterns ?? []).map(createNamer()),
  };
}

/** The recipe's own lists, joined with its static file's. */
export function joinStaticChecks(spec: Spec, project: Project, file = staticFile.parse({})): StaticChecks {
  const { failOnFiles = envFiles(project), patterns = DEFAULT_SECRET_PATTERNS } = spec.secretScan;
  const added = file.secretScan.patterns?.filter((one) => !patterns.some((other) => isDeepStrictEqual(one, other)));
  const secretScan = {
    failOnFiles: [...failOnFiles, ...(file.secretScan.failOnFiles ?? [])],
    patterns: [...patterns, ...(added ?? [])],
  };
  const checks = staticChecksOf({ ...file, secretScan });
  return {
    ...checks,
    required: [...from("recipe", spec.requiredFiles), ...checks.required],
    forbidden: [...from("recipe", spec.forbiddenFiles ?? envFiles(project)), ...checks.forbidden],
    unchanged: [...spec.unchangedFiles, ...checks.unchanged],
  };
}

export async function readSmoke(
  files: NamedFiles,
  name: FileName,
): Promise<{ server: Server; smoke: Smoke } | undefined> {
  const file = (await files.document(name, smokeFile))?.value;
  if (!file) return undefined;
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
