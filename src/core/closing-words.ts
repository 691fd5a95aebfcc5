import type { HarnessEvent } from "./events.ts";

const MOST_TURNS = 10;

/**
 * What the agent said at the end of its latest stretch of work, oldest first. A repair's words count only if it came
 * last, and do not replace those of the turn that built the feature, which is where "needs an API key" is said.
 */
export function closingWords(events: readonly HarnessEvent[]): string[] {
  let turns: { words: string; attempt: number; isRepair: boolean }[] = [];
  let now = { attempt: 0, isRepair: false };
  let wasShown = false;
  for (const event of events) {
    if (event.type === "run.finished" || event.type === "gate.opened") wasShown = true;
    if (event.type === "attempt.started") now = { attempt: event.attempt, isRepair: event.kind === "repair" };
    if (event.type !== "agent.finished" || event.role !== "generator") continue;
    turns = wasShown ? [] : turns.filter(({ attempt, isRepair }) => !isRepair && attempt !== now.attempt);
    wasShown = false;
    if (event.lastWords) turns.push({ words: event.lastWords, ...now });
  }
  return [...new Set(turns.map(({ words }) => words))].slice(-MOST_TURNS);
}
