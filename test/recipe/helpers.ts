import { formatDiagnostic } from "../../src/core/errors.ts";
import { inspectRecipe } from "../../src/recipe/load.ts";
import { tempDir, writeFiles } from "../rig/project.ts";

export const MINIMAL = {
  schemaVersion: 2,
  name: "tides",
  baseline: {
    commands: [
      { name: "install", command: "yarn install" },
      { name: "build", command: "yarn next:build" },
    ],
  },
};

export const SMOKE = { server: { command: "yarn dev", url: "http://localhost:3000" }, routes: [{ path: "/" }] };
export const CONTRACT = { assertions: [{ id: "C1", statement: "The tide table shows." }] };

/** Loads a recipe: keys laid over the minimal one, or its whole text. `problems` are the printed diagnostics. */
export async function load(recipe = {}, files = {}, options = {}) {
  const workspace = options.workspace ?? tempDir();
  const spec = typeof recipe === "string" || recipe instanceof Uint8Array ? recipe : { ...MINIMAL, ...recipe };
  writeFiles(workspace, { ".harness/spec.yaml": spec, ".harness/prd.md": "# Tide table\n\nAdd one.\n", ...files });
  const { recipe: loaded, diagnostics } = await inspectRecipe({ workspace, ...options });
  return { recipe: loaded, workspace, problems: diagnostics.map(formatDiagnostic) };
}
