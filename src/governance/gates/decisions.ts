import { parse, stringify } from "yaml";
import type { Gate, GateDecision } from "../../core/gate.ts";
import type { Step } from "../../core/step.ts";
import type { Commit } from "../../git/commits.ts";
import type { RunBranch } from "../../git/run-branch.ts";
import type { Recipe } from "../../recipe/types.ts";
import { type History, isAttemptAt } from "../history.ts";
import { nextRevision, printRevisions, revisionsAt, revisionsPath } from "../requests/revisions.ts";

/** A gate, with what a decision on it has to remember. */
export interface OpenGate {
  gate: Gate;
  /** The step that a revision reworks, or that the grants are for. */
  step: string;
  /** What an approval lets through. */
  grants?: string[];
}

export interface Decision {
  gate: string;
  kind: GateDecision["kind"];
  step: string;
  title: string;
  type: Gate["type"];
  choice?: string;
  /** The instructions of a revision, or the reason for a rejection. */
  text?: string;
  /** Its id among the feature's revisions. An answer to the agent has none. */
  revision?: string;
  grants?: string[];
  /** The commits that were made after it. */
  since: Commit[];
}

/** Whether a gate puts the work before a person. The others put a question, an escalation or a conflict. */
export const isReviewGate = (id: string): boolean => !/^(question|request|conflict)-[^/]*$/.test(id);

/**
 * A commit whose body is YAML, so that any text comes back as it was typed. It is empty, except that a revision of the
 * work is added to the feature's own.
 */
export async function recordDecision(
  branch: RunBranch,
  recipe: Recipe | undefined,
  { gate, step, grants }: OpenGate,
  decision: GateDecision,
): Promise<void> {
  const files = new Map<string, string>();
  let revision: string | undefined;
  if (recipe && decision.kind === "revise" && isReviewGate(gate.id)) {
    const earlier = await revisionsAt(branch.repo, await branch.tip(), recipe);
    const added = nextRevision(earlier, step, decision.text);
    files.set(revisionsPath(recipe, branch.repo.workspace), printRevisions([...earlier, added]));
    revision = added.id;
  }
  const said =
    decision.kind === "approve"
      ? { choice: decision.choice, grants }
      : { text: decision.kind === "revise" ? decision.text : decision.reason, revision };
  await branch.commitFiles(
    {
      subject: `harness: ${decision.kind} gate ${gate.id}`,
      body: stringify(
        { title: gate.title, type: gate.type, step, ...said },
        { blockQuote: false, lineWidth: 0 },
      ).trim(),
      trailers: { Gate: gate.id, Decision: decision.kind, "Gate-Commit": gate.commit },
    },
    files,
  );
}

/** This run's decisions, oldest first. */
export function decisionsIn({ commits }: History): Decision[] {
  return commits.flatMap(({ trailers, message }, at) => {
    if (!trailers.Gate) return [];
    const said = parse(message.trimEnd().split("\n\n").slice(1, -1).join("\n\n"));
    return [{ ...said, gate: trailers.Gate, kind: trailers.Decision, since: commits.slice(at + 1) }];
  });
}

export function decisionOn(history: History, gate: string): Decision | undefined {
  return decisionsIn(history).findLast((decision) => decision.gate === gate);
}

/** The newest decision that sent this step back, unless its revision has been withdrawn. */
export function lastRevision(history: History, step: Step): Decision | undefined {
  const own = step.revisions?.filter((revision) => revision.step === step.id) ?? [];
  return decisionsIn(history).findLast(({ revision }) => own.some(({ id }) => id === revision));
}

/** Whether the agent has yet to work on a step since this decision. */
export function isOwed(decision: Decision | undefined, step: string): boolean {
  const isRework = (commit: Commit): boolean => isAttemptAt(commit, step) && commit.trailers.Kind !== "recheck";
  return decision !== undefined && !decision.since.some(isRework);
}

/** What people have told the agent: every choice so far, and the answers given on this step. */
export function guidanceFrom(history: History, step: string): string[] {
  const lines = decisionsIn(history).flatMap((decision) => {
    const { kind, title, choice, text } = decision;
    if (kind === "revise")
      return decision.step === step && !decision.revision ? [`At "${title}", a person asked for this: ${text}`] : [];
    if (kind !== "approve" || decision.grants || decision.gate.startsWith("conflict-")) return [];
    if (choice) return [`At "${title}", a person chose: ${choice}`];
    if (decision.type === "human-action") return [`A person has done this: ${title}`];
    return decision.type === "decision" ? [`At "${title}", a person said to go ahead as you think best.`] : [];
  });
  return [...new Set(lines)];
}
