import { readFile } from "node:fs/promises";
import Mustache from "mustache";
import { messageOf, Refusal } from "../core/errors.ts";
import { packageFile } from "../core/package-root.ts";
import type { Recipe } from "../recipe/types.ts";

export type PromptVariables = Record<string, string | number | boolean | undefined>;

/** Schema 3 projects use the second spelling, of the repair prompt's name and of these variables. */
const ALIASES: Record<string, string> = {
  "repair-semantic": "repair-eval",
  contract: "eval",
  contractPath: "evalPath",
  hasContract: "hasEval",
  hasSemantic: "hasEvalFindings",
  semanticTargets: "evalTargets",
  hasSemanticContract: "hasEvalChecklist",
};

export const PROMPT_NAMES = [
  "generator",
  "generator-continue",
  "generator-request",
  "repair-preamble",
  "repair-semantic",
  "repair-eval",
  "repair-runtime",
  "repair-broad",
  "validator",
  "draft",
];

const TAG = /\{\{(?=[#^/]?\w+\}\})(.+?)\}\}/g;

/** Fills in `prompts/<name>.md`, or the project's override of it. Inserted text is never altered or expanded. */
export async function renderPrompt(
  recipe: Pick<Recipe, "promptOverrides">,
  name: string,
  variables: PromptVariables,
): Promise<string> {
  const template =
    recipe.promptOverrides[name] ??
    recipe.promptOverrides[ALIASES[name] ?? name] ??
    (await readFile(packageFile("prompts", `${name}.md`), "utf8"));

  // Values stand in as markers until the template's blank lines have been tidied.
  const values: string[] = [];
  const view: Record<string, unknown> = Object.create(null);
  for (const [key, value] of Object.entries(variables)) {
    const text = typeof value === "boolean" ? "" : String(value ?? "");
    const marker = value === true || text.trim() ? `\0${values.push(text) - 1}\0` : false;
    for (const spelling of [key, ALIASES[key] ?? key]) view[spelling] = marker || undefined;
  }
  try {
    // Only `{{name}}` forms are tags, so that `style={{ color }}` in a prompt stays text.
    const tagged = template.replace(/\r\n/g, "\n").replace(TAG, "\u0001$1\u0002");
    return Mustache.render(tagged, view, {}, { tags: ["\u0001", "\u0002"], escape: String })
      .replace(/\n{3,}/g, "\n\n")
      .trim()
      .replace(/\0(\d+)\0/g, (_, index: string) => values[Number(index)] ?? "");
  } catch (error) {
    throw new Refusal(`.harness/prompts/${name}.md: ${messageOf(error)}`);
  }
}
