import type { Page, Request } from "playwright-core";

/**
 * Runs in the page. Settles once it has loaded and has then gone `calmMs` with no heavy work and no new script. So
 * hydration is over however slow the machine is, and the timers that it set have had that long to fire.
 */
export async function idle(calmMs = 100): Promise<void> {
  const began = performance.now();
  let calmSince = began;
  // A third party can hold up `load` for ever, and an animation can keep a page busy for ever.
  for (let now = began; now - calmSince < calmMs && now - began < calmMs + 8000; now = performance.now()) {
    const before = document.scripts.length;
    await new Promise((resolve) => setTimeout(() => requestIdleCallback(resolve, { timeout: 500 }), 30));
    const loading = document.readyState !== "complete" && now - began < 4000;
    if (loading || document.scripts.length !== before || performance.now() - now > 200) calmSince = performance.now();
  }
}

export interface Traffic {
  /** Milliseconds since the app's server last had a request of this page in hand; 0 while it has one. */
  quietFor(): number;
  /** Whether the page still lacks code from the app's server. */
  awaitsCode(): boolean;
  /** When it last received some, in epoch milliseconds. */
  codeAt(): number;
  /** When it last asked a chain something, or was answered. */
  chainAt(): number;
}

/** Follows requests to the app alone: a wallet app talks to relays for ever, so the network as a whole is never idle. */
export function watchTraffic(page: Page, origin: string): Traffic {
  const pending = new Set<Request>();
  let lastEnded = Date.now();
  let codeAt = 0;
  let chainAt = 0;
  const noteChain = (request: Request): void => {
    if (request.method() === "POST" && request.postData()?.includes('"jsonrpc"')) chainAt = Date.now();
  };
  page.on("request", noteChain).on("requestfinished", noteChain);
  const isCode = (request: Request): boolean => ["document", "script"].includes(request.resourceType());
  const end = (request: Request): void => {
    if (!pending.delete(request)) return;
    lastEnded = Date.now();
    if (isCode(request)) codeAt = lastEnded;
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
    codeAt: () => codeAt,
    chainAt: () => chainAt,
  };
}
