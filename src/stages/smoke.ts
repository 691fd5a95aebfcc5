import pLimit from "p-limit";
import { fundActors } from "../browser/actors.ts";
import { type AppHost, type RunningApp, withPage } from "../browser/app.ts";
import { quote } from "../browser/evidence.ts";
import type { ChainAccess } from "../core/chain-access.ts";
import type { Check } from "../core/check.ts";
import { messageOf } from "../core/errors.ts";
import { type Outcome, outcomeOf } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { count, listSome } from "../core/text.ts";
import { withRoutesOf } from "../recipe/routes.ts";
import type { Route, Smoke } from "../recipe/types.ts";
import { Fallbacks } from "./smoke/fallback.ts";
import { readKnownErrors, saveKnownErrors } from "./smoke/known-errors.ts";
import { saveMissingRoutes } from "./smoke/missing-routes.ts";
import { isOwnStatus, type PageError } from "./smoke/page-errors.ts";
import { checkRoute, type Inspection, type RouteResult } from "./smoke/route.ts";
import { bootOutcome, gateFinding, serverEvidence } from "./smoke/server-findings.ts";
import { checkSteps } from "./smoke/steps.ts";
import { LOADING_AT_ONCE, type Tour, visit } from "./smoke/visit.ts";

/** Pages spend most of their time being watched, so more may be open than loading. */
const OPEN_AT_ONCE = 10;

export function smokeCheck(session: Session, host: AppHost, chain?: ChainAccess): Check {
  return {
    id: "smoke",
    stage: "smoke",
    cost: "slow",
    async run({ attempt, diff }): Promise<Outcome> {
      const { smoke } = session.recipe;
      if (!smoke) return { kind: "pass", skipped: "the recipe has no smoke file" };
      const app = await host.open();
      if ("result" in app) return bootOutcome(session, app, diff);

      const isKnown = await readKnownErrors(session);
      const inspection = { ...tourOf(session, smoke, app, true), attempt, diff, chain, isKnown };
      const results = await checkRoutes(inspection);
      noteExcusedErrors(session, results);
      const findings = results.flatMap((result) => result.findings);
      if (app.alive()) return outcomeOf(findings);
      session.signal.throwIfAborted();
      const evidence = await serverEvidence(session, app, diff);
      const died = gateFinding("The app's server exited while its routes were being visited", evidence);
      return { kind: "findings", findings: [died, ...findings], partial: true };
    },
  };
}

/** The routes that gave a page and no server error. Absent if the server did not start. */
interface Answered {
  paths?: string[];
}

/**
 * Remembers the console errors that the app has before any agent touches it, so that they are never held against one.
 * Gives what answered, unless that could not be tried.
 */
export async function recordConsoleBaseline(session: Session, host: AppHost): Promise<Answered | undefined> {
  const { smoke } = withRoutesOf(session.recipe, session.recipe.increments);
  if (!smoke) return {};
  try {
    const app = await host.open();
    if ("result" in app) return {};
    const answered = new Set<string>();
    const missing = new Set<string>();
    const tour = tourOf(session, smoke, app, false);
    // The home page shows the errors of the app's shell even when none of the routes exists yet.
    const paths = new Set([...smoke.routes.map(({ path }) => path), "/"]);
    const routes = [...paths].map((path): Route => ({ name: path, path, visibleText: [], selectors: [], steps: [] }));
    const errorsAt = async (route: Route): Promise<PageError[]> => {
      const { errors, address, status, failure } = await withPage(app, (page) => visit(tour, page, route));
      if (!failure && status !== null && status < 500) answered.add(route.path);
      if (status === 404) missing.add(route.path);
      return errors.own.filter((error) => error.kind === "console" && !isOwnStatus(error, address));
    };
    const pairs = await eachRoute(routes, async (route): Promise<[PageError[], PageError[]]> => {
      const first = await errorsAt(route);
      // A second visit shows which of an error's words change by themselves.
      return [first, first.length > 0 ? await errorsAt(route) : []];
    });
    await saveKnownErrors(session, pairs);
    await saveMissingRoutes(session, [...missing]);
    return { paths: [...answered] };
  } catch (error) {
    if (session.signal.aborted) return undefined;
    const message = `The console errors that the app already has could not be recorded: ${messageOf(error)}`;
    session.emit({ type: "notice", kind: "warning", message });
    return undefined;
  } finally {
    await host.stopServer();
  }
}

function tourOf(session: Session, smoke: Smoke, app: RunningApp, awaitsContent: boolean): Tour {
  return { session, smoke, app, awaitsContent: () => awaitsContent, loading: pLimit(LOADING_AT_ONCE), slowAnswerAt: 0 };
}

function eachRoute<Result>(routes: Route[], work: (route: Route) => Promise<Result>): Promise<Result[]> {
  const open = pLimit(OPEN_AT_ONCE);
  return Promise.all(routes.map((route) => open(work, route))).finally(open.clearQueue);
}

async function checkRoutes(inspection: Inspection): Promise<RouteResult[]> {
  const { session, smoke } = inspection;
  const results: RouteResult[] = [];
  for (const { steps } of smoke.routes) await fundActors(inspection.chain, steps);
  const fallbacks = new Fallbacks(inspection);
  inspection.onDocument = fallbacks.learnEarly;
  try {
    for (const first of await eachRoute(smoke.routes, (route) => checkRoute(inspection, route))) {
      // A hot reload can break a page that is sound, so such a failure must show again with the server left in peace.
      results.push(first.findings.length > 0 && first.disturbed ? await checkRoute(inspection, first.route) : first);
    }
    await fallbacks.check(results);
  } finally {
    await fallbacks.close();
  }
  for (const result of results) {
    const { route, findings, status, errors, screenshot } = result;
    // Steps may change the app's data, so they wait for the visits and go in the order written.
    const began = Date.now();
    if (findings.length === 0) findings.push(...(await checkSteps(inspection, route)));
    const durationMs = result.durationMs + Date.now() - began;
    const consoleErrors = Object.values(errors).flatMap((some) => some.map(({ text }) => quote(session, text)));
    const { name, path } = route;
    const passed = findings.length === 0;
    session.emit({ type: "route.checked", name, path, passed, status, consoleErrors, screenshot, durationMs });
  }
  return results;
}

function noteExcusedErrors(session: Session, results: RouteResult[]): void {
  const reasons = { known: "that the app had before the run", foreign: "from outside the app" } as const;
  for (const excuse of ["known", "foreign"] as const) {
    const texts = new Set(results.flatMap(({ errors }) => errors[excuse].map(({ text }) => quote(session, text, 160))));
    if (texts.size === 0) continue;
    const message = `Not counted: ${count(texts.size, "console error")} ${reasons[excuse]}: ${listSome([...texts], 3)}`;
    session.emit({ type: "notice", kind: "note", message });
  }
}
