import { type RunningApp, withPage } from "../browser/app.ts";
import { type JourneyFailure, runJourney } from "../browser/journey.ts";
import type { ChainAccess } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { Assertion } from "../recipe/types.ts";
import type { Proof } from "./format.ts";
import type { Recording } from "./trail.ts";

type Journey = Pick<Proof, "steps" | "signer">;

export interface Stagehand {
  session: Session;
  app: RunningApp;
  chain?: ChainAccess;
}

/** What worked a moment ago is not waited for as long as a page that may be cold. */
const MOST_TRIAL_STEP_MS = 10_000;
const SIGNER_ACTED: JourneyStep = { mirror: { transaction: { type: "any" } } };

/** Takes a journey in a browser context of its own. */
export function replay(
  { session, app, chain }: Stagehand,
  { steps, signer }: Journey,
  options: { evidence?: string; timeoutMs?: number } = {},
): Promise<JourneyFailure | undefined> {
  return withPage(app, (page) => runJourney(page, steps, { session, app, chain, ...options }), { signer });
}

/** The first of a recording's journeys that is safe to commit and replays, or why there is none. */
export async function prove(
  stagehand: Stagehand,
  assertion: Assertion,
  recording: Recording,
): Promise<Journey | { unproved: string }> {
  if ("unproved" in recording) return recording;
  const { session, chain } = stagehand;
  const timeoutMs = Math.min(session.recipe.smoke?.timeoutMs ?? Infinity, MOST_TRIAL_STEP_MS);
  // Each trial of a transaction spends funds, so it gets one.
  const trials: Journey[] =
    chain && assertion.executableWithTestSigner
      ? recording.journeys.slice(0, 1).map((steps) => ({ steps: [...steps, SIGNER_ACTED], signer: true }))
      : recording.journeys.flatMap((steps) => (chain ? [false, true] : [false]).map((signer) => ({ steps, signer })));

  let unproved: string | undefined;
  for (const trial of trials) {
    const unfit = whyUnfit(stagehand, JSON.stringify(trial.steps));
    const failure = unfit ? undefined : await replay(stagehand, trial, { timeoutMs });
    if (!unfit && !failure) return trial;
    unproved ??= unfit ?? `it did not replay in a fresh browser: ${failure?.message}`;
  }
  return { unproved: unproved ?? "nothing was recorded" };
}

function whyUnfit({ session, app, chain }: Stagehand, text: string): string | undefined {
  if (session.supervisor.redact(text) !== text) return "its steps hold a secret";
  if (text.includes(app.url)) return "its steps name the app's port, which may differ next time";
  const { accountId, evmAddress } = chain?.signer ?? {};
  const names = [accountId, evmAddress?.slice(0, 6)].some(
    (name) => name && text.toLowerCase().includes(name.toLowerCase()),
  );
  return names ? "its steps name the test signer, which is another account in each run" : undefined;
}
