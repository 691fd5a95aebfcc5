import type { Dialog, Page } from "playwright-core";
import type { ChainAccess } from "../core/chain-access.ts";
import { FaultError, messageOf } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { oneLine } from "../core/text.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { RunningApp } from "./app.ts";
import { assertBrowserAlive, browserMessage } from "./chromium.ts";
import { quote, saveScreenshot, startTrace } from "./evidence.ts";
import { type Expectation, isExpectation, unmet } from "./expectation.ts";
import { createPatience } from "./patience.ts";
import { type Action, perform } from "./target.ts";
import { idle, watchTraffic } from "./traffic.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const QUIET_MS = 250;
const QUIET_LIMIT_MS = 5000;

export interface JourneyOptions {
  session: Session;
  /** From `AppHost.open`. The page must be in one of its contexts. */
  app: Pick<RunningApp, "url" | "busyAt">;
  /** For `mirror` steps, which look at transactions made since the journey began. */
  chain?: ChainAccess;
  /** A page to open before the first step. */
  from?: string;
  /** For each step. The default is the smoke file's `defaults.timeoutMs`. */
  timeoutMs?: number;
  /** Where a failure's `.png` and `.trace.zip` go, as a path without the extension. Without it neither is made. */
  evidence?: string;
}

export interface JourneyFailure {
  /** Counts from 0. It is -1 if the `from` page did not open. */
  index: number;
  /** `step 2 (click "Look up") failed: …` */
  message: string;
  screenshot?: string;
  trace?: string;
}

/** `fill "Port" with "Brest"`. */
export function describeStep(step: JourneyStep): string {
  const words = Object.entries(step).filter(([, value]) => value !== undefined);
  return oneLine(words.map(([key, value]) => `${key} ${JSON.stringify(value)}`).join(" "), 160);
}

export function needsSigner(steps: readonly JourneyStep[]): boolean {
  return steps.some((step) => "mirror" in step);
}

/** Takes the steps in order and stops at the first that fails. A dead browser or mirror node is thrown as a fault. */
export async function runJourney(
  page: Page,
  steps: readonly JourneyStep[],
  options: JourneyOptions,
): Promise<JourneyFailure | undefined> {
  const { session, evidence } = options;
  const trace = evidence ? await startTrace(session, page.context()) : undefined;
  const take = stepTaker(page, options);
  const opening = options.from ? [[-1, { goto: options.from }] as const] : [];
  for (const [index, step] of [...opening, ...steps.entries()]) {
    const problem = await take(step).catch((error) => {
      if (error instanceof FaultError || "mirror" in step) throw error;
      return browserMessage(error);
    });
    if (problem === undefined) continue;
    session.signal.throwIfAborted();
    assertBrowserAlive(page);
    return {
      index,
      message: `step ${index + 1} (${describeStep(step)}) failed: ${quote(session, problem)}`,
      screenshot: evidence && (await saveScreenshot(session, page, `${evidence}.png`)),
      trace: await trace?.save(`${evidence}.trace.zip`),
    };
  }
  await trace?.discard();
  return undefined;
}

/** The function that it returns takes one step, and says what went wrong if anything did. */
function stepTaker(page: Page, options: JourneyOptions): (step: JourneyStep) => Promise<string | undefined> {
  const { session, app, chain } = options;
  const timeoutMs = options.timeoutMs ?? session.recipe.smoke?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const startedAt = Date.now();
  const patience = createPatience(session.signal, app.busyAt);
  const traffic = watchTraffic(page, app.url);

  const act = async (step: Action): Promise<string | undefined> => {
    if ("goto" in step && new URL(step.goto, app.url).origin !== app.url) return "that address is outside the app";
    const answer = (dialog: Dialog): unknown => dialog.accept().catch(() => {});
    if ("dialog" in step && step.dialog === "accept") page.once("dialog", answer);
    const address = page.url();
    const giveUp = new AbortController();
    const action = perform(page, step, { signal: giveUp.signal, timeout: 0 }).then(() => true);
    const done = await patience.within(timeoutMs, action).finally(() => {
      giveUp.abort();
      page.off("dialog", answer);
    });
    if (!done) {
      const log = await patience.within(QUIET_LIMIT_MS, action.catch(messageOf));
      return `${obstacle(step, String(log))} after ${timeoutMs} ms`;
    }
    await patience.until(timeoutMs, () => !traffic.awaitsCode());
    // The page may navigate again meanwhile, and the next step waits for itself.
    if ("goto" in step || page.url() !== address)
      await patience.within(
        timeoutMs,
        page.evaluate(idle, undefined).catch(() => {}),
      );
    return undefined;
  };

  const expect = async (step: Expectation): Promise<string | undefined> => {
    // Anything is absent from a page that has yet to react to the last action.
    const since = Date.now();
    const reacted = (): boolean => Math.min(Date.now() - since, traffic.quietFor()) >= QUIET_MS;
    if ("notSee" in step) await patience.until(QUIET_LIMIT_MS, reacted);
    let problem: string | undefined = "the page does not respond";
    await patience.until(timeoutMs, async () => {
      problem = await unmet(page, step).catch(browserMessage);
      return problem === undefined || page.isClosed();
    });
    return problem;
  };

  return async (step) => {
    if (!("mirror" in step)) return isExpectation(step) ? expect(step) : act(step);
    if (!chain) return "there is no test signer; turn on chainValidation";
    const { holds, summary, links } = await chain.verify(step.mirror, startedAt);
    if (holds) session.emit({ type: "chain.activity", message: summary, links });
    return holds ? undefined : summary;
  };
}

/** What Playwright was last waiting for, from its call log. */
function obstacle(step: Action, log: string): string {
  if ("goto" in step || "back" in step) return "the page had not answered";
  const reasons = /element is not \w+|<.* intercepts pointer events|did not find some options/g;
  const reason = log.match(reasons)?.at(-1);
  if (reason) return reason === "did not find some options" ? "it had no such option" : reason;
  return log.includes("locator resolved to") ? "the page had not responded" : "nothing visible had that name";
}
