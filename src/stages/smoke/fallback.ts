import { withPage } from "../../browser/app.ts";
import { quote } from "../../browser/evidence.ts";
import { listSome } from "../../core/text.ts";
import { isSwitch } from "../../recipe/schema/journey.ts";
import type { Route } from "../../recipe/types.ts";
import { routeFinding } from "./judge.ts";
import { linesOf } from "./look.ts";
import type { RouteResult } from "./route.ts";
import { addressOf, type Tour, visit } from "./visit.ts";

/** It decides only between a finding and a notice, once a route is known to show what an absent one does. */
const NOT_FOUND =
  /^\W*(error )?404\W*($|not\b|page\b)|^\W*not found\W*$|\bpage\b.{0,40}(not (be )?found|(not|n['’]t) exist)|no such page/im;
const HASH_ROUTE = /^#!?\//;

interface Home {
  /** The folder that the app is served from, with its final slash. */
  base: string;
  document: string;
}

/** What an app shows for a path that cannot exist, and which of its routes show just that. */
export class Fallbacks {
  private home: Promise<Home | undefined> | undefined;
  /** By the start of the addresses that reach it. */
  private readonly learnt = new Map<string, Promise<(text: string) => boolean>>();
  private readonly early: Promise<unknown>[] = [];
  /** When to stop waiting for a fallback to draw anything. Many routers draw nothing for such a path. */
  private waitUntil = Infinity;
  private isClosed = false;

  constructor(private readonly tour: Tour) {}

  /** Where the document already raises the question, it is asked while the routes are being watched. */
  readonly learnEarly = (route: Route, document: string): void => {
    if (this.isClosed) return;
    const learn = async (): Promise<unknown> => {
      const place = await this.placeOf(route, document);
      return place?.hasHomesDocument && this.learn(place.prefix);
    };
    this.early.push(learn().catch(() => {}));
  };

  /**
   * A sound route that shows the fallback is a finding if the page says "not found" itself. Otherwise it is a notice,
   * since an honest app may greet every path with one screen, such as a wallet prompt.
   */
  async check(results: readonly RouteResult[]): Promise<void> {
    const { session } = this.tour;
    const inDoubt = Map.groupBy(await this.routesInDoubt(results), ({ prefix }) => prefix);
    const unproved: string[] = [];
    for (const [prefix, group] of inDoubt) {
      // It gets as long as the real routes took, which one that was opened beside them has had.
      const waitMs = this.learnt.has(prefix) ? 0 : Math.max(...group.map(({ durationMs }) => durationMs));
      this.waitUntil = Date.now() + waitMs;
      const isFallback = await this.learn(prefix);
      for (const { route, text = "", screenshot, findings } of group.filter(({ text }) => isFallback(text ?? ""))) {
        const expectsNothing = route.visibleText.length + route.selectors.length === 0 && route.status === undefined;
        if (expectsNothing && NOT_FOUND.test(linesOf(text).join("\n"))) {
          const details = `The page shows: ${quote(session, text, 600)}`;
          findings.push(routeFinding(route, "missing", "shows the app's not-found page", { details, screenshot }));
        } else unproved.push(route.path);
      }
    }
    if (unproved.length === 0) return;
    const message = `Not checked: whether the app has ${listSome(unproved, 20)}. A path that cannot exist shows the same page. Give each an expect.visibleText or steps that only its own page can meet.`;
    session.emit({ type: "notice", kind: "skipped", message });
  }

  /** Waits for the pages that are still open. */
  async close(): Promise<void> {
    [this.isClosed, this.waitUntil] = [true, 0];
    await Promise.all(this.early);
  }

  /**
   * Those that were sent the home page's document, look like another route or say "not found". A dev server may take
   * many seconds over its not-found page, so no other is worth the question.
   */
  private async routesInDoubt(results: readonly RouteResult[]): Promise<(RouteResult & { prefix: string })[]> {
    const inDoubt = [];
    for (const result of results) {
      const { route, findings, status, text, document = "" } = result;
      const place = findings.length === 0 && status === 200 && text && (await this.placeOf(route, document));
      if (!place) continue;
      const hasTwin = results.some((other) => other.text === text && other.route.path !== route.path);
      if (place.hasHomesDocument || hasTwin || NOT_FOUND.test(linesOf(text).join("\n")))
        inDoubt.push({ ...result, prefix: place.prefix });
    }
    return inDoubt;
  }

  /** `prefix` starts an address that would reach the same fallback. Absent if the route could not be one. */
  private async placeOf(
    route: Route,
    document: string,
  ): Promise<{ prefix: string; hasHomesDocument: boolean } | undefined> {
    if (isHome(route.path, "/") || !provesOnlyItsPage(route)) return undefined;
    this.home ??= readHome(this.tour);
    const home = await this.home;
    const { pathname, hash } = new URL(addressOf(this.tour.app, route));
    const base = home && pathname.startsWith(home.base) ? home.base : "/";
    if (isHome(pathname + hash, base)) return undefined;
    const router = HASH_ROUTE.exec(hash)?.[0];
    if (router) return { prefix: pathname + router, hasHomesDocument: true };
    const isLikeHome = !!home && outlineOf(document, pathname, base) === outlineOf(home.document, pathname, base);
    return { prefix: base, hasHomesDocument: isLikeHome };
  }

  private learn(prefix: string): Promise<(text: string) => boolean> {
    const tour = { ...this.tour, onDocument: undefined, awaitsContent: () => Date.now() < this.waitUntil };
    return this.learnt.getOrInsertComputed(prefix, () => learnFallback(tour, prefix));
  }
}

/** Steps and a redirect show for themselves that a route is there. */
function provesOnlyItsPage({ steps, redirectsTo }: Route): boolean {
  return steps.every(isSwitch) && redirectsTo === undefined;
}

function isHome(path: string, base: string): boolean {
  const { pathname, hash } = new URL(path, "http://localhost");
  return pathname.replace(/index\.html?$/, "") === base && !/^#!?\/./.test(hash);
}

/** The server's start has already asked for `/`, so it needs no compiling. */
async function readHome({ app, smoke }: Tour): Promise<Home | undefined> {
  // A context with no page costs next to nothing.
  const context = await app.newContext();
  const get = (address: string) => context.request.get(address, { maxRedirects: 0, timeout: smoke.timeoutMs });
  try {
    const first = await get("/");
    const { origin, pathname } = new URL(first.headers().location ?? "/", app.url);
    if (origin !== app.url) return undefined;
    const response = pathname === "/" ? first : await get(app.url + pathname);
    return { base: pathname.replace(/[^/]*$/, ""), document: await response.text() };
  } catch {
    return undefined;
  } finally {
    await context.close().catch(() => {});
  }
}

/** A document's tags, text and script addresses, less what a fallback may fill in for each request. */
function outlineOf(document: string, path: string, base: string): string {
  return document
    .replaceAll(path, base)
    .replace(/(<script\b[^<>]*>)[\s\S]*?(?:<\/script>|$)/gi, "$1")
    .replace(/<([\w-]+)\s[^<>]*>/g, (tag, name) => `<${name}${/\ssrc=[^\s?>]*/.exec(tag)?.[0] ?? ""}>`)
    .replace(/(?<![\da-f-])[a-f-]*\d[\da-f-]*/gi, "0");
}

/** Opens two paths that cannot exist. Words in which even they differ, such as the path itself, say nothing. */
async function learnFallback(tour: Tour, prefix: string): Promise<(text: string) => boolean> {
  const [one = [], other = []] = await Promise.all(
    ["no-such-page", "never-a-route"].map(async (name) => {
      const path = `${prefix}${name}-${crypto.randomUUID()}`;
      const route: Route = { name, path, visibleText: [], selectors: [], steps: [] };
      const { look } = await withPage(tour.app, (page) => visit(tour, page, route));
      return steadyLines(look?.text ?? "");
    }),
  );
  return (text) => {
    const lines = steadyLines(text);
    const isLike = (fallback: string[], twin: string[]): boolean =>
      lines.length === fallback.length &&
      fallback.every((line, at) => fitsBoth(lines[at] ?? "", line, twin.length === lines.length ? twin[at] : line));
    return isLike(one, other) || isLike(other, one);
  };
}

/** A clock or a counter has moved on since the route was visited. */
function steadyLines(text: string): string[] {
  return linesOf(text.replace(/\d+/g, "0"));
}

/** Whether a line begins and ends with the words that two others have in common there. */
function fitsBoth(line: string, one: string, other = ""): boolean {
  if (one === other) return line === one;
  const [words, ones, others] = [line, one, other].map((text) => text.split(" ")) as [string[], string[], string[]];
  const agree = (own: string[], a: string[], b: string[]): boolean => {
    const common = a.findIndex((word, at) => word !== b[at]);
    return a.slice(0, Math.max(common, 0)).every((word, at) => word === own[at]);
  };
  return agree(words, ones, others) && agree(words.toReversed(), ones.toReversed(), others.toReversed());
}
