import { resolve } from "node:path";
import { type GateDecision, isQuestion } from "../core/gate.ts";
import { decide } from "../governance/gates/decide.ts";
import { print } from "../report/terminal/printer.ts";
import { redactorOf } from "../run/session.ts";

const VERBS = { approve: "Approved", revise: "Sent back", reject: "Rejected" };

/** What `approve`, `revise` and `reject` share. */
export async function answerGate(workspace: string | undefined, decision: GateDecision): Promise<number> {
  const { gate, next } = await decide(resolve(workspace ?? "."), process.env, decision, (repo, recipe) =>
    redactorOf(repo, recipe, process.env),
  );
  const after = decision.kind === "reject" ? "The run ends here. Its work stays on this branch." : `Next: ${next}`;
  const verb = isQuestion(gate) && decision.kind !== "reject" ? "Answered" : VERBS[decision.kind];
  print([{ text: `${verb}: ${gate.title} (at ${gate.commit.slice(0, 7)})` }, { text: after }]);
  return 0;
}
