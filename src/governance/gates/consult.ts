import { relativePath } from "../../core/files.ts";
import type { Gate, GateAnswer, GateDecision, GateMoment } from "../../core/gate.ts";
import { redactDecision } from "../../core/gate.ts";
import type { Session } from "../../core/session.ts";
import type { Repo } from "../../git/repo.ts";
import type { RunBranch } from "../../git/run-branch.ts";
import { deliveryOf } from "../../git/step-history.ts";
import { journalOf, readJournal } from "../../state/journal.ts";
import { conflictGate, findConflict, resolveConflict } from "../artifacts/conflicts.ts";
import { finishPlan } from "../artifacts/finish.ts";
import { artifactMatcher } from "../artifacts/templates.ts";
import { Desk } from "../boundary/desk.ts";
import { type History, readHistory, workCommit } from "../history.ts";
import { foldRevision } from "../one-commit.ts";
import type { Work } from "../work.ts";
import { gatesAt, standingOf } from "./checkpoints.ts";
import {
  decisionOn,
  decisionsIn,
  guidanceFrom,
  isOwed,
  isReviewGate,
  lastRevision,
  type OpenGate,
  recordDecision,
} from "./decisions.ts";
import { escalationOn } from "./escalations.ts";
import type { HeldEdits } from "./held-edits.ts";
import { clearPending, writePending } from "./pending.ts";
import { reviewOf } from "./review.ts";

export type Ask = (gate: Gate) => Promise<GateDecision | undefined>;

export interface Governed {
  session: Session;
  branch: RunBranch;
  work: Work;
  ask?: Ask;
  held?: HeldEdits;
  /** Gives the steps a revision that has just been recorded. */
  refreshRequests(): Promise<void>;
}

type Assessment = Exclude<GateAnswer, { kind: "pause" }> | { kind: "open"; open: OpenGate };

async function assessConflicts(governed: Governed, history: History, step: string): Promise<Assessment | undefined> {
  const { session, branch } = governed;
  const { artifacts } = session.recipe.governance;
  if (artifacts.length === 0) return undefined;
  const events = await readJournal(journalOf(session.runStateDir));
  const shown = events.flatMap((event) => (event.type === "gate.opened" ? [event.gate] : []));
  const conflict = await findConflict(branch.repo, history, artifactMatcher(artifacts), shown);
  if (!conflict) return undefined;
  const decision = decisionOn(history, conflict.id);
  if (decision?.kind !== "approve") {
    return { kind: "open", open: { gate: await conflictGate(conflict, history, session.runDir), step } };
  }
  await resolveConflict(branch, conflict, decision.choice);
  return { kind: "recheck" };
}

async function assess(governed: Governed, history: History, moment: GateMoment): Promise<Assessment> {
  const { session, branch, work, held } = governed;
  const step = moment.step.id;
  const rejection = decisionsIn(history).find(({ kind }) => kind === "reject");
  if (rejection) {
    return {
      kind: "rejected",
      reason: `Rejected at "${rejection.title}"${rejection.text ? `: ${rejection.text}` : "."}`,
    };
  }
  const escalation = await escalationOn(new Desk(session.runStateDir, step), step, history);
  if (escalation.open) return { kind: "open", open: escalation.open };
  const guidance = [...guidanceFrom(history, step), ...escalation.guidance].join("\n\n");
  if (moment.at === "after-attempt") return { kind: "proceed", guidance: guidance || undefined };

  const when = moment.at === "before-step" ? "before" : "after";
  let waiting: Assessment | undefined;
  for (const checkpoint of await gatesAt(branch.repo, history, work, { step, when, held })) {
    const standing = await standingOf(checkpoint, work, history);
    if (standing.kind === "passed") continue;
    waiting = standing.kind === "open" ? { kind: "open", open: standing.open } : { kind: "revise", guidance };
    break;
  }
  // A step that the run merely passes on its way to a later one is no place to commit a resolution.
  const isFront = waiting || moment.at === "before-step" || moment.last;
  const conflict = isFront ? await assessConflicts(governed, history, step) : undefined;
  // Guidance would start the agent, and a delivered step that someone has since committed on needs only its checks.
  const isDelivered =
    deliveryOf(history.commits.toReversed(), moment.step) && !isOwed(lastRevision(history, moment.step), step);
  return conflict ?? waiting ?? { kind: "proceed", guidance: (!isDelivered && guidance) || undefined };
}

/** A plan ends with its last step. One that has only checkpoints ends with the step that they are attached to. */
async function finishPlansAt({ session, branch, work }: Governed, step: string, history: History): Promise<void> {
  const { emit, recipe } = session;
  let last = work.tasks[0];
  for (const plan of work.plans) {
    last = plan.tasks.at(-1) ?? last;
    if (last?.step.id === step) await finishPlan(plan, { branch, history, config: recipe.governance, emit });
  }
}

/** Not while a conflict is open, since its versions are found from the commits as they were made. */
async function foldsRevision(repo: Repo, history: History, moment: GateMoment, answer: Assessment): Promise<boolean> {
  const isSettled =
    answer.kind === "proceed" || (answer.kind === "open" && !answer.open.gate.id.startsWith("conflict-"));
  if (moment.at !== "after-step" || !moment.step.commitSubject || !isSettled) return false;
  return foldRevision(repo, history, moment.step.id);
}

export async function consult(governed: Governed, moment: GateMoment): Promise<GateAnswer> {
  const { session, branch, ask } = governed;
  const { repo } = branch;
  for (;;) {
    const history = await readHistory(branch);
    const answer = await assess(governed, history, moment);
    if (await foldsRevision(repo, history, moment, answer)) continue;
    // Before a step, the checks are about to run anyway.
    if (answer.kind === "recheck" && moment.at === "before-step") continue;
    if (answer.kind !== "open") {
      await clearPending(repo, history.branch);
      if (answer.kind === "proceed" && moment.at === "after-step")
        await finishPlansAt(governed, moment.step.id, history);
      return answer;
    }
    // The agent's words end up in the title, and the title in a commit.
    const gate = { ...answer.open.gate, title: session.supervisor.redact(answer.open.gate.title) };
    const review = isReviewGate(gate.id) ? await reviewOf(session, history) : undefined;
    const open = { ...answer.open, gate: { ...gate, lines: gate.lines.map(session.supervisor.redact), review } };
    const spec = relativePath(session.workspace, session.recipe.path);
    await writePending(repo, history.branch, { ...open, spec });
    if (ask) session.emit({ type: "gate.opened", gate: open.gate });
    const decision = await ask?.(open.gate);
    if (!decision) return { kind: "pause", gate: open.gate };
    // A commit made while the question stood is not the one that was shown.
    if (decision.kind === "approve" && workCommit(await readHistory(branch)) !== gate.commit) continue;
    await recordDecision(branch, session.recipe, open, redactDecision(decision, session.supervisor.redact));
    await governed.refreshRequests();
    session.emit({ type: "gate.decided", gate: gate.id, decision });
  }
}
