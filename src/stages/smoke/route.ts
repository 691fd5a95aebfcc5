import { join } from "node:path";
import type { Page } from "playwright-core";
import { withPage } from "../../browser/app.ts";
import { saveScreenshot } from "../../browser/evidence.ts";
import type { ChainAccess } from "../../core/chain-access.ts";
import type { WorkDiff } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import { slugify } from "../../core/text.ts";
import type { Route } from "../../recipe/types.ts";
import { judge } from "./judge.ts";
import type { IsKnown } from "./known-errors.ts";
import { isOwnStatus, type PageError, type SortedErrors } from "./page-errors.ts";
import { type Tour, visit } from "./visit.ts";

export interface Inspection extends Tour {
  attempt: number;
  diff?: WorkDiff;
  chain?: ChainAccess;
  isKnown: IsKnown;
}

export interface RouteResult {
  route: Route;
  findings: Finding[];
  status: number | null;
  errors: Record<"own" | "known" | "foreign", PageError[]>;
  /** What the page showed, and what the server sent for it. */
  text?: string;
  document?: string;
  disturbed: boolean;
  screenshot?: string;
  durationMs: number;
}

/** The path, less its extension, of a route's screenshots and trace. */
export function evidenceOf({ session, smoke, attempt }: Inspection, route: Route): string {
  const name = `attempt-${attempt}-route-${smoke.routes.indexOf(route) + 1}-${slugify(route.name, "root")}`;
  return join(session.runDir, "screenshots", name);
}

/** Visits one route in a context of its own, as the actor whose journey starts there. */
export function checkRoute(inspection: Inspection, route: Route): Promise<RouteResult> {
  const actor = inspection.chain?.actors().find(({ name }) => name === route.steps[0]?.as);
  const check = async (page: Page): Promise<RouteResult> => {
    const began = Date.now();
    const seen = await visit(inspection, page, route);
    const picture = `${evidenceOf(inspection, route)}.png`;
    const screenshot = seen.frozen ? undefined : await saveScreenshot(inspection.session, page, picture);
    const errors = sortOut(inspection, seen.errors, seen.address);
    const judged = await judge(inspection, route, seen, errors.own, inspection.diff);
    const findings = judged.map((finding) => ({ ...finding, screenshot }));
    const { status, disturbed, document } = seen;
    const text = seen.look?.text;
    return { route, findings, status, errors, text, document, disturbed, screenshot, durationMs: Date.now() - began };
  };
  return withPage(inspection.app, check, { actor });
}

function sortOut({ isKnown }: Inspection, { own, foreign }: SortedErrors, address: string): RouteResult["errors"] {
  const fresh = own.filter((error) => !isOwnStatus(error, address));
  return { own: fresh.filter((error) => !isKnown(error)), known: fresh.filter(isKnown), foreign };
}
