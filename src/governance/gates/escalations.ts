import type { Gate } from "../../core/gate.ts";
import { listSome, oneLine } from "../../core/text.ts";
import { actionName, describeAction } from "../boundary/action.ts";
import type { Desk } from "../boundary/desk.ts";
import { grantOf } from "../boundary/policy.ts";
import { type History, workCommit } from "../history.ts";
import { decisionOn, type OpenGate } from "./decisions.ts";

/** The first thing on the desk that nobody has answered, or else what the agent should now be told. */
export async function escalationOn(
  desk: Desk,
  step: string,
  history: History,
): Promise<{ open?: OpenGate; guidance: string[] }> {
  const [turn, requests, questions] = await Promise.all([desk.turn(), desk.readRequests(), desk.readQuestions()]);
  const commit = workCommit(history);
  for (const [at, { text, options }] of questions.entries()) {
    const id = `question-${turn}-${at + 1}`;
    if (decisionOn(history, id)) continue;
    const lines = ["The agent asks:", ...text.split("\n")];
    const gate: Gate = { id, type: "decision", title: oneLine(text), lines, commit };
    return { open: { gate: options.length > 0 ? { ...gate, options } : gate, step }, guidance: [] };
  }
  if (requests.length === 0) return { guidance: [] };

  // The count is in the id, so that an answer never covers a request that came after it.
  const id = `request-${turn}-${requests.length}`;
  const decision = decisionOn(history, id);
  const actions = requests.map(({ action }) => action);
  if (decision) {
    const answer =
      decision.kind === "approve"
        ? "A person has approved these actions. They were refused or undone before, so do them now, exactly as written:"
        : "A person has declined these actions. Do the work without them:";
    return { guidance: [[answer, ...actions.map((action) => `- ${describeAction(action)}`)].join("\n")] };
  }
  const gate: Gate = {
    id,
    type: requests.some((request) => request.gate === "human-action") ? "human-action" : "decision",
    title: `Let the agent use ${listSome([...new Set(actions.map(actionName))])}?`,
    lines: [
      ...requests.map(({ reason }) => reason),
      "Approve to allow exactly this for the current task, or revise to say what to do instead.",
    ],
    commit,
  };
  return { open: { gate, step, grants: actions.map(grantOf) }, guidance: [] };
}
