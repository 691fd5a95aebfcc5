import type { Page } from "playwright-core";
import { type RunningApp, withPage } from "../browser/app.ts";
import { type JourneyFailure, type JourneyOptions, runJourney } from "../browser/journey.ts";
import type { ChainAccess } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { Assertion } from "../recipe/types.ts";
import { passingMoment } from "./dates.ts";
import type { Proof } from "./format.ts";
import type { Recording } from "./trail.ts";
import { isWrittenIn } from "./written.ts";

type Journey = Pick<Proof, "steps" | "signer" | "idleMs">;

export interface Stagehand {
  session: Session;
  app: RunningApp;
  chain?: ChainAccess;
}

/** What worked a moment ago is not waited for as long as a page that may be cold. */
const MOST_TRIAL_STEP_MS = 10_000;
/** For a proof whose steps took a fraction of this in its trial. Any other gets all that the trial allowed. */
const SHORT_IDLE_MS = 4000;
/** Another day and another part of it. It lies in the past, so that what the server has just issued is not expired. */
const TRIAL_CLOCK_MS = -(32 * 60 + 17) * 60_000;
const SIGNER_ACTED: JourneyStep = { mirror: { transaction: { type: "any" } } };

/** Takes a journey in a browser context of its own. */
export function replay(
  { session, app, chain }: Stagehand,
  { steps, signer, idleMs = signer ? undefined : MOST_TRIAL_STEP_MS }: Journey,
  {
    clockOffsetMs,
    ...options
  }: Pick<JourneyOptions, "evidence" | "timeoutMs" | "took"> & { clockOffsetMs?: number } = {},
): Promise<JourneyFailure | undefined> {
  const take = async (page: Page): Promise<JourneyFailure | undefined> => {
    if (clockOffsetMs) await page.addInitScript(moveClock, clockOffsetMs);
    return runJourney(page, steps, { session, app, chain, idleMs, ...options });
  };
  return withPage(app, take, { signer });
}

/** Runs in the page. Playwright's own clock would replace the page's timers too. */
function moveClock(offsetMs: number): void {
  const Real = Date;
  const now = (): number => Real.now() + offsetMs;
  globalThis.Date = new Proxy(Real, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
    apply: () => new Real(now()).toString(),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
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
    const unfit = whyUnfit(stagehand, JSON.stringify(trial.steps)) ?? (await whyDated(session, trial.steps));
    // The network refuses a transaction that was signed at the wrong time.
    const clockOffsetMs = trial.signer ? 0 : TRIAL_CLOCK_MS;
    let isQuick = !trial.signer;
    const took = (ms: number): void => {
      isQuick &&= ms < SHORT_IDLE_MS / 2;
    };
    const failure = unfit ? undefined : await replay(stagehand, trial, { timeoutMs, clockOffsetMs, took });
    if (!unfit && !failure) return { ...trial, idleMs: isQuick ? SHORT_IDLE_MS : undefined };
    const browser = clockOffsetMs ? "a fresh browser set to another day" : "a fresh browser";
    unproved ??= unfit ?? `it did not replay in ${browser}: ${failure?.message}`;
  }
  return { unproved: unproved ?? "nothing was recorded" };
}

/** The server's clock cannot be moved, so what it may have written is told from the words. */
async function whyDated(session: Session, steps: readonly JourneyStep[]): Promise<string | undefined> {
  const words = await passingMoment(steps, (text) => isWrittenIn(session, "HEAD", text, { wholeWords: true }));
  return words && `its steps hold a date or time that may differ next time: "${words}"`;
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
