import { readdir, stat } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { ifMissing, readText, relativePath } from "../../core/files.ts";
import { MAX_PROSE_MB, readTextFile } from "../../recipe/text-file.ts";
import type { Recipe } from "../../recipe/types.ts";
import { blocksIn } from "../artifacts/blocks.ts";
import { ProjectPaths } from "./folders.ts";
import { textOf } from "./markup.ts";
import { idOf } from "./names.ts";
import { type PlanText, parsePlan, planError } from "./parse.ts";

export interface Plan extends PlanText {
  /** Relative to the workspace. */
  path: string;
  id: string;
  project: ProjectPaths;
}

const PLAN_NAME = /(^|[-_. ])PLAN\.md$/i;
/** Where a governance file that names no plan finds one. */
const USUAL_PLACES = ["PLAN.md", ".planning", ".harness/PLAN.md"];

// Not a collator made up front, which would load locale data at every start.
const byNumber = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

async function filesIn(workspace: string, folder: string, name: RegExp, depth = 4): Promise<string[]> {
  const entries = (await readdir(join(workspace, folder), { withFileTypes: true }).catch(ifMissing)) ?? [];
  const found: string[] = [];
  for (const entry of entries) {
    const path = posix.join(folder, entry.name);
    if (!entry.isDirectory()) found.push(...(name.test(entry.name) ? [path] : []));
    else if (depth > 0 && !/^(\.|node_modules$)/.test(entry.name)) {
      found.push(...(await filesIn(workspace, path, name, depth - 1)));
    }
  }
  return found.sort(byNumber);
}

/** The plan files that a recipe asks for, and whether they came from a folder. None, if a brief gives the work. */
export async function findPlans(recipe: Recipe, workspace: string): Promise<{ paths: string[]; folder: boolean }> {
  const { plan, governed } = recipe.governance;
  if (plan && recipe.increments.length > 0)
    throw new Refusal(`${recipe.path} has both plan and prd. Keep one of them.`);
  const places = plan ? [plan] : governed && recipe.increments.length === 0 ? USUAL_PLACES : [];
  for (const place of places.map((written) => relativePath(workspace, resolve(recipe.root, written)))) {
    const found = await stat(join(workspace, place)).catch(ifMissing);
    if (found?.isFile()) return { paths: [place], folder: false };
    const paths = await filesIn(workspace, place, PLAN_NAME);
    if (paths.length > 0) return { paths, folder: true };
  }
  if (plan) throw new Refusal(`There is no plan at ${plan}. Give a PLAN.md, or a folder with files named *-PLAN.md.`);
  return { paths: [], folder: false };
}

export async function readPlan(workspace: string, path: string): Promise<Plan> {
  const file = (await readTextFile(join(workspace, path), MAX_PROSE_MB)) ?? { text: "" };
  if ("problem" in file) throw planError(path, file.line, `${file.problem}.`);
  const text = parsePlan(file.text, path);
  const planned = text.tasks.flatMap(({ fields }) => textOf(fields, "files")?.match(/[^\s,`]+/g) ?? []);
  return { ...text, path, id: idOf(path, text), project: new ProjectPaths(workspace, planned, file.text) };
}

export interface Summary {
  path: string;
  /** The plans that it speaks for. */
  ids: string[];
  /** Its `status:` line, where that says that the plan did not succeed. */
  failure?: string;
}

const FAILURE = /^[-*\s]*status[*: "']+(failed|incomplete|partial|blocked|paused|rejected|pending|in[ _-]progress)/im;

/** The plans and summaries around the given ones: in `.planning`, in their folders, and in the folders beside those. */
export async function surroundings(
  workspace: string,
  paths: string[],
): Promise<{ plans: string[]; summaries: Summary[] }> {
  const folders = paths.flatMap((path) => [posix.dirname(path), posix.dirname(posix.dirname(path))]);
  const files = new Set<string>();
  for (const folder of new Set([".planning", ...folders])) {
    const depth = folder === "." ? 0 : undefined;
    for (const path of await filesIn(workspace, folder, /(^|[-_. ])(PLAN|SUMMARY)\.md$/i, depth)) files.add(path);
  }
  const isPlan = (path: string): boolean => /PLAN\.md$/i.test(path);
  const summaries: Summary[] = [];
  for (const path of [...files].filter((file) => !isPlan(file))) {
    const text = (await readText(join(workspace, path))) ?? "";
    const marked = blocksIn(text);
    const failure = marked.length > 0 ? undefined : FAILURE.exec(text.slice(0, 2000))?.[1];
    summaries.push({ path, ids: marked.length > 0 ? marked : [idOf(path)], failure });
  }
  return { plans: [...files].filter(isPlan), summaries };
}
