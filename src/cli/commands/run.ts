import type { RunOptions } from "../../run/options.ts";
import { askAtTerminal } from "../ask.ts";
import { type JudgingFlags, judging } from "../judging.ts";

interface RunFlags extends JudgingFlags {
  maxAttempts?: number;
  maxCost?: number;
  new?: boolean;
  continue?: string;
}

export default function run(spec: string | undefined, flags: RunFlags): Promise<number> {
  return judging(spec, flags, (harness, observed, output) => {
    const ask: RunOptions["ask"] = (gate) => output.whileAsking(gate.id, () => askAtTerminal(gate));
    return harness.run({
      ...observed,
      maxAttempts: flags.maxAttempts,
      maxCostUsd: flags.maxCost,
      newBranch: flags.new,
      continueBranch: flags.continue,
      ask: process.stdin.isTTY && process.stdout.isTTY && !flags.json && !process.env.CI ? ask : undefined,
    });
  });
}
