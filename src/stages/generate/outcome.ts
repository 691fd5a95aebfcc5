import type { AgentResult } from "../../agents/types.ts";
import type { Fault } from "../../core/errors.ts";
import { outcomeOf } from "../../core/outcome.ts";
import { listSome, oneLine } from "../../core/text.ts";
import type { TurnOutcome } from "../../engine/ports.ts";

export interface TurnEffects {
  changedSomething: boolean;
  /** It was told, in this turn's prompt, that its last turn had changed nothing. */
  wasTold: boolean;
  /** It has left a request for a gate, where a person will answer it. */
  awaitsPerson: boolean;
  /** Present if the turn was to make a revision: the file that keeps it. */
  revisionIn?: string;
}

const fault = (fault: Fault): TurnOutcome => ({ kind: "fault", fault });

/** A program that fails says nothing about the app, so that is a fault and costs no attempt. */
export function outcomeOfTurn(result: AgentResult, effects: TurnEffects): TurnOutcome {
  if (result.kind === "fault") return result;
  if (result.kind === "done") return effects.changedSomething ? { kind: "pass" } : outcomeOfIdleTurn(result, effects);
  const { reason, message, details, log } = result;
  if (reason === "timeout" || (reason === "idle" && effects.changedSomething)) {
    return outcomeOf([{ id: "generator-timeout", category: "agent", message, details, log }]);
  }
  const remedy = "No attempt was spent, and its work is kept. Fix what it reports, then run again to continue.";
  return fault({ cause: message, details, log, remedy });
}

function outcomeOfIdleTurn(
  { denied, lastWords, modelAnswered, log }: Extract<AgentResult, { kind: "done" }>,
  { wasTold, awaitsPerson, revisionIn }: TurnEffects,
): TurnOutcome {
  if (denied?.length) {
    const cause = `The agent was denied permission to use ${listSome(denied)}, and changed nothing.`;
    return fault({ cause, remedy: "Allow that in its settings or in generator.args, then run again." });
  }
  // Words that no model is known to have written may be any error. A model's own question gets one repair, since
  // it is often only "Shall I go on?".
  const asksAgain = wasTold && /[?？]\W*(\s|$)/.test(lastWords ?? "");
  if (!lastWords || awaitsPerson || (modelAnswered && !asksAgain && !revisionIn)) return { kind: "pass" };
  const line = oneLine(lastWords, Infinity);
  const cause = `No change: the agent stopped without building anything. It said: ${line.length > 200 ? `…${line.slice(-200)}` : line}`;
  // An agent that declines a revision has been asked to say what stands in its way, which no repair can remove.
  const remedy = revisionIn
    ? `No attempt was spent on this turn. If a check stands in the way, change it and commit. Or say more with revise, or withdraw the request by deleting it from ${revisionIn}. Then run again.`
    : "No attempt was spent on this turn. If that is a question, answer it in the brief and commit; if it is an error, fix it. Then run again to continue.";
  return { kind: "pass", ifEmpty: { cause, details: line.length > 200 ? lastWords : undefined, log, remedy } };
}
