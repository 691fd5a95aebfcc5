import type { OpenFinding } from "./outcome.ts";
import type { Step } from "./step.ts";

/** What a person needs in order to judge the work at a gate. */
export interface Review {
  /** Commands to type: one shows the changes, and one opens the app as it was judged. */
  diff: string;
  open?: string;
  /** `of` is a route or an assertion's id. */
  screenshots: { of: string; path: string }[];
  lastWords: string[];
}

/** A question that only a person can answer. */
export interface Gate {
  id: string;
  type: "human-verify" | "decision" | "human-action";
  title: string;
  /** What was done and what is awaited, a line each. */
  lines: string[];
  options?: string[];
  /** The commit that an approval would belong to. */
  commit: string;
  review?: Review;
}

/** Whether the agent raised the gate, with a question whose whole text is among the lines. */
export const isQuestion = ({ id }: Pick<Gate, "id">): boolean => /^question-\w+-\d+$/.test(id);

export type GateDecision =
  { kind: "approve"; choice?: string } | { kind: "revise"; text: string } | { kind: "reject"; reason?: string };

export type GateMoment =
  /** Before work on an undelivered step begins or continues. */
  | { at: "before-step"; step: Step }
  /** After a failed attempt's checkpoint, or after a turn that ended in a question. */
  | { at: "after-attempt"; step: Step; findings: readonly OpenFinding[] }
  /** After a step has passed, in this run or an earlier one. Asked again after each revision. */
  | { at: "after-step"; step: Step; last: boolean };

export type GateAnswer =
  /** `guidance` goes into the agent's next prompts. */
  | { kind: "proceed"; guidance?: string }
  /** Work on the step again with a fresh budget. */
  | { kind: "revise"; guidance: string }
  /** The gate has committed something that no check has seen. */
  | { kind: "recheck"; guidance?: never }
  | { kind: "pause"; gate: Gate }
  | { kind: "rejected"; reason: string };

/** A decision is committed, so what a person typed must lose its secrets first. */
export function redactDecision(decision: GateDecision, redact: (text: string) => string): GateDecision {
  if (decision.kind === "revise") return { ...decision, text: redact(decision.text) };
  if (decision.kind === "reject") return { ...decision, reason: decision.reason && redact(decision.reason) };
  return { ...decision, choice: decision.choice && redact(decision.choice) };
}
