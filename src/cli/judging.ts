import { resolve } from "node:path";
import type { AgentName } from "../agents/registry.ts";
import { EXIT_CODES } from "../core/events.ts";
import type { NetworkName } from "../recipe/networks.ts";
import { createHarness, type Harness, localHost } from "../run/harness.ts";
import type { HarnessResult } from "../run/harness-result.ts";
import type { Observed } from "../run/options.ts";
import { interruptSignal } from "./interrupt.ts";
import { type Output, openOutput } from "./output.ts";

export interface JudgingFlags {
  workspace?: string;
  agent?: AgentName;
  network?: NetworkName;
  json?: boolean;
  junit?: string;
}

/** What `run`, `validate` and `validate-semantic` share: the library, wired to a terminal. */
export async function judging(
  spec: string | undefined,
  flags: JudgingFlags,
  call: (harness: Harness, observed: Observed, output: Output) => Promise<HarnessResult>,
): Promise<number> {
  const signal = interruptSignal();
  const host = localHost({ workspace: flags.workspace });
  const harness = createHarness({ host, recipe: spec && resolve(spec), agent: flags.agent, network: flags.network });
  const output = openOutput(flags);
  try {
    return (await call(harness, { signal, onEvent: output.onEvent }, output)).exitCode;
  } catch (error) {
    if (signal.aborted) return EXIT_CODES.interrupted;
    throw error;
  } finally {
    await output.close();
  }
}
