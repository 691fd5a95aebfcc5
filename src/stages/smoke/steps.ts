import type { Page } from "playwright-core";
import { withActorPages } from "../../browser/actor-pages.ts";
import { needsChain } from "../../browser/actors.ts";
import { saveScreenshot } from "../../browser/evidence.ts";
import { runJourney } from "../../browser/journey.ts";
import { visibleText } from "../../browser/page-text.ts";
import { createPatience } from "../../browser/patience.ts";
import type { Finding } from "../../core/outcome.ts";
import { isSwitch } from "../../recipe/schema/journey.ts";
import type { Route } from "../../recipe/types.ts";
import { judgeErrorsAndText, routeFinding } from "./judge.ts";
import { watchErrors } from "./page-errors.ts";
import { evidenceOf, type Inspection } from "./route.ts";
import { ANSWER_LIMIT_MS, addressOf } from "./visit.ts";

/** Takes a route's steps in fresh contexts. Console errors do not count here: a step may provoke a refusal on purpose. */
export async function checkSteps(inspection: Inspection, route: Route): Promise<Finding[]> {
  const { session, app, chain } = inspection;
  if (route.steps.length === 0) return [];
  if (needsChain(route.steps) && !chain) {
    const message = `The steps of route ${route.name} were skipped: they name an actor or check the chain, and there is no signer.`;
    session.emit({ type: "notice", kind: "skipped", message });
    return [];
  }
  // The visit has done all that such a route asks.
  if (route.steps.length === 1 && route.steps.every(isSwitch)) return [];
  const watches: ReturnType<typeof watchErrors>[] = [];
  const prepare = (page: Page): unknown => watches.push(watchErrors(page, app.owns));
  return withActorPages(app, { chain, prepare }, async (pages) => {
    const evidence = `${evidenceOf(inspection, route)}-steps`;
    const failure = await runJourney(pages, route.steps, {
      session,
      app,
      chain,
      evidence,
      from: addressOf(app, route),
    });

    const { page } = pages.current;
    const reading = page.evaluate(visibleText, undefined).catch(() => "");
    const text = await createPatience(session.signal, app.busyAt).within(ANSWER_LIMIT_MS, reading);
    const errors = await Promise.all(watches.map((sorted) => sorted()));
    const exceptions = errors.flatMap(({ own }) => own).filter(({ kind }) => kind === "exception");
    const findings = judgeErrorsAndText(inspection, route, exceptions, text ?? "");
    if (failure)
      findings.unshift(routeFinding(route, "steps", `stopped: ${failure.message}`, { trace: failure.trace }));
    if (findings.length === 0) return [];
    const screenshot = failure ? failure.screenshot : await saveScreenshot(session, page, `${evidence}.png`);
    return findings.map((finding) => ({ ...finding, screenshot }));
  });
}
