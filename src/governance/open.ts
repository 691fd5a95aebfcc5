import { join } from "node:path";
import type { Check } from "../core/check.ts";
import type { GateAnswer, GateMoment } from "../core/gate.ts";
import type { Environment, Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { findRepo, resolveRevision } from "../git/repo.ts";
import { RunBranch } from "../git/run-branch.ts";
import { briefProblem } from "../recipe/brief.ts";
import type { Recipe } from "../recipe/types.ts";
import { artifactMatcher } from "./artifacts/templates.ts";
import { boundaryCheck } from "./boundary/check.ts";
import { Desk } from "./boundary/desk.ts";
import { type Context, loadContext } from "./context.ts";
import { type Ask, consult } from "./gates/consult.ts";
import { type HeldEdits, heldEditsOfRun } from "./gates/held-edits.ts";
import { type AgentGuard, guardTurn, policyFor } from "./guard.ts";
import { deliveredPaths, readHistory } from "./history.ts";
import { outputCheck, outputsAmong } from "./output.ts";
import { isStarterPlan } from "./presets.ts";
import { addRequests } from "./requests/requests.ts";
import { revisionsOnDisk } from "./requests/revisions.ts";
import { skillInputs } from "./skill.ts";
import { loadWork, type Work } from "./work.ts";

export interface Governance {
  steps: Step[];
  /** For the skills resolver. */
  skills: string[];
  /** `workspace` is the folder in which they look. */
  checks(step: Step, workspace: string): Check[];
  /** Called before each turn of the generator, with the session of its workspace. */
  forAgent(step: Step, inWorkspace: Session): Promise<AgentGuard>;
  consult(moment: GateMoment): Promise<GateAnswer>;
  /** The edits to the user's tests and scripts that the run will put to a person at its end. */
  heldEdits(): Promise<HeldEdits | undefined>;
}

async function currentWork(recipe: Recipe, workspace: string, env: Environment): Promise<Work> {
  const repo = recipe.governance.governed ? await findRepo(workspace, env) : undefined;
  const name = repo && (await resolveRevision(repo, "HEAD")) && (await repo.branch());
  return loadWork(recipe, workspace, repo && name ? await readHistory(new RunBranch(repo, name)) : undefined);
}

async function contextsOf(recipe: Recipe, workspace: string, work: Work): Promise<Map<string, Context>> {
  const contexts = new Map<string, Context>();
  for (const plan of work.plans) {
    const context = await loadContext(recipe, workspace, plan);
    for (const { step } of plan.tasks) contexts.set(step.id, context);
  }
  return contexts;
}

/** Refuses a faulty plan or a missing context file before anything is changed. It returns the plan files. */
export async function checkGovernance(recipe: Recipe, workspace: string, env: Environment): Promise<string[]> {
  const work = await currentWork(recipe, workspace, env);
  await Promise.all([contextsOf(recipe, workspace, work), revisionsOnDisk(recipe, workspace)]);
  return work.plans.flatMap(({ path }) => (path ? [join(workspace, path)] : []));
}

/** Why there is nothing to start an agent on, if there is not: `briefProblem`, for plans too. */
export async function workProblem(recipe: Recipe, workspace: string, env: Environment): Promise<string | undefined> {
  const { idle, tasks, plans } = await currentWork(recipe, workspace, env);
  const starter = await Promise.all(plans.map(({ path }) => path && isStarterPlan(join(workspace, path))));
  const unwritten = plans[starter.indexOf(true)]?.path;
  if (unwritten) return `${unwritten} is still the placeholder that init wrote. Write your tasks in it first.`;
  return idle ?? briefProblem({ ...recipe, increments: tasks.map(({ step }) => step) });
}

/** The declared artifacts that this run has written. An uncommitted edit to one is a conflict to settle, and not dirt. */
export async function writtenArtifacts(branch: RunBranch, { governance }: Recipe): Promise<string[]> {
  if (governance.artifacts.length === 0) return [];
  return (await deliveredPaths(await readHistory(branch))).filter(artifactMatcher(governance.artifacts));
}

/** Without a `branch`, as in `validate`, there is nothing to guard and nobody to ask. */
export async function openGovernance(
  session: Session,
  { branch, baseBranch, ask }: { branch?: RunBranch; baseBranch?: string; ask?: Ask },
): Promise<Governance> {
  const { recipe, workspace, emit } = session;
  const { governed, output } = recipe.governance;
  const work = await currentWork(recipe, workspace, session.env);
  const steps = work.tasks.map(({ step }) => step);
  const contexts = await contextsOf(recipe, workspace, work);
  const refreshRequests = await addRequests(session, steps, branch);
  for (const name of new Set([...contexts.values()].flatMap(({ missing }) => missing))) {
    emit({ type: "notice", kind: "skipped", message: `The context file ${name} is not there, so it is not loaded.` });
  }
  const unverified = new Set(work.tasks.filter(({ checkedBy }) => !checkedBy).map(({ step }) => step));
  const policyOf = async (step: Step) =>
    policyFor(session, work, step, governed && branch ? await readHistory(branch) : undefined);
  const heldEdits = async (): Promise<HeldEdits | undefined> =>
    branch && heldEditsOfRun(branch.repo, await branch.tip(), [branch.name, baseBranch], recipe);

  return {
    steps,
    heldEdits,
    skills: await skillInputs(session),
    checks(step, folder) {
      if (!governed) return [];
      const boundary = boundaryCheck(new Desk(session.runStateDir, step.id), () => policyOf(step), emit);
      if (!output.format && output.sections.length === 0) return [boundary];
      const overdue = async () =>
        !!branch &&
        step === steps.at(-1) &&
        outputsAmong(await deliveredPaths(await readHistory(branch)), recipe.governance).length === 0;
      return [boundary, outputCheck(recipe.governance, folder, overdue)];
    },
    async forAgent(step, inWorkspace) {
      const policy = { ...(await policyOf(step)), workspace: inWorkspace.workspace };
      return guardTurn(inWorkspace, step, { repo: branch?.repo, policy, context: contexts.get(step.id) });
    },
    async consult(moment) {
      if (moment.at === "after-step" && unverified.delete(moment.step)) {
        const message = `"${moment.step.title}" is unverified: it has no verify command, and no evaluator judged it.`;
        emit({ type: "notice", kind: "review", message });
      }
      const held = moment.at === "after-attempt" ? undefined : await heldEdits();
      if (branch && (governed || held)) return consult({ session, branch, work, ask, held, refreshRequests }, moment);
      return { kind: "proceed" };
    },
  };
}
