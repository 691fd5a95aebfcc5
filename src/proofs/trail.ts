import { isEvidence, unmetIn } from "../browser/expectation.ts";
import { containsPhrase } from "../browser/page-text.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import { isSwitch, type JourneyStep } from "../recipe/schema/journey.ts";

/** One thing that happened in the evaluator's browser. */
export type TrailEntry =
  /** `shown` is the page's text after a `goto`. `actor` took the step, and began it at `at` in epoch milliseconds. */
  | { kind: "action"; step: JourneyStep; shown?: string; actor?: string; at?: number }
  /** The page that was open was opened for another actor. */
  | { kind: "switch"; actor: string }
  | { kind: "expectation"; step: JourneyStep; assertion: string }
  | { kind: "report"; assertion: string }
  /** Something that a journey has no step for. */
  | { kind: "gap"; what: string }
  /** A script read from a server, which changes nothing. */
  | { kind: "request" }
  /** The browser forgot its cookies and storage. */
  | { kind: "reset" };

/** Journeys that might prove an assertion, shortest first, or why there is none. */
export type Recording = { journeys: JourneyStep[][] } | { unproved: string };

export const isGoto = (entry?: TrailEntry): boolean => entry?.kind === "action" && "goto" in entry.step;
const isExpectationFor =
  (assertion: string) =>
  (entry: TrailEntry): boolean =>
    entry.kind === "expectation" && entry.assertion === assertion;
const concerns = (entry: TrailEntry): string | undefined => ("assertion" in entry ? entry.assertion : undefined);

/**
 * Cuts an assertion's journeys out of a conversation's trail: what was done since the evaluator turned to it, and, in
 * case that relies on earlier work such as signing in, all that was done since the browser was fresh.
 */
export function recordingOf(trail: readonly TrailEntry[], assertion: string): Recording {
  const isOwn = isExpectationFor(assertion);
  if (!trail.some(isOwn)) return { unproved: "the evaluator stated no expectation for it" };
  const end = trail.findLastIndex(isOwn) + 1;
  const cuts = startsOf(trail, assertion).map((start) =>
    journeyOf(trail.slice(start, end).filter((entry) => isOwn(entry) || !concerns(entry))),
  );
  const [shortest] = cuts;
  return typeof shortest === "string" ? { unproved: shortest } : { journeys: cuts.filter(Array.isArray) };
}

/** When the assertion's shortest journey began, which is when its proof's `mirror` steps will count from. */
export function journeyBeganAt(trail: readonly TrailEntry[], assertion: string): number | undefined {
  return trail.slice(startsOf(trail, assertion)[0]).find((entry) => entry.kind === "action")?.at;
}

function startsOf(trail: readonly TrailEntry[], assertion: string): number[] {
  const first = trail.findIndex(isExpectationFor(assertion));
  const before = first < 0 ? trail : trail.slice(0, first);
  const fresh = before.findLastIndex((entry) => entry.kind === "reset") + 1;
  const turned = before.findLastIndex((entry) => (concerns(entry) ?? assertion) !== assertion) + 1;
  const opened = before.findLastIndex((entry, index) => index <= turned && isGoto(entry));
  return [...new Set([Math.max(opened, fresh), fresh])];
}

/** The steps of these entries, or why they make no proof. */
function journeyOf(all: readonly TrailEntry[]): JourneyStep[] | string {
  const entries = all
    .filter(({ kind }) => kind !== "request")
    .filter((entry, index, rest) => !(isGoto(entry) && isGoto(rest[index + 1])));
  const steps: JourneyStep[] = [];
  let actor = SIGNER;
  for (const entry of entries) {
    if (entry.kind === "gap") return `a journey has no step for ${entry.what}`;
    if (entry.kind === "reset") return "the evaluator closed the browser halfway through";
    const who = "actor" in entry && entry.actor && entry.actor !== actor ? { as: entry.actor } : undefined;
    actor = who?.as ?? actor;
    if ("step" in entry) steps.push({ ...entry.step, ...who });
    else if (who) steps.push(who);
  }
  const [start] = entries;
  if (start?.kind !== "action" || !isGoto(start))
    return "the evaluator did not start by opening one of the app's pages";

  const expectations = steps.filter(isEvidence);
  if (
    steps.every((step) => "goto" in step || "reload" in step || "release" in step || isSwitch(step) || isEvidence(step))
  )
    return expectations.every((step) => "url" in step) ? "it expects nothing beyond the page loading" : steps;
  const shown = start.shown ?? "";
  const wasThere = (step: JourneyStep): boolean => {
    if ("saw" in step) return containsPhrase(shown, step.saw);
    const isText = "see" in step && (step.value ?? step.enabled ?? step.by) === undefined && step.count !== 0;
    return (isText || "order" in step) && !unmetIn(shown, step);
  };
  return expectations.every(wasThere) ? "it expects only text that was there before its actions" : steps;
}
