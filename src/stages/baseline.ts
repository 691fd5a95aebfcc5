import type { Fault } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { oneLine } from "../core/text.ts";
import { diagnose } from "./assert/diagnose.ts";
import { runCommand } from "./assert/run-command.ts";

/** Checks that the project is healthy before any agent touches it. It stops at the first failure. */
export async function runBaselineCommands(session: Session): Promise<Fault | undefined> {
  for (const command of session.recipe.baseline) {
    const run = await runCommand(session, command, { phase: "baseline", attempt: 0 });
    if (typeof run === "string") continue;
    const { excerpt, fault } = await diagnose(session, command, run, undefined);
    const line = oneLine(command.command);
    return (
      fault ?? {
        cause: `The baseline command "${command.name}" (${line}) ${run.problem}, before any work was done.`,
        remedy: `Get \`${line}\` to pass, commit the fix, then run again.`,
        details: excerpt.details,
        log: run.log,
      }
    );
  }
  return undefined;
}
