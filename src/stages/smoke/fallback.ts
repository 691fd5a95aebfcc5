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

/**
 * Finds the sound routes that show just what a path that cannot exist shows. That is a finding if the page says so
 * itself. Otherwise it is a notice, since an honest app may greet every path with one screen, such as a wallet prompt.
 */
export async function checkFallbacks(tour: Tour, results: readonly RouteResult[]): Promise<void> {
  const { session } = tour;
  const inDoubt = await routesInDoubt(tour, results);
  const unproved: string[] = [];
  for (const prefix of new Set(inDoubt.map((each) => each.prefix))) {
    const group = inDoubt.filter((each) => each.prefix === prefix).map(({ result }) => result);
    const isFallback = await learnFallback(tour, prefix, Math.max(...group.map(({ durationMs }) => durationMs)));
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

/**
 * Those that were sent the home page's document, look like another route or say "not found", each with the start of an
 * address that would reach the same fallback. A dev server may take many seconds over its not-found page, so no other
 * is worth the question.
 */
async function routesInDoubt(
  tour: Tour,
  results: readonly RouteResult[],
): Promise<{ result: RouteResult; prefix: string }[]> {
  const sound = results.filter(
    ({ route, findings, status, text }) =>
      findings.length === 0 && status === 200 && text && !isHome(route.path, "/") && provesOnlyItsPage(route),
  );
  const home = sound.length > 0 ? await readHome(tour) : undefined;
  return sound.flatMap((result) => {
    const { pathname, hash } = new URL(addressOf(tour.app, result.route));
    const base = home && pathname.startsWith(home.base) ? home.base : "/";
    if (isHome(pathname + hash, base)) return [];
    const router = HASH_ROUTE.exec(hash)?.[0];
    if (router) return [{ result, prefix: pathname + router }];
    const isSuspect =
      (home && outlineOf(result.document ?? "", pathname, base) === outlineOf(home.document, pathname, base)) ||
      results.some((other) => other.text === result.text && other.route.path !== result.route.path) ||
      NOT_FOUND.test(linesOf(result.text ?? "").join("\n"));
    return isSuspect ? [{ result, prefix: base }] : [];
  });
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
function readHome({ app, smoke }: Tour): Promise<Home | undefined> {
  return withPage(app, async ({ request }) => {
    const get = (address: string) => request.get(address, { maxRedirects: 0, timeout: smoke.timeoutMs });
    try {
      const first = await get("/");
      const { origin, pathname } = new URL(first.headers().location ?? "/", app.url);
      if (origin !== app.url) return undefined;
      const response = pathname === "/" ? first : await get(app.url + pathname);
      const base = pathname.replace(/[^/]*$/, "");
      return { base, document: await response.text() };
    } catch {
      return undefined;
    }
  });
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
async function learnFallback(tour: Tour, prefix: string, waitMs: number): Promise<(text: string) => boolean> {
  // Many routers draw nothing for such a path, so it gets only as long as the real routes took.
  const brief = { ...tour, smoke: { ...tour.smoke, hydrationTimeoutMs: waitMs } };
  const [one = [], other = []] = await Promise.all(
    ["no-such-page", "never-a-route"].map(async (name) => {
      const path = `${prefix}${name}-${crypto.randomUUID()}`;
      const route: Route = { name, path, visibleText: [], selectors: [], steps: [] };
      const { look } = await withPage(tour.app, (page) => visit(brief, page, route));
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
