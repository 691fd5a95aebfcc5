import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import { shellWord } from "../core/text.ts";
import { trailerValue } from "../git/commits.ts";
import { openRepo, type Repo, resolveRevision } from "../git/repo.ts";
import { RunBranch, slugOfBranch } from "../git/run-branch.ts";
import { commitStretches, newestBase, squashBranchName, stretchesOf } from "../git/squash.ts";
import { treeOf } from "../git/trees.ts";
import { type History, readHistory } from "../governance/history.ts";
import { loadWork } from "../governance/work.ts";
import { DEFAULT_RECIPE } from "../recipe/defaults.ts";
import { actsOfPeople } from "../report/decisions.ts";
import { redactorOf } from "../report/redactor.ts";
import { squashMessage } from "../report/squash-message.ts";
import { lockBranch } from "../state/lock.ts";
import { findRecord } from "../state/run-record.ts";
import { loadTarget } from "./settings.ts";
import { whyUnfinished } from "./unfinished.ts";

export interface Squashed {
  branch: string;
  /** False if the branch was already there with these commits. */
  isNew: boolean;
  runBranch: string;
  /** A fresh clone has no journal to make a report from. */
  hasReport: boolean;
  base: string;
  commits: { sha: string; subject: string }[];
}

/** Writes the current run's work to a new branch, a commit per step. No other ref and no file changes. */
export async function squashRun(workspace: string, env: Environment, wanted?: string): Promise<Squashed> {
  const repo = await openRepo(workspace, env);
  const name = await repo.branch();
  if (!name || !slugOfBranch(name)) throw await notOnRunBranch(repo);
  const lock = await lockBranch(repo, name);
  try {
    const branch = new RunBranch(repo, name);
    const history = await readHistory(branch);
    await requireWholeHistory(repo, history);
    const spec = history.commits.findLast(({ trailers }) => trailers.Recipe)?.trailers.Recipe;
    if (!spec) throw new Refusal(`No attempt has passed on ${name}. Continue the run first: hedera-harness run`);
    if (history.tip !== (await repo.head())) {
      throw new Refusal(`${name} is behind its run. Catch up first: git merge --no-overwrite-ignore ${branch.ownRef}`);
    }
    const target = { spec: join(repo.workspace, spec), workspace: repo.workspace, env };
    const recipe = { ...(await loadTarget(target, () => {})), slug: slugOfBranch(name) ?? "" };
    const work = await loadWork(recipe, repo.workspace, history);
    const again = `hedera-harness run${spec === DEFAULT_RECIPE ? "" : ` ${shellWord(spec)}`}`;
    const problem = await whyUnfinished({ branch, history, recipe, work }, again);
    if (problem) throw new Refusal(`${name} is not ready to squash. ${problem}`);

    const stretches = stretchesOf(history.commits);
    const base = await newestBase(repo, history.base, history.commits);
    if (stretches.length === 0 || (await treeOf(repo, base)) === (await treeOf(repo, history.tip)))
      throw new Refusal(`${name} has built nothing, so there is nothing to squash.`);
    const redact = await redactorOf(repo, env, recipe.secretNames);
    const acts = actsOfPeople(history);
    const commits = await commitStretches(repo, base, stretches, (stretch) => {
      const id = stretch.pass.trailers.Step;
      const { step, checkedBy } = work.tasks.find((task) => trailerValue(task.step.id) === id) ?? {};
      const isRework = stretches.find(({ pass }) => pass.trailers.Step === id) !== stretch;
      return squashMessage(stretch, {
        step,
        feature: recipe.name,
        isRework,
        isUnverified: !!step && !checkedBy,
        acts,
        redact,
      });
    });
    const tip = commits.at(-1)?.sha ?? base;
    const hasReport = (await findRecord(repo.stateDir, name)) !== undefined;
    return { ...(await createBranch(repo, tip, name, wanted)), runBranch: name, hasReport, base, commits };
  } finally {
    await lock.release();
  }
}

async function notOnRunBranch(repo: Repo): Promise<Refusal> {
  const patterns = ["refs/heads/harness/run-*", "refs/remotes/*/harness/run-*"];
  const list = ["for-each-ref", "--count=1", "--sort=-committerdate", "--format=%(refname)", ...patterns];
  const latest = /harness\/run-.*/.exec(await repo.git(list))?.[0];
  const next = latest ? `The latest is: git switch ${shellWord(latest)}` : "Make one with: hedera-harness run";
  return new Refusal(`squash works on the run branch that is checked out, and this is none. ${next}`);
}

async function requireWholeHistory(repo: Repo, { commits }: History): Promise<void> {
  if (!existsSync(join(repo.commonDir, "shallow"))) return;
  const base = commits.find(({ trailers }) => trailers.Base)?.trailers.Base?.split(" ")[0];
  if (base && commits[0]?.parent && (await resolveRevision(repo, base))) return;
  throw new Refusal("This shallow clone lacks the start of the run. Fetch it first: git fetch --unshallow");
}

/** A branch that exists may have been pushed or built on, so it is never moved. */
async function createBranch(
  repo: Repo,
  tip: string,
  runBranch: string,
  wanted: string | undefined,
): Promise<Pick<Squashed, "branch" | "isNew">> {
  const isValid = async (name: string): Promise<boolean> =>
    !/^(-|HEAD$|@$)/.test(name) && (await repo.tryGit(["check-ref-format", `refs/heads/${name}`])).ok;
  if (wanted !== undefined && (slugOfBranch(wanted) || !(await isValid(wanted))))
    throw new Refusal(`"${wanted}" cannot be the new branch's name. Give --branch another.`);
  for (let number = 1; ; number++) {
    const branch = wanted ?? `${squashBranchName(runBranch)}${number > 1 ? `-${number}` : ""}`;
    const existing = await resolveRevision(repo, `refs/heads/${branch}`);
    if (existing === tip) return { branch, isNew: false };
    if (existing && wanted) throw new Refusal(`${branch} exists and has other commits. Give --branch another name.`);
    if (existing) continue;
    const { ok, stderr } = await repo.tryGit(["update-ref", "-m", "hedera-harness", `refs/heads/${branch}`, tip, ""]);
    if (!ok) throw new Refusal(`Git cannot make ${branch}: ${stderr}\nGive --branch another name.`);
    return { branch, isNew: true };
  }
}
