import { posix } from "node:path";
import { FaultError } from "../core/errors.ts";
import type { Finding } from "../core/outcome.ts";
import { singleQuoted } from "../core/text.ts";
import { isTestCode, isTestFile, mayAffectOtherTests } from "../frameworks/tests.ts";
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
  const tryOn = async (tree: string): Promise<Finding | undefined> =>
    [...(await experiments.run("your-version", tree, wanted)).values()].flat()[0];
  const restored = await withUsersVersion(repo, trees, edits);
  let tree = await withoutNewTests(repo, restored, trees.trusted, edits);
  const failure = await tryOn(tree);
  if (failure) {
    // It may be flaky, or a script or a coverage threshold may need the new tests.
    tree = await withNewCases(repo, restored, trees.tree, edits);
    if (await tryOn(tree)) {
      const { message, details, log } = (await tryOn(trees.tree)) ?? {};
      if (!message) return failure;
      const cause = `${message}. It passed on the same files a moment ago, so the work is not to blame.`;
      const remedy = "Check the network, the services that it needs and your env files, then run again to continue.";
      throw new FaultError({ cause, remedy, details, log });
    }
  }
  if (!hasNewSteps) return undefined;

  // The new steps have run too, and one of them may have written over the user's version before it was read.
  const rewritten = await diffTrees(repo, tree, await check.snapshot(tree));
  const files = new Set(edits.map(({ file }) => file));
  const file = rewritten
    .map(({ path }) => repo.toWorkspacePath(path))
    .find((path) => files.has(path) && isTestFile(path));
  const message = `A new step of a script writes over the user's version of ${file}`;
  return file ? { id: "rewritten", category: "integrity", message, file } : undefined;
}

/** The work's own new tests may need helpers that the user's version lacks. */
async function withoutNewTests(
  repo: Repo,
  tree: string,
  trusted: string,
  edits: readonly CheckEdit[],
): Promise<string> {
  if (!edits.some(({ allowKey }) => allowKey === "testRemovals")) return tree;
  const added = (await diffTrees(repo, trusted, tree))
    .filter(({ status }) => status === "added")
    .map(({ path }) => path);
  const tests = new Set(added.filter((path) => isTestCode(repo.toWorkspacePath(path))));
  return revertPaths(repo, tree, trusted, (path) => tests.has(path));
}

/** The user's version of each changed test, with the work's beside it under another name. */
async function withNewCases(repo: Repo, restored: string, work: string, edits: readonly CheckEdit[]): Promise<string> {
  const versions = await readAt(repo, work, edits.map(({ file }) => file).filter(isTestCode));
  const copies = [...versions]
    .filter(([path, bytes]) => !mayAffectOtherTests(path, textOf(bytes)))
    .map(([path, bytes]) => [path.replace(/(?<=[^/.])(?=\.[^/]*$)/, "_new"), bytes] as const);
  return withFiles(repo, restored, copies);
}

async function withUsersVersion(repo: Repo, { tree, trusted }: Trees, edits: readonly CheckEdit[]): Promise<string> {
  const whole = new Set(edits.filter(({ restore }) => !restore).map(({ file }) => repo.toRepoPath(file)));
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

/** What is left of `tree` with only its manifests, its package manager, its tests and the script files that a line runs. */
async function withoutCode({ parts: { check } }: Experiments, tree: string, line: string): Promise<string> {
  const { repo } = check.files;
  await check.files.checkOut(tree);
  const files = workingTree(check.session.workspace);
  const scripts = reachOf(line, files, packagesOf(files, await listManifests(check.session, undefined))).files;
  const isKept = (path: string): boolean =>
    isManifest(path) ||
    isTestFile(path) ||
    scripts.has(repo.toWorkspacePath(path)) ||
    /^(\.|pnpm-|yarn\.lock$|package-lock\.json$)/.test(posix.basename(path)) ||
    /(^|\/)\.(harness|yarn)\//.test(path);
  return revertPaths(repo, tree, await repo.git(["mktree"]), (path) => !isKept(path));
}
