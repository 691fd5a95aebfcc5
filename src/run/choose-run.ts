import { Refusal } from "../core/errors.ts";
import type { Emit } from "../core/events.ts";
import { listSome } from "../core/text.ts";
import { harnessCommits, readLog } from "../git/commits.ts";
import { type Repo, resolveRevision } from "../git/repo.ts";
import { newBranchName, RunBranch, slugOfBranch } from "../git/run-branch.ts";
import { workProblem, writtenArtifacts } from "../governance/open.ts";
import type { Recipe } from "../recipe/types.ts";
import { sortUncommitted } from "../setup/preflight/uncommitted.ts";
import { activeRuns, alreadyRunning } from "../state/lock.ts";
import { recover } from "../state/recovery.ts";
import { release1Run } from "../state/release-1.ts";
import { isRunOf } from "../state/run-owner.ts";
import { findRecord, newRecord, type RunRecord } from "../state/run-record.ts";
import { repositoryProblem, uncommittedChanges } from "../workspace/checkout.ts";
import { otherFeatureTest, recipeToBuild } from "./choose-feature.ts";
import type { RunOptions, Target } from "./options.ts";
import { loadTarget } from "./settings.ts";

export interface ChosenRun {
  recipe: Recipe;
  record: RunRecord;
  /** Present if the branch is yet to be made: where the checkout was. */
  from?: { branch?: string; head: string };
  /** The repository's uncommitted paths that become a commit of the run's. */
  setup: string[];
}

/** Clears up after any crash, loads the recipe and decides which branch the run belongs on. */
export async function chooseRun(repo: Repo, target: Target, options: RunOptions, emit: Emit): Promise<ChosenRun> {
  const older = await release1Run(repo);
  if (older) throw alreadyRunning({ branch: "this checkout", ...older });
  await recover(repo, emit);
  const problem = await repositoryProblem(repo);
  if (problem) throw new Refusal(problem);

  const wanted = options.continueBranch;
  if (wanted && options.newBranch) throw new Refusal("A run cannot both start a new branch and continue one.");
  if (wanted && !slugOfBranch(wanted)) throw new Refusal(`${wanted} is not a run branch: those begin harness/run-.`);
  if (!wanted || wanted === (await repo.branch())) return chooseHere(repo, target, options, emit);

  const active = (await activeRuns(repo)).find(({ branch }) => branch === wanted);
  if (active) throw alreadyRunning(active);
  const isOfFeature = await otherFeatureTest(repo);
  refuseChanges(
    repo,
    (await uncommittedChanges(repo)).filter((path) => !isOfFeature(path)),
  );
  const { ok, stderr } = await repo.tryGit(["switch", "--quiet", "--no-overwrite-ignore", "--", wanted]);
  if (!ok) {
    throw new Refusal(
      `Cannot continue ${wanted}: ${stderr}\nList run branches with: git branch --all --list "*harness/*"`,
    );
  }
  try {
    await recover(repo, emit);
    return await chooseHere(repo, target, options, emit);
  } catch (error) {
    await repo.tryGit(["checkout", "--quiet", "-"]);
    throw error;
  }
}

async function chooseHere(repo: Repo, target: Target, options: RunOptions, emit: Emit): Promise<ChosenRun> {
  const [name, running] = await Promise.all([repo.branch(), activeRuns(repo)]);
  const active = running.find(({ branch }) => branch === name);
  const known = await findRecord(repo.stateDir, name);
  // The recipe and the proofs are read from the checkout, which the last invocation may have had to leave behind.
  if (known && !active) await new RunBranch(repo, known.branch, known.leftovers).catchUp();
  const head = await repo.head();
  const here = { ...target, workspace: repo.workspace };
  const spec = await recipeToBuild(here, { continues: !!options.continueBranch });
  const recipe = await loadTarget({ ...here, spec }, emit);
  const unwritten = await workProblem(recipe, repo.workspace, target.env);
  if (unwritten) throw new Refusal(unwritten);
  const matches = name !== undefined && (await isRunOf(repo, name, recipe));
  if (options.continueBranch && !matches) {
    throw new Refusal(`${name} was made from another recipe than "${recipe.name}". Name that recipe, or use --new.`);
  }
  const { setup: uncommitted, others } = await sortUncommitted(repo, recipe);
  // A feature that is still waiting stays in the checkout, and does not leave it with this one's branch.
  const isOfOtherFeature = await otherFeatureTest(repo, recipe.path);
  const isRead = (path: string): boolean => recipe.files.some((file) => repo.toRepoPath(file) === path);
  const setup = uncommitted.filter((path) => isRead(path) || !isOfOtherFeature(path));

  if (matches && !options.newBranch) {
    if (active) throw alreadyRunning(active);
    const branch = new RunBranch(repo, name);
    // A run keeps the slug that it began with, which is in the names of what it has written.
    const slug = slugOfBranch(name) ?? recipe.slug;
    const record = known ?? (await recordFromCommits(branch, slug));
    // An edit to an artifact that the run wrote is a conflict to put to a person.
    const artifacts = new Set((await writtenArtifacts(branch, recipe)).map(repo.toRepoPath));
    const left = others.filter((path) => !artifacts.has(path)).map(repo.toWorkspacePath);
    const message = `Your uncommitted changes to ${listSome(left)} are no part of the run. Commit them to have them judged.`;
    if (left.length > 0 && !record.leftovers) emit({ type: "notice", kind: "note", message });
    return { recipe: { ...recipe, slug }, record, setup: [...setup, ...others.filter((path) => artifacts.has(path))] };
  }

  refuseChanges(repo, others);
  if (await resolveRevision(repo, "refs/heads/harness")) {
    throw new Refusal(
      "Git cannot make a branch under harness/ beside your branch named harness.\nRename yours, then run again: git branch -m harness harness-work",
    );
  }
  const base =
    name && active ? await beforeAttemptsOn(repo, name) : { baseBranch: name ?? head.slice(0, 12), baseSha: head };
  const record = newRecord(recipe.slug, { branch: newBranchName(recipe.slug), ...base });
  return { recipe, record, from: { branch: name, head }, setup };
}

/** A feature that starts beside a running one does not build on that one's half-finished work. */
async function beforeAttemptsOn(repo: Repo, name: string): Promise<Pick<RunRecord, "baseBranch" | "baseSha">> {
  const other = await findRecord(repo.stateDir, name);
  const log = await readLog(repo, ["--first-parent", other ? `${other.baseSha}..HEAD` : "HEAD^!"]);
  const attempts = log.slice(0, log.findLastIndex(({ trailers }) => trailers.Verdict) + 1);
  const baseBranch = other?.baseBranch ?? name;
  if (attempts.some(({ trailers }) => !trailers.Run || trailers.Setup)) {
    throw new Refusal(
      `${name} is still running, and has both its attempts and your commits.\nStart from a branch that has only what the new feature should build on: git switch ${baseBranch}`,
    );
  }
  return { baseBranch, baseSha: attempts.at(-1)?.parent ?? (await repo.head()) };
}

/** In a fresh clone the commits are all there is. */
async function recordFromCommits(branch: RunBranch, slug: string): Promise<RunRecord> {
  const tip = await branch.tip();
  const own = (await harnessCommits(branch.repo, tip)).filter(({ trailers }) => trailers.Run === branch.name);
  const base = own.find(({ trailers }) => trailers.Base)?.trailers.Base;
  const [baseSha = "", baseBranch = baseSha] = (base ?? tip).split(" ");
  const baselinePassed = own.some(({ trailers }) => trailers.Verdict);
  return { ...newRecord(slug, { branch: branch.name, baseBranch, baseSha }), baselinePassed };
}

function refuseChanges(repo: Repo, paths: string[]): void {
  if (paths.length === 0) return;
  throw new Refusal(
    `The working tree has uncommitted changes: ${listSome(paths.map(repo.toWorkspacePath), 8)}.\nA run needs a clean tree to start from. Commit or stash them, then run again.`,
  );
}
