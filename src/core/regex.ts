import { createContext, Script } from "node:vm";
import { FaultError } from "./errors.ts";
import { oneLine } from "./text.ts";

const DEADLINE_MS = 3000;
let sandbox: { context: object; script: Script } | undefined;

/** Runs `match`, which applies a regular expression of the user's. One that backtracks would otherwise block even Ctrl-C. */
export function withRegexDeadline<Result>(pattern: string, match: () => Result): Result {
  sandbox ??= { context: createContext({}), script: new Script("match()") };
  try {
    return sandbox.script.runInContext(Object.assign(sandbox.context, { match }), { timeout: DEADLINE_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new FaultError({
      cause: `The regular expression /${oneLine(pattern, 300)}/ was stopped after ${DEADLINE_MS / 1000} s.`,
      remedy:
        "It probably backtracks, as a repeat inside a repeat does. Rewrite it in the recipe, then run again to continue.",
    });
  }
}
