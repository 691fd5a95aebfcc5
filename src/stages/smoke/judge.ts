import { quote } from "../../browser/evidence.ts";
import { containsPhrase } from "../../browser/page-text.ts";
import type { WorkDiff } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import { count, slugify } from "../../core/text.ts";
import type { Route } from "../../recipe/types.ts";
import type { PageError } from "./page-errors.ts";
import { serverEvidence } from "./server-findings.ts";
import { hasArrived, hasExpectedStatus, type Tour, type Visit } from "./visit.ts";

const MOST_ERRORS = 10;
const MOST_ERROR_CHARS = 4000;
const MOST_STACK_LINES = 8;

export function routeFinding(route: Route, kind: string, problem: string, more?: Partial<Finding>): Finding {
  const label = route.name === route.path ? route.path : `${route.name} (${route.path})`;
  const id = `playwright:route:${route.name}:${kind}`;
  return { id, category: "playwright", message: `Route ${label} ${problem}`, route: route.path, ...more };
}

/** `errors` are those that the app answers for. */
export async function judge(
  tour: Tour,
  route: Route,
  visit: Visit,
  errors: PageError[],
  diff?: WorkDiff,
): Promise<Finding[]> {
  const { session, app } = tour;
  if (visit.failure)
    return [routeFinding(route, "navigation", visit.failure, await serverEvidence(session, app, diff))];

  const text = visit.look?.text ?? "";
  const shown = whatIsShown(tour, text);
  const findings = judgeErrorsAndText(tour, route, errors, text);
  const add = (kind: string, problem: string, more?: Partial<Finding>): void =>
    void findings.push(routeFinding(route, kind, problem, more));

  // On an error page or the wrong page, what is missing only repeats that.
  if (visit.status !== null && !hasExpectedStatus(route, visit.status)) {
    const problem = `answered with status ${visit.status}${route.status ? `, not ${route.status}` : ""}`;
    const server = await serverEvidence(session, app, diff);
    const details = `${shown.details}\n\nThe server's output:\n${server.details}`;
    // Behind a 4xx, the place in the server's output is likely to be another route's.
    const place = visit.status >= 500 ? server : { log: server.log };
    return [routeFinding(route, "status", problem, { ...place, details }), ...findings];
  }
  const stray = strayedTo(tour, route, visit.address);
  if (stray) return [routeFinding(route, "redirect", stray, shown), ...findings];

  if (visit.frozen) add("render", "froze: its scripts keep the page from responding");
  if (visit.look?.unrendered) add("render", visit.look.unrendered, shown);
  for (const [slug, phrase] of slugged(route.visibleText)) {
    if (visit.look?.missingText.includes(phrase) ?? true) add(`text:${slug}`, `does not show "${phrase}"`, shown);
  }
  for (const [slug, selector] of slugged(route.selectors)) {
    const missing = visit.look?.missingSelectors.includes(selector) ?? true;
    if (missing) add(`selector:${slug}`, `has no visible element that matches ${selector}`, shown);
  }
  return findings;
}

/** What is wrong on any page, whichever one the route has led to. */
export function judgeErrorsAndText(tour: Tour, route: Route, errors: PageError[], text: string): Finding[] {
  const { session, smoke } = tour;
  const exceptions = errors.filter(({ kind }) => kind === "exception");
  const logged = errors.filter(({ kind }) => kind === "console" && smoke.failOnConsoleError);
  const about = (kind: string, verb: string, all: PageError[]): Finding[] =>
    all[0]
      ? [routeFinding(route, kind, `${verb} ${quote(session, all[0].text, 200)}`, { details: listErrors(all) })]
      : [];
  const forbidden = [...slugged(smoke.forbiddenText)].filter(([, phrase]) => containsPhrase(text, phrase, true));
  return [
    ...about("exception", "threw", exceptions),
    ...about("console", `logged ${count(logged.length, "console error")}:`, logged),
    ...forbidden.map(([slug, phrase]) =>
      routeFinding(route, `forbidden:${slug}`, `shows the forbidden text "${phrase}"`, whatIsShown(tour, text)),
    ),
  ];
}

function whatIsShown({ session }: Tour, text: string): { details: string } {
  return { details: `The page shows: ${quote(session, text, 600) || "(nothing)"}` };
}

function strayedTo({ app }: Tour, route: Route, address: string): string | undefined {
  if (hasArrived(app, route, address)) return undefined;
  const place = address.startsWith(`${app.url}/`) ? address.slice(app.url.length) : address;
  return route.redirectsTo
    ? `should lead to ${route.redirectsTo}, but ended at ${place}`
    : `redirects to ${place}, and the smoke file has no redirectsTo for it`;
}

function listErrors(errors: PageError[]): string {
  const describe = ({ text, where = "" }: PageError): string => {
    const frames = where.split("\n").filter((line) => /^\s*at /.test(line));
    return [
      text.slice(0, MOST_ERROR_CHARS),
      ...frames.slice(0, MOST_STACK_LINES).map((frame) => `  ${frame.trim()}`),
    ].join("\n");
  };
  return errors.slice(0, MOST_ERRORS).map(describe).join("\n");
}

/** Each phrase with a slug of its own, also where two differ only in characters that a slug drops. */
function slugged(phrases: string[]): Map<string, string> {
  const slugs = new Map<string, string>();
  for (const [index, phrase] of [...new Set(phrases)].entries()) {
    const slug = slugify(phrase, "text");
    slugs.set(slugs.has(slug) ? `${slug}-${index + 1}` : slug, phrase);
  }
  return slugs;
}
