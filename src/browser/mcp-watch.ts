import type { BrowserContext, Page } from "playwright-core";

/** Knows where a lent browser has been, and which of its pages still show the app's own work. */
export interface BrowserWatch {
  /** Paths of the app that were opened, redirected from or called. */
  visited: Set<string>;
  follow(context: BrowserContext): void;
  /** A script may have changed any open page. Each stays suspect until it is loaded again. */
  distrust(context: BrowserContext): void;
  /** Why nothing on this page is evidence, if that is so. */
  flawOf(page: Page): string | undefined;
}

export function watchBrowser(origin: string): BrowserWatch {
  const visited = new Set<string>();
  const suspect = new Set<Page>();
  const isApp = (address: string): boolean => address.startsWith(`${origin}/`);
  const visit = (address: string): unknown => isApp(address) && visited.add(new URL(address).pathname);

  function followPage(page: Page): void {
    // A suspect page can write into a window that it opens.
    if (suspect.size > 0) suspect.add(page);
    page.on("close", () => suspect.delete(page));
    let served = false;
    page.on("response", (response) => {
      const isDocument = response.request().isNavigationRequest() && response.frame() === page.mainFrame();
      if (isDocument) served = response.status() !== 204 && response.status() !== 205;
    });
    page.on("download", () => {
      served = false;
    });
    page.on("framenavigated", (frame) => {
      if (frame !== page.mainFrame()) return;
      visit(frame.url());
      if (served) suspect.delete(page);
      served = false;
    });
  }

  return {
    visited,
    follow(context) {
      context.on("page", followPage);
      context.on("request", (request) => {
        // Next.js fetches the routes behind links that nobody has followed.
        const deliberate =
          ["document", "fetch", "xhr"].includes(request.resourceType()) && !/[?&]_rsc=/.test(request.url());
        if (deliberate) visit(request.url());
      });
    },
    distrust(context) {
      for (const page of context.pages()) suspect.add(page);
    },
    flawOf(page) {
      if (!isApp(page.url())) return `the current tab is not one of the app's pages at ${origin}`;
      return suspect.has(page) ? "a script of yours may have changed this page" : undefined;
    },
  };
}

/** Whether `path` is the route that a contract names, in which `[id]`, `:id`, `{id}` and `*` stand for anything. */
export function isRoute(path: string, route: string): boolean {
  const segments = (address: string): string[] => new URL(address, "http://app").pathname.split("/").filter(Boolean);
  const [actual, wanted] = [segments(path), segments(route)];
  const isOpen = (segment: string): boolean => /^(\[|:|%7B|%3C)|\*|\.\.\./.test(segment);
  const lengthFits = wanted.some((segment) => /\*|\.\.\./.test(segment)) || actual.length === wanted.length;
  return lengthFits && wanted.every((segment, index) => isOpen(segment) || segment === actual[index]);
}
