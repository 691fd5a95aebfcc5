import { join } from "node:path";
import { readState, writeState } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import type { PageError } from "./page-errors.ts";

/** What differs between two sightings of one error: ports, query strings, ids, times and positions. */
const CHANGING = [
  /(?:https?|wss?):\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?/g,
  /\?[^\s'")]*/g,
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]{0,7}\d)[\da-f]{8,}/gi,
  /\d+(?:[.:/T-]\d+)+|\d{4,}|\d+ ?ms\b/g,
];

/** The same for every sighting of an error, on any route. */
export function signatureOf({ text }: PageError): string {
  const [headline = ""] = text.trim().split("\n");
  return CHANGING.reduce((rest, pattern) => rest.replace(pattern, "*"), headline.slice(0, 500));
}

const fileOf = (session: Session): string => join(session.runStateDir, "console-baseline.json");

export async function saveKnownErrors(session: Session, errors: PageError[]): Promise<void> {
  await writeState(fileOf(session), [...new Set(errors.map(signatureOf))]);
}

export async function readKnownErrors(session: Session): Promise<Set<string>> {
  return new Set(await readState<string[]>(fileOf(session)));
}
