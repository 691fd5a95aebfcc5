import { join } from "node:path";
import { readState, writeState } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { type ErrorPattern, fits, patternsOf, signatureOf } from "./error-signature.ts";
import type { PageError } from "./page-errors.ts";

/** Whether the app had this console error before the run, on any route. */
export type IsKnown = (error: PageError) => boolean;

/** Release 1 kept only the start of each error, as a string. */
type Baseline = (ErrorPattern | string)[];

const fileOf = (session: Session): string => join(session.runStateDir, "console-baseline.json");

/** Each pair is the errors of two visits to one route. */
export async function saveKnownErrors(session: Session, pairs: [PageError[], PageError[]][]): Promise<void> {
  const texts = (errors: PageError[]): string[] => errors.map(({ text }) => session.supervisor.redact(text));
  const patterns = pairs.flatMap(([first, second]) => patternsOf(texts(first), texts(second)));
  await writeState(fileOf(session), [...new Map(patterns.map((each) => [JSON.stringify(each), each])).values()]);
}

export async function readKnownErrors(session: Session): Promise<IsKnown> {
  const baseline = (await readState<Baseline>(fileOf(session))) ?? [];
  return ({ kind, text }) => {
    if (kind !== "console") return false;
    const words = signatureOf(session.supervisor.redact(text));
    return baseline.some((known) => (typeof known === "string" ? known === release1Start(text) : fits(words, known)));
  };
}

function release1Start(text: string): string {
  const changing = [
    /(?:https?|wss?):\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?/g,
    /\?[^\s'")]*/g,
    /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]{0,7}\d)[\da-f]{8,}/gi,
    /\d+(?:[.:/T-]\d+)+|\d{4,}|\d+ ?ms\b/g,
  ];
  const [headline = ""] = text.trim().split("\n");
  return changing.reduce((rest, pattern) => rest.replace(pattern, "*"), headline.slice(0, 500));
}
