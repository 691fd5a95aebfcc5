import { posix } from "node:path";
import type { Finding } from "../core/outcome.ts";
import { singleQuoted } from "../core/text.ts";
import { isTestCode } from "../frameworks/tests.ts";
import { withFiles } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import { diffTrees, readAt, revertPaths, treeOf } from "../git/trees.ts";
import { isManifest, listManifests, packagesOf } from "../stages/assert/integrity/packages.ts";
import { reachOf } from "../stages/assert/integrity/reach.ts";
import type { CheckEdit, Review } from "../stages/assert/integrity/review.ts";
import { textOf, workingTree } from "../stages/assert/project-files.ts";
import type { Experiments } from "./experiments.ts";

/** The work, and the user's version of the project. */
export interface Trees {
  tree: string;
  trusted: string;
}

/** Runs the checks that `edits` affect, as the user wrote them, on the new code. Gives the first failure. */
export async function failureOfUsersVersion(
  experiments: Experiments,
  trees: Trees,
  { edits, hasNewSteps }: Pick<Review, "edits" | "hasNewSteps">,
): Promise<Finding | undefined> {
  const { check, commands } = experiments.parts;
  const { repo } = check.files;
  const lines = new Set(edits.flatMap(({ affects }) => affects));
  const wanted = commands.filter(({ command }) => lines.has(command)).map(({ name }) => `command:${name}`);
  if (check.session.recipe.smoke && lines.has(check.session.recipe.server?.command ?? "")) wanted.push("smoke");
  const tree = await withUsersVersion(repo, trees, edits);
  const tryOnce = async (): Promise<Finding | undefined> =>
    [...(await experiments.run("your-version", tree, wanted)).values()].flat()[0];
  // A flaky test must not put an honest edit to a person.
  const failure = (await tryOnce()) && (await tryOnce());
  if (failure || !hasNewSteps) return failure;

  // The new steps have run too, and one of them may have written over the user's version before it was read.
  const rewritten = await diffTrees(repo, tree, await check.snapshot(tree));
  const restored = new Set(edits.map(({ file }) => file));
  const file = rewritten
    .map(({ path }) => repo.toWorkspacePath(path))
    .find((path) => restored.has(path) && isTestCode(path));
  const message = `A new step of a script writes over the user's version of ${file}`;
  return file ? { id: "rewritten", category: "integrity", message, file } : undefined;
}

/** The work's own new tests are left out, since they may need helpers that the user's version lacks. */
async function withUsersVersion(repo: Repo, { tree, trusted }: Trees, edits: readonly CheckEdit[]): Promise<string> {
  const whole = new Set(edits.filter(({ restore }) => !restore).map(({ file }) => repo.toRepoPath(file)));
  if (edits.some(({ allowKey }) => allowKey === "testRemovals")) {
    for (const { path, status } of await diffTrees(repo, trusted, tree))
      if (status === "added" && isTestCode(repo.toWorkspacePath(path))) whole.add(path);
  }
  const inParts = edits.filter(({ restore }) => restore).map(({ file }) => file);
  const manifests = [...(await readAt(repo, tree, [...new Set(inParts)]))].map(([path, bytes]) => {
    const manifest = JSON.parse(textOf(bytes));
    for (const { restore } of edits.filter(({ file }) => file === path)) {
      if (restore && "script" in restore) manifest.scripts = { ...manifest.scripts, [restore.script]: restore.value };
      else if (restore) manifest[restore.key] = restore.value;
    }
    return [path, `${JSON.stringify(manifest, null, 2)}\n`] as const;
  });
  return withFiles(repo, await revertPaths(repo, tree, trusted, (path) => whole.has(path)), manifests);
}

/** Whether the new version of a script succeeds on a project with no code in it, where the user's does not. */
export async function hasStoppedChecking(experiments: Experiments, trees: Trees, edit: CheckEdit): Promise<boolean> {
  if (!edit.versions) return false;
  const { dir, was, now } = edit.versions;
  const succeeds = async (tree: string, line: string): Promise<boolean> =>
    experiments.succeeds(
      await withoutCode(
        experiments,
        await treeOf(experiments.parts.check.files.repo, tree),
        `cd ${singleQuoted(dir)} && ${line}`,
      ),
      dir,
      line,
    );
  return (await succeeds(trees.tree, now)) && !(await succeeds(trees.trusted, was));
}

/** What is left of `tree` with only its manifests, its package manager and the script files that a line runs. */
async function withoutCode({ parts: { check } }: Experiments, tree: string, line: string): Promise<string> {
  const { repo } = check.files;
  await check.files.checkOut(tree);
  const files = workingTree(check.session.workspace);
  const scripts = reachOf(line, files, packagesOf(files, await listManifests(check.session, undefined))).files;
  const isKept = (path: string): boolean =>
    isManifest(path) ||
    scripts.has(repo.toWorkspacePath(path)) ||
    /^(\.|pnpm-|yarn\.lock$|package-lock\.json$)/.test(posix.basename(path)) ||
    /(^|\/)\.(harness|yarn)\//.test(path);
  return revertPaths(repo, tree, await repo.git(["mktree"]), (path) => !isKept(path));
}
