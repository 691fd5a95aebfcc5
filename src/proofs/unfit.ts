import type { Session } from "../core/session.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { Assertion } from "../recipe/types.ts";
import { passingMoment } from "./dates.ts";
import type { Stagehand } from "./replay.ts";
import { isWrittenIn } from "./written.ts";

/** Why steps must not be committed, even if they replay now. Actors' addresses are already placeholders. */
export async function whyUnfit(
  { session, app, chain }: Stagehand,
  assertion: Assertion,
  steps: readonly JourneyStep[],
): Promise<string | undefined> {
  const text = JSON.stringify(steps);
  if (session.supervisor.redact(text) !== text) return "its steps hold a secret";
  if (text.includes(app.url)) return "its steps name the app's port, which may differ next time";
  const named = chain?.actors().find(({ evmAddress }) => text.toLowerCase().includes(evmAddress.slice(0, 6)));
  if (named) return `its steps hold part of ${named.name}'s address, which is another in each run`;
  const hex = chain && (await passingHex(session, assertion, steps));
  if (hex) return `its steps hold an address or hash that may differ next time: ${hex}`;
  // The server's clock cannot be moved, so what it may have written is told from the words.
  const words = await passingMoment(steps, (each) => isWrittenIn(session, "HEAD", each, { wholeWords: true }));
  return words && `its steps hold a date or time that may differ next time: "${words}"`;
}

/**
 * The first that is not typed by the journey, given by the assertion or in the project's files. The trial cannot tell:
 * it meets the same contracts as the evaluator, and on the local EVM even the same transaction hashes.
 */
async function passingHex(
  session: Session,
  { statement, howToVerify }: Assertion,
  steps: readonly JourneyStep[],
): Promise<string | undefined> {
  const typed = steps.flatMap((step) => ("fill" in step ? step.with : []));
  const given = [statement, howToVerify, ...typed].join("\n").toLowerCase();
  for (const hex of new Set(JSON.stringify(steps).match(/\b0x[\da-f]{4,}/gi))) {
    if (!given.includes(hex.toLowerCase()) && !(await isWrittenIn(session, "HEAD", hex))) return hex;
  }
  return undefined;
}
