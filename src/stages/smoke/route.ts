import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import type { Page } from "playwright-core";
import { withPage } from "../../browser/app.ts";
import { saveScreenshot } from "../../browser/evidence.ts";
import { needsSigner, runJourney } from "../../browser/journey.ts";
import type { ChainAccess } from "../../core/chain-access.ts";
import type { WorkDiff } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import { slugify } from "../../core/text.ts";
import type { Route } from "../../recipe/types.ts";
import { judge, routeFinding } from "./judge.ts";
import { signatureOf } from "./known-errors.ts";
import type { PageError, SortedErrors } from "./page-errors.ts";
import { type Tour, visit } from "./visit.ts";

export interface Inspection extends Tour {
  attempt: number;
  diff?: WorkDiff;
  chain?: ChainAccess;
  /** Signatures of the console errors that the app had before the run. */
  known: Set<string>;
  /** Journeys change the app's data, so they take turns. */
  journeys: LimitFunction;
}

export interface RouteResult {
  route: Route;
  findings: Finding[];
  status: number | null;
  errors: Record<"own" | "known" | "foreign", PageError[]>;
  disturbed: boolean;
  screenshot?: string;
  durationMs: number;
}

/** Visits one route in a context of its own and, if it is sound, takes its steps. */
export function checkRoute(inspection: Inspection, route: Route): Promise<RouteResult> {
  return withPage(inspection.app, async (page) => {
    const { session, smoke, attempt } = inspection;
    const began = Date.now();
    const name = `attempt-${attempt}-route-${smoke.routes.indexOf(route) + 1}-${slugify(route.name, "root")}`;
    const evidence = join(session.runDir, "screenshots", name);

    const seen = await visit(inspection, page, route);
    const drawable = seen.look !== undefined;
    const screenshot = drawable ? await saveScreenshot(session, page, `${evidence}.png`) : undefined;
    const errors = sortOut(inspection, seen.errors, seen.address);
    const judged = await judge(inspection, route, seen, errors.own, inspection.diff);
    const findings: Finding[] = judged.map((finding) => ({ ...finding, screenshot }));
    if (findings.length === 0) findings.push(...(await takeSteps(inspection, page, route, `${evidence}-steps`)));
    const { status, disturbed } = seen;
    return { route, findings, status, errors, disturbed, screenshot, durationMs: Date.now() - began };
  });
}

function sortOut({ known }: Inspection, { own, foreign }: SortedErrors, address: string): RouteResult["errors"] {
  // Chromium logs the page's own status too, which is judged as a status.
  const fresh = own.filter(({ text }) => !(text.startsWith("Failed to load resource") && text.endsWith(` ${address}`)));
  const isKnown = (error: PageError): boolean => error.kind === "console" && known.has(signatureOf(error));
  return { own: fresh.filter((error) => !isKnown(error)), known: fresh.filter(isKnown), foreign };
}

async function takeSteps(inspection: Inspection, page: Page, route: Route, evidence: string): Promise<Finding[]> {
  const { session, app, chain } = inspection;
  if (route.steps.length === 0) return [];
  if (needsSigner(route.steps) && !chain) {
    const message = `The steps of route ${route.name} were skipped: they check the mirror node, and there is no test signer.`;
    session.emit({ type: "notice", kind: "skipped", message });
    return [];
  }
  const failure = await inspection.journeys(() => runJourney(page, route.steps, { session, app, chain, evidence }));
  if (!failure) return [];
  const { message, screenshot, trace } = failure;
  return [{ ...routeFinding(route, "steps", `at ${message}`), screenshot, trace }];
}
