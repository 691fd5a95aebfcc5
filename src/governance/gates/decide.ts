import { join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { EVENT_VERSION } from "../../core/events.ts";
import type { Gate, GateDecision } from "../../core/gate.ts";
import type { Environment } from "../../core/session.ts";
import { openRepo, type Repo } from "../../git/repo.ts";
import { RunBranch } from "../../git/run-branch.ts";
import { loadRecipe } from "../../recipe/load.ts";
import { journalOf, journalWriter } from "../../state/journal.ts";
import { lockBranch } from "../../state/lock.ts";
import { runStateDirOf } from "../../state/paths.ts";
import { findRecord } from "../../state/run-record.ts";
import { type History, isAttemptAt, readHistory, workCommit } from "../history.ts";
import { loadWork } from "../work.ts";
import { standingOf } from "./checkpoints.ts";
import { resolveChoice } from "./choice.ts";
import { decisionsIn, recordDecision } from "./decisions.ts";
import { heldEditsGate, heldEditsOfRun } from "./held-edits.ts";
import { clearPending, type PendingGate, readPending } from "./pending.ts";

/** In a fresh clone no run has paused yet, but the log and the plan say where one would. */
async function gateFromLog(
  repo: Repo,
  history: History,
  spec: string,
  approving: boolean,
): Promise<PendingGate | undefined> {
  const last = history.commits.findLast(({ trailers }) => trailers.Step);
  if (last?.trailers.Verdict !== "passed" || last.sha !== workCommit(history)) return undefined;
  const { recipe } = await loadRecipe({ path: join(repo.workspace, spec), workspace: repo.workspace });
  const work = await loadWork(recipe, repo.workspace, history);
  const checkpoints = work.checkpoints.filter(({ step, when }) => isAttemptAt(last, step) && when === "after");
  const final = work.tasks.at(-1)?.step.id;
  const held = await heldEditsOfRun(repo, history.tip, [history.branch], recipe);
  if (held && final && isAttemptAt(last, final)) checkpoints.push(await heldEditsGate(repo, held, history, final));
  for (const checkpoint of checkpoints) {
    const standing = await standingOf(checkpoint, work, history);
    // Work that was sent back can be given more instructions or rejected, but not approved until it returns.
    if (standing.kind !== "passed") return standing.kind === "revise" && approving ? undefined : standing.open;
  }
  return undefined;
}

/** Records a person's decision on the gate at which the current branch waits. `next` is the command that acts on it. */
export async function decide(
  workspace: string,
  env: Environment,
  typed: GateDecision,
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
    const logged = history.commits.findLast(({ trailers }) => trailers.Recipe)?.trailers.Recipe;
    const pending =
      (await readPending(repo, history.branch)) ??
      (logged ? await gateFromLog(repo, history, logged, typed.kind === "approve") : undefined);
    const spec = pending?.spec ?? logged;
    const next = spec && spec !== ".harness/spec.yaml" ? `hedera-harness run ${spec}` : "hedera-harness run";
    if (!pending) {
      throw new Refusal(`No gate is waiting on ${history.branch || "this commit"}. To reach the next one: ${next}`);
    }
    const { gate } = pending;
    if (typed.kind === "approve" && gate.type === "human-verify" && gate.commit !== workCommit(history)) {
      throw new Refusal(`The branch has changed since "${gate.title}" was shown. To see the gate again: ${next}`);
    }
    const decision = typed.kind === "approve" ? { ...typed, choice: resolveChoice(gate, typed.choice) } : typed;
    await clearPending(repo, history.branch);
    await recordDecision(branch, pending, decision);
    const record = await findRecord(repo.stateDir, branch.name);
    if (record) {
      const at = new Date().toISOString();
      journalWriter(journalOf(runStateDirOf(repo.stateDir, record.runId)))({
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
