import { join } from "node:path";
import { createProject } from "../rig/project.ts";

export const PLAN = ".planning/phases/15-reports/15-05-PLAN.md";
export const SUMMARY = ".planning/phases/15-reports/15-05-SUMMARY.md";

export const task = (name, more = "") =>
  `<task type="auto">\n  <name>${name}</name>\n  <action>Do it: ${name}</action>\n  ${more}\n</task>\n`;
export const review = (name) =>
  `<task type="checkpoint:human-verify"><name>${name}</name><await>Approval or revisions</await></task>\n`;

/** A project whose recipe is a governance file: no schema version, baseline or brief. */
export function governed(recipe, { files = {}, ...rest } = {}) {
  return createProject({
    recipe: { schemaVersion: undefined, baseline: undefined, plan: PLAN, ...recipe },
    files: { "package.json": null, ".harness/prd.md": null, [PLAN]: task("Write the report"), ...files },
    ...rest,
  });
}

/** Runs with `--json`, and adds how the run ended. */
export async function run(project, args = [], options = {}) {
  const result = await project.cli(["run", "--json", ...args], options);
  const end = result.code === 2 ? undefined : result.events.findLast((event) => event.type === "run.finished");
  return Object.assign(result, { end, gate: end?.gate });
}

/** The subjects of the run branch's commits, oldest first. */
export const subjects = (project) => project.git("log", "--reverse", "--format=%s", "main..HEAD").split("\n");

/** Every path that any commit on any ref has touched since the start. */
export const everCommitted = (project) => project.git("log", "--all", "--format=", "--name-only", "^main").split("\n");

/** Adds a local bare repository as `origin`, and returns a way to list its branches. */
export function withRemote(project) {
  const remote = join(project.outside, "remote.git");
  project.git("init", "-q", "--bare", remote);
  project.git("remote", "add", "origin", remote);
  return () => project.git("--git-dir", remote, "branch", "--format=%(refname:short)");
}
