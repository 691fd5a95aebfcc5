import { PROMPT_NAMES, renderPrompt } from "../../agents/prompts.ts";
import { type Diagnostic, formatDiagnostic, Refusal } from "../../core/errors.ts";
import { relativePath } from "../../core/files.ts";
import type { Health } from "../../core/health.ts";
import type { Environment } from "../../core/session.ts";
import { count } from "../../core/text.ts";
import { checkGovernance, workProblem } from "../../governance/open.ts";
import { inspectRecipe, type LoadOptions } from "../../recipe/load.ts";
import type { Recipe } from "../../recipe/types.ts";
import { nearest } from "../../recipe/unknown-keys.ts";
import { planSkills } from "../../skills/resolve.ts";
import { skillSettings } from "../../skills/settings.ts";

function located(id: string, diagnostic: Diagnostic): Health {
  const message = formatDiagnostic({ ...diagnostic, severity: "error" });
  return { id, status: diagnostic.severity === "error" ? "fail" : "warn", message };
}

/** What would make `run` refuse to start is here one more line, so that the other checks still run. */
export async function unlessRefused(id: string, check: () => Promise<Health[]>): Promise<Health[]> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const lines = error.diagnostics.map((diagnostic) => located(id, diagnostic));
    return lines.some(({ status }) => status === "fail")
      ? lines
      : [...lines, { id, status: "fail", message: error.message }];
  }
}

/** Judges the recipe and its check files, and gives as much of the recipe as could be read. */
export async function recipeHealth(options: LoadOptions): Promise<{ recipe?: Recipe; checks: Health[] }> {
  let recipe: Recipe | undefined;
  const checks = await unlessRefused("recipe", async () => {
    const inspected = await inspectRecipe(options);
    recipe = inspected.recipe;
    return inspected.diagnostics.map((diagnostic) => located("recipe", diagnostic));
  });
  if (!recipe) return { checks };
  const { path, schemaVersion, files } = recipe;
  if (checks.every(({ status }) => status !== "fail")) {
    const others = count(new Set(files).size - 1, "other file");
    const message = `${relativePath(options.workspace, path)} is valid (schema ${schemaVersion}, with ${others})`;
    checks.unshift({ id: "recipe", status: "ok", message });
  }
  return { recipe, checks };
}

/** What the agent will be given: the briefs or the plan, the prompts and the skills. */
export async function inputsHealth(recipe: Recipe, workspace: string, env: Environment): Promise<Health[]> {
  const groups = await Promise.all([
    unlessRefused("brief", async () => {
      recipe.files.push(...(await checkGovernance(recipe, workspace, env)));
      const message = await workProblem(recipe, workspace, env);
      return message ? [{ id: "brief", status: "fail", message }] : [];
    }),
    ...Object.keys(recipe.promptOverrides).map((name) => unlessRefused("prompts", () => overrideHealth(recipe, name))),
    unlessRefused("skills", async () => {
      await planSkills(skillSettings(recipe, env), env);
      return [];
    }),
  ]);
  return groups.flat();
}

async function overrideHealth(recipe: Recipe, name: string): Promise<Health[]> {
  const file = `.harness/prompts/${name}.md`;
  if (!PROMPT_NAMES.includes(name)) {
    const meant = nearest(name, PROMPT_NAMES);
    const fix = meant ? `rename it to ${meant}.md` : `give it one of these names: ${PROMPT_NAMES.join(", ")}`;
    return [{ id: "prompts", status: "warn", message: `${file} overrides no prompt, and is not used.`, fix }];
  }
  await renderPrompt(recipe, name, {});
  const message = `The ${name} prompt is overridden by ${file}, which gets no later improvements.`;
  return [{ id: "prompts", status: "warn", message, fix: `delete ${file} to use the bundled one` }];
}
