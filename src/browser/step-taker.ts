import type { Dialog, Page } from "playwright-core";
import { FaultError, messageOf } from "../core/errors.ts";
import type { Session } from "../core/session.ts";
import type { RunningApp } from "./app.ts";
import { assertBrowserAlive, browserMessage } from "./chromium.ts";
import { quote } from "./evidence.ts";
import { type Expectation, isExpectation, needsSettledPage, unmet } from "./expectation.ts";
import { notedTexts } from "./passing-text.ts";
import { createPatience, pause } from "./patience.ts";
import { requestsOf } from "./requests.ts";
import { type Action, isNavigation, perform } from "./target.ts";
import { idle, watchTraffic } from "./traffic.ts";

const WALLET_QUIET_MS = 500;
/** A page may poll the chain for ever. */
const WALLET_LIMIT_MS = 4000;
const DEFAULT_TIMEOUT_MS = 30_000;
const CALL_LOG_LIMIT_MS = 5000;
/** A page that takes longer than this to answer is at work, or the machine is. */
const PROMPT_ANSWER_MS = 250;

export interface StepOptions {
  session: Session;
  /** From `AppHost.open`. The page must be in one of its contexts. */
  app: Pick<RunningApp, "url" | "busyAt">;
  /** For each step. The default is the smoke file's `defaults.timeoutMs`. */
  timeoutMs?: number;
  /** A step gives up sooner once it has waited this long with no request under way and the page not at work. */
  idleMs?: number;
}

/** A step that needs only a page. */
export type PageStep = Action | Expectation | { release: true };

/** Takes one step, and says what went wrong if anything did. A dead browser is thrown as a fault. */
export type TakeStep = (step: PageStep) => Promise<string | undefined>;

/** For `saw` steps, the page must have been given `NOTE_TEXTS`. */
export function stepTaker(page: Page, options: StepOptions): TakeStep {
  const { session, app, idleMs } = options;
  const timeoutMs = options.timeoutMs ?? session.recipe.smoke?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const patience = createPatience(session.signal, app.busyAt);
  const traffic = watchTraffic(page, app.url);
  const requests = requestsOf(page);

  /** Whether `work` ends in time. Its signal says when to stop trying. */
  const inTime = async (work: (signal: AbortSignal) => Promise<unknown>): Promise<boolean> => {
    const over = new AbortController();
    const idledOut = async (limitMs: number): Promise<false> => {
      for (let idled = 0; idled < limitMs && !over.signal.aborted;) {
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

  /** A wallet goes on connecting after its page looks ready, and a click before then is refused. A person is slower. */
  let connectedAt = -1;
  const awaitWallet = async (): Promise<void> => {
    if (!session.recipe.chain || connectedAt >= traffic.codeAt()) return;
    await patience.until(WALLET_LIMIT_MS, async () => {
      const began = Date.now();
      await page.evaluate(idle, WALLET_QUIET_MS).catch(ignore);
      return traffic.chainAt() < began;
    });
    connectedAt = Date.now();
  };

  const act = async (step: Action): Promise<string | undefined> => {
    if ("goto" in step && new URL(step.goto, app.url).origin !== app.url) return "that address is outside the app";
    if (!step.hold || isNavigation(step)) await requests.release();
    // Leaving a page would cut off what it is still saving.
    if (isNavigation(step)) await requests.settled();
    else await awaitWallet();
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
    return isExpectation(step) ? expect(step) : act(step);
  };

  return async (step) => {
    const problem = await take(step).catch((error) => {
      if (error instanceof FaultError) throw error;
      return browserMessage(error);
    });
    if (problem === undefined) return undefined;
    session.signal.throwIfAborted();
    assertBrowserAlive(page);
    return quote(session, problem);
  };
}

/** Lets the requests of a page that an actor is about to leave go on and finish. Gives its address, if it has one. */
export async function leave(page: Page): Promise<string | undefined> {
  await requestsOf(page).release();
  await requestsOf(page).settled();
  return page.url().startsWith("http") ? page.url() : undefined;
}

/** Loads `address` anew for the actor whose page this is, so that it shows what the others have done. */
export async function arrive(page: Page, address: string, take: TakeStep): Promise<string | undefined> {
  // Going to a fragment of the document that is open loads nothing.
  const onlyScrolls = address.startsWith(`${page.url().replace(/#.*/, "")}#`);
  return (await take({ goto: address })) ?? (onlyScrolls ? take({ reload: true }) : undefined);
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
