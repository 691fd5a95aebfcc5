import { createAppHost } from "../browser/app.ts";
import type { BrowserHost } from "../browser/browser-host.ts";
import type { Fault } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { runBaselineCommands } from "./baseline.ts";
import { recordConsoleBaseline } from "./smoke.ts";

/** The baseline commands, and then a note of the console errors that the app already has. */
export async function checkHealth(session: Session, browser: BrowserHost): Promise<Fault | undefined> {
  const fault = await runBaselineCommands(session);
  if (fault || !session.recipe.smoke?.failOnConsoleError) return fault;
  await recordConsoleBaseline(session, createAppHost(session, browser));
  return undefined;
}
