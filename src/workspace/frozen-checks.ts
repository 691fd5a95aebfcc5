import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, readText } from "../core/files.ts";
import { sha256 } from "../core/text.ts";
import { joinZ, type Repo, splitZ } from "../git/repo.ts";
import { readAt } from "../git/trees.ts";
import type { Recipe } from "../recipe/types.ts";
import { RUNTIME_FOLDERS } from "../state/paths.ts";
import { type RestoreOptions, restoreSealed, sealFiles } from "./sealed-files.ts";

const storeOf = (runStateDir: string): string => join(runStateDir, "frozen-checks.json");

/** Whether a workspace-relative path is part of the user's checks. */
export function checkFileTest(repo: Repo, recipe: Pick<Recipe, "files">): (path: string) => boolean {
  const files = new Set(recipe.files.map((file) => repo.toWorkspacePath(repo.toRepoPath(file))));
  return (path) => path.startsWith(".harness/") || files.has(path);
}

/** A hash of the recipe's files that HEAD does not hold, if there are any. No commit shows when they change. */
export async function uncommittedChecksHash(repo: Repo, recipe: Pick<Recipe, "files">): Promise<string | undefined> {
  const committed = await readAt(repo, "HEAD", recipe.files);
  const texts = await Promise.all(recipe.files.filter((file) => !committed.has(file)).map(readText));
  const present = texts.filter((text) => text !== undefined);
  return present.length > 0 ? sha256(present.join("\0")).slice(0, 16) : undefined;
}

/** Holds `.harness/` and every other file that the recipe was read from. */
export async function freezeChecks(repo: Repo, recipe: Recipe, runStateDir: string): Promise<void> {
  const folders = [...new Set([repo.workspace, recipe.root])];
  const linkTargets = await Promise.all(
    recipe.files.map(async (file) => (await realpath(file).catch(ifMissing)) ?? file),
  );
  await sealFiles(storeOf(runStateDir), {
    roots: [...new Set([...folders.map((folder) => join(folder, ".harness")), ...recipe.files, ...linkTargets])],
    except: folders.flatMap((folder) => RUNTIME_FOLDERS.map((runtime) => join(folder, runtime))),
  });
}

export function restoreChecks(
  repo: Repo,
  runStateDir: string,
  saveTo: string,
  tolerate?: RestoreOptions["tolerate"],
): Promise<string[]> {
  return restoreSealed(storeOf(runStateDir), { base: repo.workspace, saveTo, tolerate });
}

/** A check script may leave its own git-ignored results beside itself. */
export function ignoredAdditions(repo: Repo): RestoreOptions["tolerate"] {
  return async (changes) => {
    const input = joinZ(changes.filter(({ added }) => added).map(({ path }) => repo.toRepoPath(path)));
    const { stdout } = await repo.tryGit(["--no-literal-pathspecs", "check-ignore", "-z", "--stdin"], { input });
    return splitZ(stdout.toString()).map((path) => join(repo.root, path));
  };
}

/** From here on, an edit to the checks is the user's. */
export async function thawChecks(runStateDir: string): Promise<void> {
  await rm(storeOf(runStateDir), { force: true });
}
