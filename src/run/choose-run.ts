import { restoreAgentFiles } from "../agents/create.ts";
import { Refusal } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { listSome } from "../core/text.ts";
import { harnessCommits } from "../git/commits.ts";
import type { Repo } from "../git/repo.ts";
import { newRunBranch, slugOfBranch, switchTo } from "../git/run-branch.ts";
import { workProblem, writtenArtifacts } from "../governance/open.ts";
import { reapOrphans } from "../process/orphans.ts";
import type { Recipe } from "../recipe/types.ts";
import { removeStagedSkills } from "../skills/stage.ts";
import { processRegistryOf } from "../state/paths.ts";
import { newRecord, type RunRecord } from "../state/run-record.ts";
import { dirt, foreignDirt, repositoryProblem } from "../workspace/checkout.ts";
import { removePrivateCheckout } from "../workspace/private-checkout.ts";
import type { RunOptions, Target } from "./options.ts";
import { recoverRun, refuseStrayWork } from "./recovery.ts";
import { loadTarget } from "./settings.ts";

export interface ChosenRun {
  recipe: Recipe;
  record: RunRecord;
  /** The branch is yet to be made. */
  isNew: boolean;
}

/** Clears up after any crash, loads the recipe and decides which branch the run belongs on. The caller holds the lock. */
export async function chooseRun(repo: Repo, target: Target, options: RunOptions, emit: Emit): Promise<ChosenRun> {
  await reapOrphans(processRegistryOf(repo.stateDir));
  await restoreAgentFiles(repo.stateDir);
  await removeStagedSkills(repo.stateDir);
  await removePrivateCheckout(repo.stateDir);
  const problem = await repositoryProblem(repo);
  if (problem) throw new Refusal(problem);

  const wanted = options.continueBranch;
  if (wanted && options.newBranch) throw new Refusal("A run cannot both start a new branch and continue one.");
  if (wanted && !slugOfBranch(wanted)) throw new Refusal(`${wanted} is not a run branch: those begin harness/run-.`);
  if (!wanted || wanted === (await repo.branch())) return chooseHere(repo, target, options, emit);

  refuseDirt(await dirt(repo));
  await switchTo(repo, wanted);
  return chooseHere(repo, target, options, emit).catch(async (error: unknown) => {
    await repo.tryGit(["checkout", "--quiet", "-"]);
    throw error;
  });
}

async function chooseHere(repo: Repo, target: Target, options: RunOptions, emit: Emit): Promise<ChosenRun> {
  const branch = await repo.branch();
  const known = await recoverRun(repo, emit);
  const recipe = await loadTarget({ ...target, workspace: repo.workspace }, emit);
  const unwritten = await workProblem(recipe, repo.workspace, target.env);
  if (unwritten) throw new Refusal(unwritten);
  const matches = branch !== undefined && slugOfBranch(branch) === recipe.slug;
  if (options.continueBranch && !matches) {
    throw new Refusal(`${branch} was made from another recipe than "${recipe.name}". Name that recipe, or use --new.`);
  }
  if (!matches && !options.newBranch) await refuseStrayWork(repo, recipe);
  const isNew = !matches || options.newBranch === true;
  const leftover = new Set(isNew ? [] : [...(known?.leftover ?? []), ...(await writtenArtifacts(repo, recipe))]);
  refuseDirt((await foreignDirt(repo, recipe)).filter((path) => !leftover.has(path)));

  if (!isNew) return { recipe, isNew, record: known ?? (await recordFromCommits(repo, recipe.slug, branch)) };
  const baseSha = await repo.head();
  const git = { branch: newRunBranch(recipe.slug), baseBranch: branch ?? baseSha.slice(0, 12), baseSha };
  return { recipe, isNew, record: newRecord(recipe.slug, git) };
}

/** In a fresh clone the commits are all there is. */
async function recordFromCommits(repo: Repo, slug: string, branch: string): Promise<RunRecord> {
  const own = (await harnessCommits(repo)).filter(({ trailers }) => trailers.Run === branch);
  const base = own.find(({ trailers }) => trailers.Base)?.trailers.Base;
  const [baseSha = "", baseBranch = baseSha] = (base ?? (await repo.head())).split(" ");
  const baselinePassed = own.some(({ trailers }) => trailers.Verdict);
  return { ...newRecord(slug, { branch, baseBranch, baseSha }), baselinePassed };
}

function refuseDirt(paths: string[]): void {
  if (paths.length === 0) return;
  throw new Refusal(
    `The working tree has uncommitted changes: ${listSome(paths, 8)}.\nA run needs a clean tree. Commit or stash them, then run again.`,
  );
}
