import type { Agent } from "../agents/types.ts";
import { Halt } from "../engine/ports.ts";

/** Stops the run, in a state that can be continued, when the agent would spend past the cap. */
export function metered(agent: Agent, maxCostUsd: number | undefined, spent: () => number): Agent {
  if (maxCostUsd === undefined) return agent;
  const stop = (): Halt => {
    const figures = `$${spent().toFixed(2)} spent of $${maxCostUsd.toFixed(2)}`;
    return new Halt({
      result: "failed",
      reason: `The cost limit is reached (${figures}). Raise --max-cost to continue.`,
    });
  };
  return {
    ...agent,
    async run(request) {
      if (spent() >= maxCostUsd) throw stop();
      const result = await agent.run({ ...request, maxCostUsd: maxCostUsd - spent() });
      if (result.kind === "cut-short" && result.reason === "budget") throw stop();
      return result;
    },
  };
}
