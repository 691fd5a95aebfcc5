import type { Dialog, Page } from "playwright-core";
import type { ChainAccess } from "../core/chain-access.ts";
import { FaultError, messageOf } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import { listSome, oneLine } from "../core/text.ts";
import type { JourneyStep } from "../recipe/schema/journey.ts";
import type { RunningApp } from "./app.ts";
import { assertBrowserAlive, browserMessage } from "./chromium.ts";
import { quote, saveScreenshot, startTrace } from "./evidence.ts";
import { type Expectation, isExpectation, needsSettledPage, unmet } from "./expectation.ts";
import { NOTE_TEXTS, notedTexts } from "./passing-text.ts";
import { createPatience, pause } from "./patience.ts";
import { describeRequests, requestsOf } from "./requests.ts";
import { type Action, isNavigation, perform } from "./target.ts";
import { idle, watchTraffic } from "./traffic.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const CALL_LOG_LIMIT_MS = 5000;
/** A page that takes longer than this to answer is at work, or the machine is. */
const PROMPT_ANSWER_MS = 250;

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
  /** A step gives up sooner once it has waited this long with no request under way and the page not at work. */
  idleMs?: number;
  /** Hears how long each step took that did not load a page. */
  took?(ms: number): void;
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
  if (steps.some((step) => "saw" in step)) await page.addInitScript(NOTE_TEXTS);
  const take = stepTaker(page, options);
  const requests = requestsOf(page);
  let failedBefore = 0;
  const opening = options.from ? [[-1, { goto: options.from }] as const] : [];
  for (const [index, step] of [...opening, ...steps.entries()]) {
    const [began, failedSoFar] = [Date.now(), requests.failed.length];
    const problem = await take(step);
    if (problem === undefined) {
      if (!isNavigation(step)) options.took?.(Date.now() - began);
      if (!isExpectation(step) && !("release" in step)) failedBefore = failedSoFar;
      continue;
    }
    // What failed since the last action is the likeliest cause, but a page can also be broken from its first request.
    const earlier = requests.failed.length > failedBefore ? [] : requests.failed;
    const isOwn = ({ request }: (typeof earlier)[number]): boolean => request.url().startsWith(`${options.app.url}/`);
    const unanswered = requests.pending().map((request) => ({ request, outcome: "was not answered" }));
    const named = (some: typeof earlier): string =>
      quote(session, listSome(describeRequests(some, options.app.url), 3));
    const causes = named([...requests.failed.slice(failedBefore), ...earlier.filter(isOwn), ...unanswered]);
    // A wallet app calls other servers as it loads, whatever the journey is about.
    const aside = named(earlier.filter((each) => !isOwn(each)));
    return {
      index,
      message: `step ${index + 1} (${describeStep(step)}) failed${causes && ` after ${causes}`}: ${problem}${aside && ` (earlier, ${aside})`}`,
      screenshot: evidence && (await saveScreenshot(session, page, `${evidence}.png`)),
      trace: await trace?.save(`${evidence}.trace.zip`),
    };
  }
  await trace?.discard();
  return undefined;
}

/** Takes one step, and says what went wrong if anything did. A dead browser or mirror node is thrown as a fault. */
export type TakeStep = (step: JourneyStep) => Promise<string | undefined>;

/** For `saw` steps, the page must have been given `NOTE_TEXTS`. */
export function stepTaker(page: Page, options: JourneyOptions): TakeStep {
  const { session, app, chain, idleMs } = options;
  const timeoutMs = options.timeoutMs ?? session.recipe.smoke?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const startedAt = Date.now();
  const patience = createPatience(session.signal, app.busyAt);
  const traffic = watchTraffic(page, app.url);
  const requests = requestsOf(page);

  /** Whether `work` ends in time. Its signal says when to stop trying. */
  const inTime = async (work: (signal: AbortSignal) => Promise<unknown>): Promise<boolean> => {
    const over = new AbortController();
    const idledOut = async (limitMs: number): Promise<false> => {
      for (let idled = 0; idled < limitMs && !over.signal.aborted; ) {
        const began = Date.now();
        await pause(session.signal);
        await page.evaluate("0").catch(() => {});
        const passed = Date.now() - began;
        if (passed < PROMPT_ANSWER_MS && requests.pending().length === 0 && app.busyAt() < began) idled += passed;
      }
      return false;
    };
    const ends = [work(over.signal).then(() => true), ...(idleMs ? [idledOut(idleMs)] : [])];
    return (await patience.within(timeoutMs, Promise.race(ends)).finally(() => over.abort())) ?? false;
  };

  const act = async (step: Action): Promise<string | undefined> => {
    if ("goto" in step && new URL(step.goto, app.url).origin !== app.url) return "that address is outside the app";
    if (!step.hold || isNavigation(step)) await requests.release();
    // Leaving a page would cut off what it is still saving.
    if (isNavigation(step)) await requests.settled();
    if (step.hold) await requests.hold();
    if (!isNavigation(step)) await patience.within(timeoutMs, page.evaluate(notedTexts, true).catch(ignore));

    const accepts = "dialog" in step && step.dialog === "accept";
    const answer = (dialog: Dialog): unknown => (accepts ? dialog.accept() : dialog.dismiss()).catch(ignore);
    page.on("dialog", answer);
    const [address, began] = [page.url(), Date.now()];
    let action: Promise<unknown> = Promise.resolve();
    const done = await inTime((signal) => {
      action = perform(page, step, { signal, timeout: 0 });
      return action;
    }).finally(() => page.off("dialog", answer));
    if (!done) {
      const seconds = Math.round((Date.now() - began) / 1000);
      const log = await patience.within(CALL_LOG_LIMIT_MS, action.catch(messageOf));
      return `${obstacle(step, String(log))} after ${seconds} s`;
    }
    await patience.until(timeoutMs, () => !traffic.awaitsCode());
    // The page may navigate again meanwhile, and the next step waits for itself.
    if ("goto" in step || "reload" in step || page.url() !== address)
      await patience.within(timeoutMs, page.evaluate(idle, undefined).catch(ignore));
    return undefined;
  };

  const expect = async (step: Expectation): Promise<string | undefined> => {
    if (needsSettledPage(step)) await requests.settled();
    let problem: string | undefined = "the page does not respond";
    await inTime(async (signal) => {
      while (!signal.aborted) {
        problem = await unmet(page, step).catch(browserMessage);
        if (problem === undefined || page.isClosed()) return;
        await pause(session.signal);
      }
    });
    return problem;
  };

  const take: TakeStep = async (step) => {
    if ("release" in step) return void (await requests.release());
    if (!("mirror" in step)) return isExpectation(step) ? expect(step) : act(step);
    if (!chain) return "there is no test signer; turn on chainValidation";
    const { holds, summary, links } = await chain.verify(step.mirror, startedAt);
    if (holds) session.emit({ type: "chain.activity", message: summary, links });
    return holds ? undefined : summary;
  };

  return async (step) => {
    const problem = await take(step).catch((error) => {
      if (error instanceof FaultError || "mirror" in step) throw error;
      return browserMessage(error);
    });
    if (problem === undefined) return undefined;
    session.signal.throwIfAborted();
    assertBrowserAlive(page);
    return quote(session, problem);
  };
}

const ignore = (): void => {};

/** What Playwright was last waiting for, from its call log. */
function obstacle(step: Action, log: string): string {
  if (isNavigation(step)) return "the page had not answered";
  const reasons = /element is not \w+|<.* intercepts pointer events|did not find some options/g;
  const reason = log.match(reasons)?.at(-1);
  if (reason) return reason === "did not find some options" ? "it had no such option" : reason;
  return log.includes("locator resolved to") ? "the page had not responded" : "nothing visible had that name";
}
