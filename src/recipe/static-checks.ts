import { isDeepStrictEqual } from "node:util";
import { DEFAULT_SECRET_PATTERNS, envFiles } from "./defaults.ts";
import type { Spec } from "./schema/spec.ts";
import { type StaticFile, staticFile } from "./schema/static.ts";
import type { Project, StaticChecks } from "./types.ts";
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
