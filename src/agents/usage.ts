import type { Usage } from "../core/events.ts";
import { sumOf, type Transcript } from "./transcript.ts";

const FIGURES = ["inputTokens", "outputTokens", "costUsd"] as const;

function usageBy(figureOf: (figure: keyof Usage) => number | undefined): Usage {
  return Object.fromEntries(
    FIGURES.flatMap((figure) => {
      const value = figureOf(figure);
      return value === undefined ? [] : [[figure, Number(value.toFixed(9))]];
    }),
  );
}

/** What one process used, given the conversation's running figures from before it, and those figures afterwards. */
export function usageOf({ usage, total, worked }: Transcript, before: Usage = {}): { used: Usage; total: Usage } {
  return {
    used: usageBy((figure) => {
      const [now, earlier = 0] = [total[figure], before[figure]];
      if (now === undefined) return usage[figure];
      // A figure that work has not raised is no running total: some versions count each process afresh.
      return now > earlier || (now === earlier && !worked) ? now - earlier : now;
    }),
    total: usageBy((figure) => total[figure] ?? before[figure]),
  };
}

export function addUsage(a: Usage, b: Usage): Usage {
  return usageBy((figure) => sumOf(a[figure], b[figure]));
}
