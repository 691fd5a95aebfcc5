import type { HarnessEvent } from "../core/events.ts";
import type { Step } from "../core/step.ts";
import { INTEGRITY } from "./integrity.ts";

/** The agent's answer, once it has had a turn after being told that it changed the user's tests or scripts. */
export function answerToObjection(events: readonly HarnessEvent[], step: Step): { reason?: string } | undefined {
  let wasRaised = false;
  let answer: { reason?: string } | undefined;
  for (const event of events) {
    if (event.type === "attempt.finished") {
      if (event.passed || event.step !== step.id) answer = undefined;
      wasRaised = event.step === step.id && event.open.some(({ check }) => check === INTEGRITY);
    } else if (wasRaised && event.type === "agent.finished" && event.role === "generator") {
      answer = { reason: event.lastWords };
    }
  }
  return answer;
}

/** The checks that have ended in a fault since the last verdict. */
export function faultedChecks(events: readonly HarnessEvent[]): string[] {
  return events
    .slice(events.findLastIndex(({ type }) => type === "attempt.finished") + 1)
    .flatMap((event) => (event.type === "check.finished" && event.result === "fault" ? [event.check] : []));
}
