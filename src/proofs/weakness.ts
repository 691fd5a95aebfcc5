import { isEvidence } from "../browser/expectation.ts";
import type { Candidate } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import { count } from "../core/text.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { Proof } from "./format.ts";
import { replay, type Stagehand } from "./replay.ts";
import { isWrittenIn } from "./written.ts";

const ONLY_ABSENCE = "it rests only on absent text, so a blank page would pass";
const HELD_BEFORE = "it also holds on the commit before the work";

/**
 * Sets `weak` on each new proof that would pass without the feature. Starting the app as it was can take minutes, so
 * that is done only for proofs that are in doubt. It stops the candidate's server.
 */
export async function markWeakProofs(
  { session, chain }: Omit<Stagehand, "app">,
  { before }: Candidate,
  proofs: readonly Proof[],
): Promise<void> {
  // On a Hedera network a replay spends funds. Here that commit gets a chain of its own, with its own contracts.
  const maySign = chain?.network === "evm";
  const doubtful: Proof[] = [];
  for (const proof of proofs) {
    if (proof.steps.filter(isEvidence).every(showsNothing)) proof.weak = ONLY_ABSENCE;
    else if (before && (maySign || !proof.signer) && !(await needsTheWork(session, before, proof.steps)))
      doubtful.push(proof);
  }
  if (!before || doubtful.length === 0) return;
  const message = `Trying ${count(doubtful.length, "new proof")} on the commit before the work, where a sound proof fails.`;
  session.emit({ type: "notice", kind: "note", message });
  await before.withApp(async (app) => {
    for (const proof of doubtful)
      if (!(await replay({ session, app, chain: app.chain }, proof))) proof.weak = HELD_BEFORE;
  });
}

/** An address alone says nothing of what is there. */
function showsNothing(step: JourneyStep, _index: number, all: readonly JourneyStep[]): boolean {
  const isAbsence = (one: JourneyStep): boolean => "notSee" in one || ("see" in one && one.count === 0);
  return isAbsence(step) || ("url" in step && all.some(isAbsence));
}

/** Whether it opens a page that was not there, or needs words that only the work's files have. */
async function needsTheWork(
  session: Session,
  before: NonNullable<Candidate["before"]>,
  steps: readonly JourneyStep[],
): Promise<boolean> {
  const missing = await before.missingRoutes();
  const pathOf = (address: string): string => new URL(address, "http://app").pathname;
  if (steps.some((step) => "goto" in step && missing.map(pathOf).includes(pathOf(step.goto)))) return true;

  const typed = steps.flatMap((step) => ("fill" in step && step.with ? step.with.toLowerCase() : []));
  for (const text of new Set(steps.flatMap(wordsNeeded))) {
    // The work's tests may well hold the same sample data.
    if (typed.some((each) => text.toLowerCase().includes(each))) continue;
    if ((await isWrittenIn(session, "HEAD", text)) && !(await isWrittenIn(session, before.tree, text))) return true;
  }
  return false;
}

function wordsNeeded(step: JourneyStep): string[] {
  if ("by" in step || ("see" in step && step.count === 0)) return [];
  const verbs = ["click", "hover", "fill", "select", "check", "uncheck", "see", "saw", "order"];
  return Object.entries(step).flatMap(([key, value]) => (verbs.includes(key) ? value : []));
}
