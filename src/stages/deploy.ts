import type { Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import type { Command } from "../recipe/types.ts";
import { commandCheck } from "./assert/command.ts";

/** All deploy commands as one check, so that the build is repeated once after them and not after each. */
export function deployCheck(session: Session, commands: Command[], env: Record<string, string>): Check {
  return {
    id: "deploy",
    stage: "assert",
    cost: "slow",
    rewrites: "keep-once",
    async run(candidate) {
      for (const command of commands) {
        const outcome = await commandCheck(session, command, { phase: "deploy", env }).run(candidate);
        if (outcome.kind === "findings") return { ...outcome, partial: command !== commands.at(-1) };
        if (outcome.kind === "fault") return outcome;
      }
      return { kind: "pass" };
    },
  };
}
