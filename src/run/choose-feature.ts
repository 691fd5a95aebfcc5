import { dirname, join } from "node:path";
import { Refusal } from "../core/errors.ts";
import type { Step } from "../core/step.ts";
import { shellWord } from "../core/text.ts";
import { type Commit, harnessCommits } from "../git/commits.ts";
import { recordedCheckpoint } from "../git/delivery-record.ts";
import { findRepo, type Repo, resolveRevision } from "../git/repo.ts";
import { slugOfBranch } from "../git/run-branch.ts";
import { deliveryOf, lastCheckpoint } from "../git/step-history.ts";
import { readPending } from "../governance/gates/pending.ts";
import { briefProblem } from "../recipe/brief.ts";
import { DEFAULT_RECIPE } from "../recipe/defaults.ts";
import { featureName, listFeatures, projectOfFeature } from "../recipe/features.ts";
import { inspectRecipe } from "../recipe/load.ts";
import type { Recipe } from "../recipe/types.ts";
import { uncommittedChanges } from "../workspace/checkout.ts";
import type { Target } from "./options.ts";

interface Entry {
  path: string;
  /** Absent if its file cannot be read. It then counts as waiting, so that its errors are shown. */
  recipe?: Recipe;
  isDelivered: boolean;
}

/** The project's own recipe and its features, as the checkout's history sees them. */
interface Overview {
  repo?: Repo;
  /** Newest first. */
  commits: Commit[];
  project: Entry;
  features: Entry[];
  /** The one whose run branch is checked out. */
  current?: Entry;
}

/** Absent where there is nothing to choose between. */
async function overviewOf({ workspace, env }: Target): Promise<Overview | undefined> {
  const paths = await listFeatures(workspace);
  if (paths.length === 0) return undefined;
  const repo = await findRepo(workspace, env);
  const hasCommit = repo && (await resolveRevision(repo, "HEAD"));
  const commits = repo && hasCommit ? await harnessCommits(repo, "HEAD") : [];
  const read = async (path: string): Promise<Entry> => {
    const { recipe } = await inspectRecipe({ path, workspace, missingFiles: "ignore" });
    const isBuilt = async (step: Step): Promise<boolean> => {
      const known = { checkpoint: lastCheckpoint(commits, step), ownRuns: [] };
      const recorded = repo && hasCommit ? await recordedCheckpoint(repo, "HEAD", step, known) : undefined;
      return deliveryOf(recorded ? [recorded] : commits, step) !== undefined;
    };
    const built = await Promise.all(recipe?.increments.map(isBuilt) ?? []);
    return { path, recipe, isDelivered: built.length > 0 && built.every(Boolean) };
  };
  const project = await read(join(workspace, DEFAULT_RECIPE));
  if (!project.recipe) return undefined;
  const features = await Promise.all(paths.map(read));
  const slug = slugOfBranch(await repo?.branch());
  const current = slug ? [project, ...features].findLast(({ recipe }) => recipe?.slug === slug) : undefined;
  return { repo, commits, project, features, current };
}

/** Every increment has passed, and no person has yet to accept it or has sent it back. */
async function isFinished({ repo, commits, current }: Overview): Promise<boolean> {
  if (!repo || !current?.isDelivered || (commits[0]?.trailers.Decision ?? "approve") !== "approve") return false;
  return !(await readPending(repo, (await repo.branch()) ?? ""));
}

/** A committed brief of the project's own may be from long ago, so only one that is being written counts as waiting. */
async function hasNewBrief({ repo, project: { recipe } }: Overview): Promise<boolean> {
  if (!repo || !recipe || (await briefProblem(recipe))) return false;
  const changed = await uncommittedChanges(repo);
  return recipe.increments.some(({ id }) => changed.includes(repo.toRepoPath(id)));
}

async function withNoRunBranch(repo: Repo | undefined, features: Entry[]): Promise<Entry[]> {
  const branches = await repo?.git(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/harness"]);
  const begun = new Set(branches?.split("\n").map(slugOfBranch));
  return features.filter(({ recipe }) => !recipe || !begun.has(recipe.slug));
}

function runLines(entries: Entry[]): string {
  const names = entries.map(({ path }) => (projectOfFeature(path) ? featureName(path) : DEFAULT_RECIPE));
  return names.map((name) => `\n  hedera-harness run ${shellWord(name)}`).join("");
}

/** The recipe that `run` means when none is named. Absent: the project's own. It refuses to guess between two. */
export async function recipeToBuild(target: Target, { continues = false } = {}): Promise<string | undefined> {
  const overview = target.spec ? undefined : await overviewOf(target);
  if (!overview) return target.spec;
  const { repo, project, features, current } = overview;
  const candidates = (await hasNewBrief(overview)) ? [project, ...features] : features;
  const waiting = candidates.filter(({ isDelivered }) => !isDelivered);
  if (current && (continues || waiting.length === 0 || !(await isFinished(overview)))) return current.path;

  const fresh = await withNoRunBranch(repo, waiting);
  const choices = fresh.length > 0 ? fresh : waiting;
  if (choices.length > 1) throw new Refusal(`${choices.length} features are waiting. Name one:${runLines(choices)}`);
  if (choices[0]) return choices[0].path;
  if (project.recipe && (await briefProblem(project.recipe))) {
    throw new Refusal('Every feature is delivered. Start the next with: hedera-harness new "<idea>"');
  }
  return undefined;
}

/** The recipe that `validate` means: the one that was last worked on, and never one that is yet to be begun. */
export async function recipeToCheck(target: Target): Promise<string | undefined> {
  const overview = target.spec ? undefined : await overviewOf(target);
  if (!overview) return target.spec;
  const { commits, project, features, current } = overview;
  const logged = commits.find(({ trailers }) => trailers.Recipe)?.trailers.Recipe;
  const last = [project, ...features].find(({ path }) => logged && path === join(target.workspace, logged));
  // One that came by a squash merge may be newer than the last checkpoint.
  const unlogged = features.findLast(
    ({ recipe, isDelivered }) => isDelivered && !recipe?.increments.some((step) => lastCheckpoint(commits, step)),
  );
  const isNewer = unlogged && (!last || (last.isDelivered && features.indexOf(unlogged) > features.indexOf(last)));
  return (current ?? (isNewer ? unlogged : last))?.path;
}

/** The recipe that `doctor` and `draft` mean: what `run` would build, or where it would refuse, the newest feature. */
export async function recipeInHand(target: Target): Promise<string | undefined> {
  try {
    return await recipeToBuild(target);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return (await listFeatures(target.workspace)).at(-1);
  }
}

/** Whether a path of the repository belongs to a feature other than `own`. Such a file is no part of its run. */
export async function otherFeatureTest(repo: Repo, own?: string): Promise<(path: string) => boolean> {
  const others = (await listFeatures(repo.workspace)).filter((path) => path !== own);
  const folders = others.map((path) => `${repo.toRepoPath(dirname(path))}/`);
  return (path) => folders.some((folder) => path.startsWith(folder));
}
