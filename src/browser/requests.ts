import type { Page, Request, Route } from "playwright-core";

/** A page's requests to any server, apart from pictures, styles and fonts. */
export interface PageRequests {
  /** Keeps its requests for data waiting from now on, so that a loading state stays on the page. */
  hold(): Promise<void>;
  release(): Promise<void>;
  /** Those that have no answer yet and are not being held. */
  pending(): Request[];
  failed: { request: Request; outcome: string }[];
  /** Waits, for five seconds at most, until the page has had time to react and its own server has answered it. */
  settled(): Promise<void>;
}

/** Follows a page from the first call on. It is self-contained, because its source is written into exported tests. */
export function requestsOf(page: Page): PageRequests {
  const key = Symbol.for("hedera-harness.requests");
  if (Reflect.has(page, key)) return Reflect.get(page, key);
  const open = new Set<Request>();
  const failed: PageRequests["failed"] = [];
  let held: Route[] | undefined;
  let routed: Promise<unknown> | undefined;
  const isData = (request: Request): boolean => ["fetch", "xhr"].includes(request.resourceType());
  const pending = (): Request[] => [...open].filter((request) => !held?.some((route) => route.request() === request));
  const keep = (route: Route): unknown => (held && isData(route.request()) ? held.push(route) : route.fallback());

  page.on("request", (request) => {
    // Requests of a document that is being replaced are never heard of again.
    if (request.isNavigationRequest() && request.frame() === page.mainFrame()) open.clear();
    if (isData(request) || ["document", "script"].includes(request.resourceType())) open.add(request);
  });
  page.on("response", (response) => {
    const request = response.request();
    if (open.delete(request) && response.status() >= 400)
      failed.push({ request, outcome: `answered ${response.status()}` });
  });
  page.on("requestfailed", (request) => {
    const reason = request.failure()?.errorText ?? "an error";
    if (open.delete(request) && !reason.includes("ABORTED")) failed.push({ request, outcome: `met ${reason}` });
  });

  const requests: PageRequests = {
    failed,
    pending,
    async hold() {
      held ??= [];
      // The handler stays, since removing it would send a request that the context is still answering to the network.
      routed ??= page.route("**/*", keep);
      await routed;
    },
    async release() {
      const routes = held ?? [];
      held = undefined;
      // The context may send them elsewhere, as to the local EVM. The page may have given some of them up.
      await Promise.allSettled(routes.map((route) => route.fallback()));
    },
    async settled() {
      if (!page.url().startsWith("http")) return;
      const began = Date.now();
      // A wallet app talks to relays for ever, so the network as a whole is never idle.
      const isOwn = (request: Request): boolean => new URL(request.url()).origin === new URL(page.url()).origin;
      for (let quietSince = began; Date.now() - quietSince < 250 && Date.now() - began < 5000;) {
        await new Promise((resolve) => setTimeout(resolve, 25));
        if (pending().some(isOwn)) quietSince = Date.now();
      }
    },
  };
  Reflect.set(page, key, requests);
  return requests;
}

/** `GET /api/tides answered 500`, the app's own first. The query is left out, as it may hold a key. */
export function describeRequests(entries: PageRequests["failed"], origin: string): string[] {
  const lines = entries.map(({ request, outcome }) => {
    const url = new URL(request.url());
    const isOwn = url.origin === origin;
    return { isOwn, text: `${request.method()} ${isOwn ? "" : url.origin}${url.pathname} ${outcome}` };
  });
  return [...new Set(lines.sort((a, b) => Number(b.isOwn) - Number(a.isOwn)).map(({ text }) => text))];
}
