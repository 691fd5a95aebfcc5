import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { Repo } from "../git/repo.ts";
import type { Command } from "../recipe/types.ts";
import { commandsOf } from "../stages/assert/command-list.ts";
import { findRecord } from "../state/run-record.ts";

/** Commands of these names judge the app, and make nothing that it needs. */
const ONLY_JUDGES = /^(lint|tests?|e2e|format|types?|typecheck|check-types|verify)\b/i;

/** The commands that a clean checkout needs outside a run: the checks, the install and the baseline's set-up. */
export async function commandsForCleanCheckout(
  session: Session,
  steps: Step[],
  repo: Repo | undefined,
  runBranch: string | undefined,
): Promise<Command[]> {
  const asRun = { ...session, mode: "run" } as const;
  // In a fresh clone nothing is known of which baseline commands leave files, so all of them run.
  const record = repo && (await findRecord(repo.stateDir, runBranch));
  const listed = commandsOf(asRun, steps, []);
  const setup = session.recipe.baseline.filter(
    ({ command }) => !listed.some((each) => each.command === command) && (!record || record.leavesFiles?.[command]),
  );
  return commandsOf(asRun, steps, setup);
}

/** Those that serving the app may need. */
export function withoutJudges({ recipe }: Session, commands: Command[]): Command[] {
  return commands.filter(({ name }) => !ONLY_JUDGES.test(name) || name === recipe.chain?.deploy.after);
}
