import type { HarnessEvent, Usage } from "../core/events.ts";
import { count } from "../core/text.ts";
import { summarize } from "./fold.ts";
import type { AgentCall } from "./summary.ts";

/** Each figure sums the calls that gave one, and is absent if none did. */
export interface Spend extends Usage {
  calls: number;
  /** Calls that did not say what they cost. */
  unpriced: number;
}

export function spendOf(calls: readonly Pick<AgentCall, "usage">[]): Spend {
  const sum = (figure: keyof Usage): number | undefined => {
    const known = calls.flatMap(({ usage }) => usage?.[figure] ?? []);
    // Rounded, so that 0.7 + 0.1 reaches a budget of 0.8.
    return known.length > 0 ? Number(known.reduce((a, b) => a + b).toFixed(9)) : undefined;
  };
  return {
    calls: calls.length,
    unpriced: calls.filter(({ usage }) => usage?.costUsd === undefined).length,
    costUsd: sum("costUsd"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
  };
}

/** What the agents are known to have cost, or `undefined` if none has said. */
export function spentUsd(events: readonly HarnessEvent[]): number | undefined {
  return spendOf(summarize(events)?.calls ?? []).costUsd;
}

/** A fraction of a cent keeps its digits, so that it does not read as free. */
export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** `$1.20`, `at least $1.20`, `unknown`, or `none` when no agent was called. */
export function formatCost({ calls, unpriced, costUsd }: Spend): string {
  if (costUsd === undefined) return calls === 0 ? "none" : "unknown";
  return `${unpriced > 0 ? "at least " : ""}${formatUsd(costUsd)}`;
}

/** The same, with the reason why a total is only a floor. */
export function explainCost(spend: Spend): string {
  const partial = spend.costUsd !== undefined && spend.unpriced > 0;
  return formatCost(spend) + (partial ? ` (${count(spend.unpriced, "call")} of unknown cost)` : "");
}

export function formatTokens(tokens: number | undefined): string {
  // Not toLocaleString, whose first call loads locale data.
  return tokens === undefined ? "unknown" : String(tokens).replace(/\B(?=(\d{3})+$)/g, ",");
}
