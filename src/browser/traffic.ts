import type { Page, Request } from "playwright-core";

/** Runs in the page. Settles once it has loaded and has nothing to do, so that hydration has attached its handlers. */
export function idle(): Promise<void> {
  return new Promise((resolve) => {
    const soon = (): unknown => requestIdleCallback(() => resolve(), { timeout: 1000 });
    if (document.readyState === "complete") soon();
    addEventListener("load", soon);
    // A third party's script or image can hold up `load` for ever.
    setTimeout(resolve, 5000);
  });
}

export interface Traffic {
  /** Milliseconds since the app's server last had a request of this page in hand; 0 while it has one. */
  quietFor(): number;
  /** Whether the page still lacks code from the app's server. */
  awaitsCode(): boolean;
}

/** Follows requests to the app alone: a wallet app talks to relays for ever, so the network as a whole is never idle. */
export function watchTraffic(page: Page, origin: string): Traffic {
  const pending = new Set<Request>();
  let lastEnded = Date.now();
  const isCode = (request: Request): boolean => ["document", "script"].includes(request.resourceType());
  const end = (request: Request): void => {
    if (pending.delete(request)) lastEnded = Date.now();
  };
  page.on("request", (request) => {
    // Requests of a document that is being replaced are never heard of again.
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) pending.clear();
    const matters = isCode(request) || ["fetch", "xhr"].includes(request.resourceType());
    if (matters && request.url().startsWith(`${origin}/`)) pending.add(request);
  });
  // A stream stays open by design, so data counts as received with its headers.
  page.on("response", (response) => isCode(response.request()) || end(response.request()));
  page.on("requestfinished", end);
  page.on("requestfailed", end);
  return {
    quietFor: () => (pending.size > 0 ? 0 : Date.now() - lastEnded),
    awaitsCode: () => [...pending].some(isCode),
  };
}
