import { createAppHost } from "../browser/app.ts";
import type { Fault } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { runBaselineCommands } from "./baseline.ts";
import { recordConsoleBaseline } from "./smoke.ts";

/** The baseline commands, and then a note of the console errors that the app already has. */
export async function checkHealth(session: Session): Promise<Fault | undefined> {
  const fault = await runBaselineCommands(session);
  if (fault || !session.recipe.smoke?.failOnConsoleError) return fault;
  const app = createAppHost(session);
  await recordConsoleBaseline(session, app).finally(() => app.close());
  return undefined;
}
