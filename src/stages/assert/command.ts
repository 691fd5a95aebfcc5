import type { Check } from "../../core/check.ts";
import { outcomeOf } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import { oneLine } from "../../core/text.ts";
import type { ProcessResult } from "../../process/types.ts";
import type { Command } from "../../recipe/types.ts";
import { diagnose } from "./diagnose.ts";
import { isSlow } from "./durations.ts";
import { isInstall } from "./install.ts";
import { type CommandOptions, runCommand } from "./run-command.ts";

/** A shell or a package manager passes on the death of its child as 128 and the signal's number. */
const KILLED_CODES = [129, 130, 137, 143];

const wasKilled = ({ ending, exitCode }: ProcessResult): boolean =>
  ending === "exited" && (exitCode === null || KILLED_CODES.includes(exitCode));

export function commandCheck(session: Session, command: Command, options: CommandOptions): Check {
  const deploys = options.phase === "deploy";
  const id = `${deploys ? "chain-deploy" : "command"}:${command.name}`;
  const blocking = !deploys && isInstall(command);
  return {
    id,
    stage: "assert",
    cost: deploys || (!blocking && isSlow(session, command)) ? "slow" : "quick",
    blocking,
    rewrites: deploys ? "keep-once" : "keep",
    async run({ attempt, diff, faulted, channel }) {
      if (command.deferred) return { kind: "pass", skipped: command.deferred };
      const run = await runCommand(session, command, { ...options, attempt, channel });
      if (run === "passed") return { kind: "pass" };
      if (run === "up-to-date") return { kind: "pass", skipped: "the dependencies have not changed" };
      const { excerpt, fault } = await diagnose(session, command, run, diff);
      if (fault) return { kind: "fault", fault };
      const message = `The command "${command.name}" (${oneLine(command.command)}) ${run.problem}`;
      // If it is killed again on the same work, the work may be using all the memory.
      if (wasKilled(run.result) && !faulted?.includes(id)) {
        const remedy = "See that the machine has enough memory and that nothing stops it, then run again to continue.";
        const cause = `The command "${command.name}" (${oneLine(command.command)}) was killed from outside.`;
        return { kind: "fault", fault: { cause, remedy, details: excerpt.details, log: run.log } };
      }
      return outcomeOf([{ id, category: "commands", message, ...excerpt, log: run.log }]);
    },
  };
}
