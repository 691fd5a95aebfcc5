import { basename, dirname, join, posix } from "node:path";
import { z } from "zod";
import { messageOf, Refusal } from "../../core/errors.ts";
import { isInside, readText, relativePath } from "../../core/files.ts";
import type { Revision, Step } from "../../core/step.ts";
import { distinctSlug } from "../../core/text.ts";
import { type Repo, splitZ } from "../../git/repo.ts";
import { readAt } from "../../git/trees.ts";
import type { Recipe } from "../../recipe/types.ts";

const SUFFIX = ".revisions.json";

const revisionsFile = z.object({
  revisions: z.array(z.object({ id: z.string().min(1), step: z.string(), request: z.string().min(1) })),
});

/**
 * A feature's revisions are kept in a file, since a squash merge drops commit messages. It lies beside the recipe, unless
 * that is outside `.harness/`, where the agent could edit it. The path is relative to the workspace.
 */
export function revisionsPath({ path, name }: Recipe, workspace: string): string {
  const own = join(workspace, ".harness");
  const folder = relativePath(workspace, isInside(own, path) ? dirname(path) : own);
  return posix.join(folder, distinctSlug(name, "feature") + SUFFIX);
}

function parseRevisions(path: string, text: string | undefined): Revision[] {
  if (text === undefined) return [];
  try {
    return revisionsFile.parse(JSON.parse(text.trim())).revisions;
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Refusal(`${path} cannot be read: ${problem}\nCorrect it, or delete it to withdraw every revision.`);
  }
}

export const printRevisions = (revisions: Revision[]): string => `${JSON.stringify({ revisions }, null, 2)}\n`;

export async function revisionsOnDisk(recipe: Recipe, workspace: string): Promise<Revision[]> {
  const path = revisionsPath(recipe, workspace);
  return parseRevisions(path, await readText(join(workspace, path)));
}

/** Oldest first. */
export async function revisionsAt(repo: Repo, commit: string, recipe: Recipe): Promise<Revision[]> {
  const path = revisionsPath(recipe, repo.workspace);
  return parseRevisions(path, (await readAt(repo, commit, [path])).get(path)?.toString());
}

/** What was asked for in the project's other features, by feature. Their proofs are replayed in this one too. */
export async function otherRequestsAt(repo: Repo, commit: string, recipe: Recipe): Promise<Map<string, string[]>> {
  const listed = await repo.git(["ls-tree", "-r", "-z", "--name-only", commit, "--", repo.toRepoPath(".harness")]);
  const own = revisionsPath(recipe, repo.workspace);
  const paths = splitZ(listed)
    .map(repo.toWorkspacePath)
    .filter((path) => path.endsWith(SUFFIX) && path !== own);
  const requestsIn = (path: string, text: Buffer): string[] =>
    parseRevisions(path, text.toString()).map(({ request }) => request);
  return new Map(
    [...(await readAt(repo, commit, paths))].map(([path, text]) => [basename(path, SUFFIX), requestsIn(path, text)]),
  );
}

export function nextRevision(earlier: readonly Revision[], step: string, request: string): Revision {
  const numbers = earlier.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0));
  return { id: `revision-${Math.max(0, ...numbers) + 1}`, step, request };
}

/** Gives each step its own revisions at `commit`, for a command that reads a run and does not drive it. */
export async function attachRevisions(
  repo: Repo,
  commit: string,
  recipe: Recipe,
  steps: readonly Step[],
): Promise<void> {
  const revisions = await revisionsAt(repo, commit, recipe);
  for (const step of steps) step.revisions = revisions.filter((revision) => revision.step === step.id);
}
