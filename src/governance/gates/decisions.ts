import { parse, stringify } from "yaml";
import type { Gate, GateDecision } from "../../core/gate.ts";
import type { Commit } from "../../git/commits.ts";
import type { RunBranch } from "../../git/run-branch.ts";
import type { History } from "../history.ts";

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
  grants?: string[];
  /** The commits that were made after it. */
  since: Commit[];
}

/** An empty commit, whose body is YAML so that any text comes back as it was typed. */
export async function recordDecision(branch: RunBranch, open: OpenGate, decision: GateDecision): Promise<void> {
  const { gate, step, grants } = open;
  const said =
    decision.kind === "approve"
      ? { choice: decision.choice, grants }
      : { text: decision.kind === "revise" ? decision.text : decision.reason };
  await branch.commitFiles({
    subject: `harness: ${decision.kind} gate ${gate.id}`,
    body: stringify({ title: gate.title, type: gate.type, step, ...said }, { blockQuote: false, lineWidth: 0 }).trim(),
    trailers: { Gate: gate.id, Decision: decision.kind, "Gate-Commit": gate.commit },
  });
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

/** What people have told the agent: every choice so far, and the instructions given on this step. */
export function guidanceFrom(history: History, step: string): string[] {
  const lines = decisionsIn(history).flatMap((decision) => {
    const { kind, title, choice, text } = decision;
    if (kind === "revise") return decision.step === step ? [`At "${title}", a person asked for this: ${text}`] : [];
    if (kind !== "approve" || decision.grants || decision.gate.startsWith("conflict-")) return [];
    if (choice) return [`At "${title}", a person chose: ${choice}`];
    if (decision.type === "human-action") return [`A person has done this: ${title}`];
    return decision.type === "decision" ? [`At "${title}", a person said to go ahead as you think best.`] : [];
  });
  return [...new Set(lines)];
}
