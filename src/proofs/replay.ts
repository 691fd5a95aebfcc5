import type { Page } from "playwright-core";
import { withActorPages } from "../browser/actor-pages.ts";
import { needsChain, withPlaceholders } from "../browser/actors.ts";
import type { RunningApp } from "../browser/app.ts";
import { type JourneyFailure, type JourneyOptions, runJourney } from "../browser/journey.ts";
import type { ChainAccess } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { Assertion } from "../recipe/types.ts";
import type { Proof } from "./format.ts";
import type { Recording } from "./trail.ts";
import { whyUnfit } from "./unfit.ts";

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

/** Takes a journey in browser contexts of its own. */
export function replay(
  { session, app, chain }: Stagehand,
  { steps, signer, idleMs = signer ? undefined : MOST_TRIAL_STEP_MS }: Journey,
  {
    clockOffsetMs,
    ...options
  }: Pick<JourneyOptions, "evidence" | "timeoutMs" | "took"> & { clockOffsetMs?: number } = {},
): Promise<JourneyFailure | undefined> {
  const prepare = (page: Page): unknown => clockOffsetMs && page.addInitScript(moveClock, clockOffsetMs);
  return withActorPages(app, { chain, signer, prepare }, (pages) =>
    runJourney(pages, steps, { session, app, chain, idleMs, ...options }),
  );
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

/**
 * The first of a recording's journeys that is safe to commit and replays, or why there is none.
 * `signedBy` is the actor whose transaction backed the pass.
 */
export async function prove(
  stagehand: Stagehand,
  assertion: Assertion,
  recording: Recording,
  signedBy = SIGNER,
): Promise<Journey | { unproved: string }> {
  if ("unproved" in recording) return recording;
  const { session, chain } = stagehand;
  const timeoutMs = Math.min(session.recipe.smoke?.timeoutMs ?? Infinity, MOST_TRIAL_STEP_MS);
  let unproved: string | undefined;
  for (const trial of trialsOf(chain, assertion, recording.journeys, signedBy)) {
    const unfit = await whyUnfit(stagehand, assertion, trial.steps);
    // Hedera refuses a transaction that was signed at the wrong time, and a contract's deadline would have passed.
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

function trialsOf(
  chain: ChainAccess | undefined,
  { executableWithTestSigner: signs }: Assertion,
  recorded: JourneyStep[][],
  signedBy: string,
): Journey[] {
  if (!chain) return recorded.map((steps) => ({ steps, signer: false }));
  const journeys = recorded.map((steps) => steps.map((step) => withPlaceholders(step, chain.actors())));
  const spends = signs || journeys.flat().some((step) => "mirror" in step);
  // On a Hedera network each trial of a transaction costs funds, so it gets one.
  return journeys.slice(0, spends && chain.network !== "evm" ? 1 : undefined).flatMap((steps): Journey[] => {
    if (!signs) return (needsChain(steps) ? [true] : [false, true]).map((signer) => ({ steps, signer }));
    const who = signedBy !== SIGNER || steps.some((step) => step.as) ? { as: signedBy } : {};
    return [{ steps: [...steps, { mirror: { transaction: { type: "ANY" }, ...who } }], signer: true }];
  });
}
