import { FaultError, faultOf, Refusal } from "../core/errors.ts";
import type { OpenFinding } from "../core/outcome.ts";
import { type Ending, Halt } from "./ports.ts";

/** How a run ends when something is thrown. After an abort, whatever broke did so because of the abort. */
export function endingOf(error: unknown, signal: AbortSignal, open: OpenFinding[] = []): Ending {
  if (signal.aborted) {
    if (signal.reason instanceof FaultError) return { result: "aborted", fault: signal.reason.fault, open };
    return { result: "interrupted", open };
  }
  if (error instanceof Halt) return { ...error.ending, open };
  if (error instanceof Refusal) {
    return {
      result: "aborted",
      fault: { cause: error.message, remedy: "Fix that, then run again to continue." },
      open,
    };
  }
  return { result: "aborted", fault: faultOf(error), open };
}
