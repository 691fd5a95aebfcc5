import { withPage } from "../../browser/app.ts";
import { saveScreenshot } from "../../browser/evidence.ts";
import { needsSigner, runJourney } from "../../browser/journey.ts";
import { visibleText } from "../../browser/page-text.ts";
import { createPatience } from "../../browser/patience.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Route } from "../../recipe/types.ts";
import { judgeErrorsAndText, routeFinding } from "./judge.ts";
import { watchErrors } from "./page-errors.ts";
import { evidenceOf, type Inspection } from "./route.ts";
import { ANSWER_LIMIT_MS, addressOf } from "./visit.ts";

/** Takes a route's steps in a fresh context. Console errors do not count here: a step may provoke a refusal on purpose. */
export async function checkSteps(inspection: Inspection, route: Route): Promise<Finding[]> {
  const { session, app, chain } = inspection;
  if (route.steps.length === 0) return [];
  if (needsSigner(route.steps) && !chain) {
    const message = `The steps of route ${route.name} were skipped: they check the mirror node, and there is no signer.`;
    session.emit({ type: "notice", kind: "skipped", message });
    return [];
  }
  return withPage(app, async (page) => {
    const errors = watchErrors(page, app.owns);
    const evidence = `${evidenceOf(inspection, route)}-steps`;
    const failure = await runJourney(page, route.steps, { session, app, chain, evidence, from: addressOf(app, route) });

    const reading = page.evaluate(visibleText, undefined).catch(() => "");
    const text = await createPatience(session.signal, app.busyAt).within(ANSWER_LIMIT_MS, reading);
    const exceptions = (await errors()).own.filter(({ kind }) => kind === "exception");
    const findings = judgeErrorsAndText(inspection, route, exceptions, text ?? "");
    if (failure)
      findings.unshift(routeFinding(route, "steps", `stopped: ${failure.message}`, { trace: failure.trace }));
    if (findings.length === 0) return [];
    const screenshot = failure ? failure.screenshot : await saveScreenshot(session, page, `${evidence}.png`);
    return findings.map((finding) => ({ ...finding, screenshot }));
  });
}
