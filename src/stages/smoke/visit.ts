import type { LimitFunction } from "p-limit";
import type { Page, Response } from "playwright-core";
import type { RunningApp } from "../../browser/app.ts";
import { assertBrowserAlive, browserMessage } from "../../browser/chromium.ts";
import { isAt } from "../../browser/expectation.ts";
import { createPatience, type Patience } from "../../browser/patience.ts";
import { idle, watchTraffic } from "../../browser/traffic.ts";
import { FaultError } from "../../core/errors.ts";
import type { Session } from "../../core/session.ts";
import type { Route, Smoke } from "../../recipe/types.ts";
import { type Look, look } from "./look.ts";
import { type SortedErrors, watchErrors } from "./page-errors.ts";

/** How many routes may be loading at once. A page that is only being watched does not count. */
export const LOADING_AT_ONCE = 4;
/** How long a page that looks right is watched for a late crash. */
const WATCH_MS = 1600;
const MOST_WATCHES = 3;
/** How long its own data requests are waited for. A long poll never ends. */
const DATA_LIMIT_MS = 5000;
const QUIET_MS = 100;
/** The least time that a page gets to answer a question about itself, however short the smoke file's limits are. */
export const ANSWER_LIMIT_MS = 20_000;

/** What the routes of one pass share. */
export interface Tour {
  session: Session;
  smoke: Smoke;
  app: RunningApp;
  loading: LimitFunction;
  /** When a slow route last answered. A server that works on one request at a time kept the others waiting till then. */
  slowAnswerAt: number;
  /** In the baseline, the feature's pages are not waited for. */
  awaitsContent(): boolean;
  /** Told what the server sent for a route, while its page is still being watched. */
  onDocument?(route: Route, document: string): void;
}

export interface Visit {
  /** Why there is no page to judge. */
  failure?: string;
  status: number | null;
  /** Where it ended up. */
  address: string;
  /** Absent if the response has nothing to show, or the page has frozen. */
  look?: Look;
  /** What the server sent, if there is a page. */
  document?: string;
  frozen: boolean;
  errors: SortedErrors;
  /** The tab crashed, or the server rebuilt the app under it, so a failure may not be the app's own. */
  disturbed: boolean;
}

export function addressOf(app: RunningApp, route: Route): string {
  return `${app.url}/${route.path.replace(/^\//, "")}`;
}

/** An app may rewrite its own query and fragment, so they count only where `redirectsTo` has them. */
export function hasArrived(app: RunningApp, route: Route, address: string): boolean {
  const wanted = route.redirectsTo ?? addressOf(app, route).replace(/[?#].*/, "");
  return isAt(address, new URL(wanted, app.url).href);
}

export function hasExpectedStatus(route: Route, status: number): boolean {
  return route.status === undefined ? status < 400 : status === route.status;
}

/** Opens a route, waits until it is right or never will be, and watches it a while longer. */
export async function visit(tour: Tour, page: Page, route: Route): Promise<Visit> {
  const { session, smoke, app } = tour;
  const patience = createPatience(session.signal, () => Math.max(app.busyAt(), tour.slowAnswerAt));
  const errors = watchErrors(page, app.owns);
  const traffic = watchTraffic(page, app.url);
  const seen = watchDocument(page);
  const gone = (): boolean => seen.crashed || page.isClosed() || !app.alive();
  const hopeless = async (): Promise<boolean> =>
    gone() ||
    !hasExpectedStatus(route, seen.response?.status() ?? 200) ||
    (await errors()).own.some(({ kind }) => kind === "exception");

  /** The last look taken. A page that is navigating cannot be read, and is asked again. */
  const lookUntil = async (limitMs: number, enough: (now?: Look) => boolean | Promise<boolean>) => {
    let last: Look | undefined;
    await patience.until(limitMs, async () => {
      last = await look(page, route, smoke).catch((error) =>
        error instanceof FaultError ? Promise.reject(error) : undefined,
      );
      return enough(last);
    });
    return last;
  };
  const settle = async (): Promise<Look | undefined> => {
    const first = await lookUntil(
      smoke.hydrationTimeoutMs,
      (now) =>
        (now && (!tour.awaitsContent() || isFinal(now, route, hasArrived(app, route, page.url())))) || hopeless(),
    );
    if (first?.inert) return first;
    if (tour.onDocument && seen.response?.ok())
      seen.response.text().then(
        (text) => tour.onDocument?.(route, text),
        () => {},
      );
    // A new document, new code or a hot reload starts the page's life afresh, and it may crash in its turn.
    for (let round = 0, undisturbed = false; round < MOST_WATCHES && !undisturbed && !gone(); round++) {
      const began = Date.now();
      const watching = page.evaluate(idle, WATCH_MS).then(
        () => false,
        () => true,
      );
      const replaced = await patience.within(ANSWER_LIMIT_MS, watching);
      await patience.until(DATA_LIMIT_MS, () => gone() || traffic.quietFor() >= QUIET_MS);
      undisturbed = !replaced && Math.max(app.busyAt(), traffic.codeAt()) <= began;
    }
    return lookUntil(ANSWER_LIMIT_MS, (now) => now !== undefined || gone());
  };

  const { failure, hasPage } = await tour.loading(async () => {
    const opened = await navigate(tour, page, route, patience, seen);
    if (opened.hasPage) await patience.until(smoke.timeoutMs, () => gone() || !traffic.awaitsCode());
    return opened;
  });
  const last = hasPage ? await settle() : undefined;
  const sent = last && seen.finished ? seen.response?.text().catch(() => undefined) : undefined;
  const document = sent && (await patience.within(DATA_LIMIT_MS, sent));
  assertBrowserAlive(page);
  return {
    failure: seen.crashed ? "crashed the browser's tab" : failure,
    status: seen.response?.status() ?? null,
    address: hasPage ? page.url() : (seen.response?.url() ?? addressOf(app, route)),
    look: last,
    document,
    frozen: hasPage && !last,
    errors: await errors(),
    disturbed: seen.crashed || app.busyAt() > (seen.answeredAt ?? Infinity),
  };
}

/** Whether more waiting would be pointless: the page is right, cannot change, or has settled somewhere else. */
function isFinal(now: Look, route: Route, arrived: boolean): boolean {
  if (now.inert) return true;
  if (now.unrendered) return false;
  return arrived ? now.missingText.length + now.missingSelectors.length === 0 : route.redirectsTo === undefined;
}

interface Seen {
  /** The latest answer for the page itself, redirects aside. */
  response?: Response;
  answeredAt?: number;
  /** All of it has arrived. A stream never does. */
  finished?: boolean;
  crashed: boolean;
}

function watchDocument(page: Page): Seen {
  const seen: Seen = { crashed: false };
  page.on("crash", () => {
    seen.crashed = true;
  });
  page.on("requestfinished", (request) => {
    if (request === seen.response?.request()) seen.finished = true;
  });
  page.on("response", (response) => {
    const isPage = response.request().isNavigationRequest() && response.frame() === page.mainFrame();
    const redirects = response.status() >= 300 && response.status() < 400 && "location" in response.headers();
    if (!isPage || redirects) return;
    seen.response = response;
    seen.finished = false;
    seen.answeredAt ??= Date.now();
  });
  return seen;
}

async function navigate(
  tour: Tour,
  page: Page,
  route: Route,
  patience: Patience,
  seen: Seen,
): Promise<{ failure?: string; hasPage: boolean }> {
  const { timeoutMs } = tour.smoke;
  const began = Date.now();
  const going = page.goto(addressOf(tour.app, route), { waitUntil: "commit", timeout: 0 }).then(
    () => ({ hasPage: true }),
    // Chromium shows no page for a download, a 204 or an error with no body, and those are judged by their status.
    (error) => ({ hasPage: false, failure: seen.response ? undefined : `did not load: ${browserMessage(error)}` }),
  );
  const result = await patience.within(timeoutMs, going);
  if (result && Date.now() - began > timeoutMs / LOADING_AT_ONCE) tour.slowAnswerAt = Date.now();
  // Nothing can be drawn, or asked of the page, while it waits for an answer.
  if (!result) await page.goto("about:blank").catch(() => {});
  return result ?? { hasPage: false, failure: `did not answer within ${timeoutMs} ms` };
}
