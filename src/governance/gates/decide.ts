import { resolve } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { EVENT_VERSION } from "../../core/events.ts";
import { relativePath } from "../../core/files.ts";
import { type Gate, type GateDecision, redactDecision } from "../../core/gate.ts";
import type { Environment } from "../../core/session.ts";
import { shellWord } from "../../core/text.ts";
import { harnessCommits } from "../../git/commits.ts";
import { openRepo, type Repo } from "../../git/repo.ts";
import { RunBranch, slugOfBranch } from "../../git/run-branch.ts";
import { deliveryOf } from "../../git/step-history.ts";
import { loadRecipe } from "../../recipe/load.ts";
import type { Recipe } from "../../recipe/types.ts";
import { journalOf, journalWriter, readJournal } from "../../state/journal.ts";
import { lockBranch } from "../../state/lock.ts";
import { runStateDirOf } from "../../state/paths.ts";
import { findRecord } from "../../state/run-record.ts";
import { type History, isAttemptAt, readHistory, workCommit } from "../history.ts";
import { attachRevisions, revisionsPath } from "../requests/revisions.ts";
import { loadWork, type Work } from "../work.ts";
import { gatesAt, standingOf } from "./checkpoints.ts";
import { resolveChoice } from "./choice.ts";
import { decisionsIn, recordDecision } from "./decisions.ts";
import { heldEditsOfRun } from "./held-edits.ts";
import { clearPending, type PendingGate, readPending } from "./pending.ts";

/** The gate that a revision is recorded at when the run waits at none. */
const AT_ANY_TIME = "result";

interface Feature {
  recipe: Recipe;
  work: Work;
}

async function loadFeature(repo: Repo, history: History, spec: string): Promise<Feature> {
  const { recipe } = await loadRecipe({ path: resolve(repo.workspace, spec), workspace: repo.workspace });
  const work = await loadWork(recipe, repo.workspace, history);
  await attachRevisions(
    repo,
    history.tip,
    recipe,
    work.tasks.map(({ step }) => step),
  );
  return { recipe, work };
}

/** A run that has committed no attempt yet names its recipe only in its journal. */
async function specOfRun(history: History, journal: string | undefined): Promise<string | undefined> {
  const logged = history.commits.findLast(({ trailers }) => trailers.Recipe)?.trailers.Recipe;
  if (logged || !journal) return logged;
  const start = (await readJournal(journal)).findLast((event) => event.type === "run.started");
  return start && relativePath(start.workspace, start.recipePath);
}

/** With no gate, a revision goes to the step that the run stopped in, or else to its last. */
async function resultAsGate(repo: Repo, history: History, { work }: Feature): Promise<PendingGate | undefined> {
  const commits = await harnessCommits(repo, history.tip);
  const { step } = work.tasks.find((task) => !deliveryOf(commits, task.step)) ?? work.tasks.at(-1) ?? {};
  if (!step) return undefined;
  const gate: Gate = {
    id: AT_ANY_TIME,
    type: "human-verify",
    title: step.title,
    lines: [],
    commit: workCommit(history),
  };
  return { gate, step: step.id };
}

/** The revision is added to the committed file, which the checkout could then not follow. */
async function refuseUncommittedRevisions(repo: Repo, { recipe }: Feature): Promise<void> {
  const path = revisionsPath(recipe, repo.workspace);
  if (!(await repo.git(["status", "--porcelain", "--", repo.toRepoPath(path)]))) return;
  throw new Refusal(`${path} has uncommitted changes. Commit them, then revise again.`);
}

/** In a fresh clone no run has paused yet, but the log and the plan say where one would. */
async function gateFromLog(
  repo: Repo,
  history: History,
  { recipe, work }: Feature,
  approving: boolean,
): Promise<PendingGate | undefined> {
  const last = history.commits.findLast(({ trailers }) => trailers.Step);
  if (last?.trailers.Verdict !== "passed" || last.sha !== workCommit(history)) return undefined;
  const step = work.tasks.find((task) => isAttemptAt(last, task.step.id))?.step.id;
  if (!step) return undefined;
  const held = await heldEditsOfRun(repo, history.tip, [history.branch], recipe);
  for (const checkpoint of await gatesAt(repo, history, work, { step, when: "after", held })) {
    const standing = await standingOf(checkpoint, work, history);
    // Work that was sent back can be given more instructions or rejected, but not approved until it returns.
    if (standing.kind !== "passed") return standing.kind === "revise" && approving ? undefined : standing.open;
  }
  return undefined;
}

/**
 * Records a person's decision on the gate at which the current branch waits. A revision needs no gate. `next` is the
 * command that acts on it.
 */
export async function decide(
  workspace: string,
  env: Environment,
  typed: GateDecision,
  redactorOf: (repo: Repo, recipe: Recipe) => Promise<(text: string) => string>,
): Promise<{ gate: Gate; next: string }> {
  const repo = await openRepo(workspace, env);
  const branch = new RunBranch(repo, (await repo.branch()) ?? "");
  // A run holds this lock for as long as its agent lives, so the agent cannot answer its own gate.
  const lock = await lockBranch(repo, branch.name);
  try {
    const history = await readHistory(branch);
    const rejection = decisionsIn(history).find(({ kind }) => kind === "reject");
    if (rejection)
      throw new Refusal(
        `This run was rejected at "${rejection.title}". To start over, switch to the branch that it came from and run again.`,
      );
    const record = await findRecord(repo.stateDir, branch.name);
    const journal = record && journalOf(runStateDirOf(repo.stateDir, record.runId));
    const shown = await readPending(repo, history.branch);
    const spec = shown?.spec ?? (await specOfRun(history, journal));
    const next = `hedera-harness run${spec && spec !== ".harness/spec.yaml" ? ` ${shellWord(spec)}` : ""}`;
    const revises = typed.kind === "revise";
    const hasText = typed.kind === "approve" ? !!typed.choice : revises || !!typed.reason;
    const feature = spec && (hasText || !shown) ? await loadFeature(repo, history, spec) : undefined;
    let pending = shown ?? (feature && (await gateFromLog(repo, history, feature, typed.kind === "approve")));
    if (revises && feature) {
      await refuseUncommittedRevisions(repo, feature);
      pending ??= await resultAsGate(repo, history, feature);
    }
    if (!pending) {
      const here = history.branch || "this commit";
      throw new Refusal(
        revises && !slugOfBranch(history.branch)
          ? `${here} is not a run branch, so it has no work to revise. Switch to one (git branch --all --list "*harness/run-*"). For a feature that is merged, edit its brief and run again.`
          : `No gate is waiting on ${here}. To reach the next one: ${next}`,
      );
    }
    const { gate } = pending;
    if (typed.kind === "approve" && gate.type === "human-verify" && gate.commit !== workCommit(history)) {
      throw new Refusal(`The branch has changed since "${gate.title}" was shown. To see the gate again: ${next}`);
    }
    const resolved = typed.kind === "approve" ? { ...typed, choice: resolveChoice(gate, typed.choice) } : typed;
    const decision = hasText && feature ? redactDecision(resolved, await redactorOf(repo, feature.recipe)) : resolved;
    await clearPending(repo, history.branch);
    await recordDecision(branch, feature?.recipe, pending, decision);
    if (journal) {
      const at = new Date().toISOString();
      journalWriter(journal)({
        v: EVENT_VERSION,
        at,
        type: "gate.decided",
        gate: gate.id,
        decision,
      });
    }
    return { gate, next };
  } finally {
    await lock.release();
  }
}
