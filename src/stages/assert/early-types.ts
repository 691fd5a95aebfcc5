import type { Check } from "../../core/check.ts";
import type { Session } from "../../core/session.ts";
import { type NextShortcuts, typeCheckCommand } from "../../frameworks/next.ts";
import { commandCheck } from "./command.ts";

/** Goes just before the build, and can only fail an attempt sooner. */
export function earlyTypesCheck(session: Session, plan: NextShortcuts): Check {
  return {
    id: "early-types",
    stage: "assert",
    cost: "quick",
    shortcut: true,
    shares: "with readers",
    canStartEarly: true,
    // Next.js adds to tsconfig.json when it writes its types, as it does in the build.
    rewrites: "keep",
    async run(candidate) {
      const command = await typeCheckCommand(plan, session.workspace);
      const outcome = await commandCheck(session, command, { phase: "assert" }).run(candidate);
      if (outcome.kind === "pass") return outcome;
      // The build writes the types under .next anew, so an error there may be gone by the time it looks.
      const [finding] = outcome.kind === "findings" ? outcome.findings : [];
      const isSure = finding?.file && !/(^|\/)\.next\//.test(finding.file);
      return isSure ? outcome : { kind: "pass", skipped: "the build will tell" };
    },
  };
}
