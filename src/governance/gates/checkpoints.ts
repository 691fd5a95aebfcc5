import type { Gate } from "../../core/gate.ts";
import { listSome } from "../../core/text.ts";
import type { Repo } from "../../git/repo.ts";
import { type History, isAttemptAt, workCommit } from "../history.ts";
import type { Checkpoint, Work } from "../work.ts";
import { type Decision, decisionOn, decisionsIn, isOwed, lastRevision, type OpenGate } from "./decisions.ts";
import { type HeldEdits, heldEditsGate } from "./held-edits.ts";
import { unreviewed } from "./review.ts";

/** `revise`: a revision was asked for and has not been delivered. */
export type Standing = { kind: "passed" } | { kind: "open" | "revise"; open: OpenGate };

/** An approval is of one commit. It lapses if the work changes before the run has moved on to a later step. */
async function approvalHolds(decision: Decision, history: History, laterSteps: string[]): Promise<boolean> {
  if (decision.since.some((commit) => laterSteps.some((step) => isAttemptAt(commit, step)))) return true;
  for (const commit of decision.since) {
    const bookkeeping = commit.trailers.Record && !commit.trailers.Record.startsWith("conflict-");
    if (!bookkeeping && (await history.changedBy(commit)).length > 0) return false;
  }
  return true;
}

/** The tasks delivered since a person last looked, each with its commit and files. */
async function doneLines(history: History, work: Work, decided: Decision | undefined): Promise<string[]> {
  const recent = unreviewed(history);
  const lines: string[] = [];
  for (const { step, checkedBy } of work.tasks) {
    const commits = recent.filter((commit) => isAttemptAt(commit, step.id));
    const files = [...new Set((await Promise.all(commits.map(history.changedBy))).flat())];
    const how = checkedBy ? "" : ", unverified";
    const sha = commits.at(-1)?.sha.slice(0, 7);
    if (sha) lines.push(`Done: ${step.title} (${sha}${how}): ${listSome(files, 8) || "no files changed"}`);
  }
  if (decided?.kind === "approve") lines.push("The work has changed since it was approved.");
  const asked = decisionsIn({ ...history, commits: recent }).filter(({ revision }) => revision);
  const texts = [...asked, ...(decided?.kind === "revise" ? [decided] : [])].map(({ text }) => text);
  lines.push(...[...new Set(texts)].map((text) => `You asked for: ${text}`));
  return lines;
}

/** The gates on one side of a step, in order. Edits that are `held` are put to a person after the run's last step. */
export async function gatesAt(
  repo: Repo,
  history: History,
  work: Work,
  { step, when, held }: Pick<Checkpoint, "step" | "when"> & { held: HeldEdits | undefined },
): Promise<Checkpoint[]> {
  const gates = work.checkpoints.filter((gate) => gate.step === step && gate.when === when);
  const isEnd = when === "after" && step === work.tasks.at(-1)?.step.id;
  return held && isEnd ? [...gates, await heldEditsGate(repo, held, history, step)] : gates;
}

/** Where a plan's or a trigger's gate stands, from the git log alone. */
export async function standingOf(checkpoint: Checkpoint, work: Work, history: History): Promise<Standing> {
  const { step, when, ...described } = checkpoint;
  const decision = decisionOn(history, checkpoint.id);
  if (decision?.kind === "approve") {
    const ids = work.tasks.map((task) => task.step.id);
    const later = ids.slice(ids.indexOf(step) + (when === "after" ? 1 : 0));
    // A choice, or a thing that a person has done, stays true whatever is committed afterwards.
    if (checkpoint.type !== "human-verify" || (await approvalHolds(decision, history, later)))
      return { kind: "passed" };
  }
  const task = work.tasks.find((each) => each.step.id === step);
  // Earlier releases kept a revision in its decision alone.
  const sentBack =
    decision?.kind === "revise" && !decision.revision ? decision : task && lastRevision(history, task.step);
  const owed = when === "after" && isOwed(sentBack, step);
  const lines = [...(await doneLines(history, work, decision)), ...checkpoint.lines];
  const gate: Gate = { ...described, lines, commit: workCommit(history) };
  return { kind: owed ? "revise" : "open", open: { gate, step } };
}
