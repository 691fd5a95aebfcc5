import { join } from "node:path";
import type { Page } from "playwright-core";
import { z } from "zod";
import type { RunningApp } from "../../browser/app.ts";
import { saveScreenshot } from "../../browser/evidence.ts";
import { describeStep, runJourney } from "../../browser/journey.ts";
import { joinToolboxes, toolboxOf } from "../../browser/mcp-host.ts";
import { isRoute } from "../../browser/mcp-watch.ts";

import { listSome, slugify } from "../../core/text.ts";
import type { Tools } from "../../core/tool.ts";
import { type JourneyStep, journeyStep } from "../../recipe/schema/journey.ts";
import type { Assertion } from "../../recipe/types.ts";
import { lendBrowser } from "./browser-loan.ts";
import { assertionInput } from "./scorecard.ts";
import type { Assignment, Grading, Standing, Witness } from "./types.ts";

const MOST_EXPECTATION_MS = 10_000;
const OPEN_THE_APP = "Open the app with browser_navigate, check the assertion there, and report again.";
const AFTER_FAILED_EXPECTATION =
  "If the app is wrong, report a failure. If you asked too soon, get to the right state and repeat the same expectation. If the expectation itself was mistaken, leave this assertion unreported: it will be graded afresh.";

const optionalText = (description: string) => z.string().optional().describe(description);
const closeInput = z.object({
  withoutSigner: z.boolean().default(false).describe("Leave out the test signer, to see the app with no wallet"),
});

/** A snapshot shows these like text, so expecting one is a slip and says nothing against the app. */
async function isOnlyALabel(page: Page, step: JourneyStep): Promise<boolean> {
  if (!("see" in step) || Object.keys(step).length > 1) return false;
  const exact = { exact: true };
  const named = page
    .getByLabel(step.see, exact)
    .or(page.getByPlaceholder(step.see, exact))
    .or(page.getByAltText(step.see, exact));
  return named.filter({ visible: true }).first().isVisible();
}

/** The running app in a browser that the harness watches, and `expect`, whose checks the harness makes itself. */
export async function openBrowserWitness(
  { session }: Grading,
  app: RunningApp,
  { assertions, label }: Assignment,
): Promise<Witness> {
  const loan = await lendBrowser(session, app);
  const timeoutMs = Math.min(session.recipe.smoke?.timeoutMs ?? Infinity, MOST_EXPECTATION_MS);
  /** By assertion: each expectation as text, with why it last failed or `undefined` if it held. */
  const expectations = new Map(assertions.map((each) => [each, new Map<string, string | undefined>()]));
  const screenshots = new Map<Assertion, string | undefined>();

  async function photograph(assertion: Assertion): Promise<void> {
    const page = await loan.honestPage();
    const name = `${label}-${assertions.indexOf(assertion) + 1}-${slugify(assertion.id, "assertion")}.png`;
    if (typeof page === "string") return;
    screenshots.set(assertion, await saveScreenshot(session, page, join(session.runDir, "screenshots", name)));
  }

  async function check(assertion: Assertion, step: JourneyStep): Promise<void> {
    const page = await loan.honestPage();
    if (typeof page === "string") throw new Error(`Not checked, as ${page}.`);
    const failure = await runJourney(page, [step], { session, app, timeoutMs });
    const problem = failure?.message.replace(/^step 1 \(.*?\) failed: /, "");
    if (failure && (await isOnlyALabel(page, step))) {
      throw new Error(
        "Not checked: the snapshot has that as a label, placeholder or picture's name. Expect text that is written on the page, or a field's `value`.",
      );
    }
    expectations.get(assertion)?.set(describeStep(step), problem);
    if (problem === undefined) return void loan.trail.push({ kind: "expectation", step, assertion: assertion.id });
    await photograph(assertion);
    throw new Error(`${describeStep(step)} does not hold: ${problem}\n${AFTER_FAILED_EXPECTATION}`);
  }

  const expectInput = z.object({
    assertion: assertionInput(assertions),
    see: optionalText("Text that must be visible, copied from the snapshot. Case and spacing do not matter"),
    value: optionalText("With this, `see` is a form field's label, and the field must hold this value"),
    enabled: z.boolean().optional().describe("With this, `see` names a control, which must be enabled or disabled"),
    notSee: optionalText("Text that must not be visible"),
    url: optionalText("The path that the page must be at, such as /tides?port=Brest"),
  });
  const tools: Tools = {
    expect: {
      description:
        "Have the harness confirm what the current page shows, as evidence for an assertion. Give see, notSee or url; it waits a few seconds for them. Use it for what you have already seen, not to explore: while an expectation is failing, its assertion cannot pass.",
      inputSchema: expectInput,
      async execute({ assertion, see, value, enabled, notSee, url }: z.output<typeof expectInput>) {
        const steps = [
          see?.trim() && { see, ...(value ? { value } : {}), ...(enabled === undefined ? {} : { enabled }) },
          notSee?.trim() && { notSee },
          url && { url: url.startsWith(app.url) ? url.slice(app.url.length) || "/" : url },
        ].flatMap((step) => (step ? [journeyStep.parse(step)] : []));
        if (steps.length === 0) throw new Error("Give at least one of see, notSee and url.");
        for (const step of steps) await check(assertion, step);
        await photograph(assertion);
        return `Holds: ${steps.map(describeStep).join(", ")}.`;
      },
    },
    browser_close: {
      description: "Close every tab and forget cookies and storage. The next browser_navigate starts afresh.",
      inputSchema: closeInput,
      async execute({ withoutSigner }: z.output<typeof closeInput>) {
        await loan.reset({ signer: !withoutSigner });
        return "Closed.";
      },
    },
  };

  function standing(assertion: Assertion): Standing {
    const own = [...(expectations.get(assertion) ?? [])];
    const lines = own.map(([step, problem]) => (problem ? `expected to ${step}, but ${problem}` : `held: ${step}`));
    const failed = lines.find((_line, index) => own[index]?.[1]);
    if (failed) {
      const objection = `the harness ${failed}`;
      return { allowsPass: false, refuted: true, evidence: lines, objection, advice: AFTER_FAILED_EXPECTATION };
    }
    if (lines.length > 0) return { allowsPass: true, evidence: lines };

    const evidence = loan.seen.size > 0 ? [`the evaluator was shown ${listSome([...loan.seen])}`] : [];
    const refuse = (objection: string): Standing => ({ allowsPass: false, evidence, objection, advice: OPEN_THE_APP });
    if (loan.seen.size === 0)
      return refuse("the harness saw no page of the app, as the app made it, behind this result");
    // Contracts also put prose here, such as "all pages".
    const route = /^\/(?!\/)[^\s,]*$/.test(assertion.route ?? "") ? assertion.route : undefined;
    if (route && ![...loan.visited].some((path) => isRoute(path, route))) return refuse(`${route} was never opened`);
    return { allowsPass: true, evidence };
  }

  return {
    toolbox: joinToolboxes(loan, toolboxOf(tools)),
    trail: loan.trail,
    hasLooked: () => loan.visited.size > 0,
    standing,
    async noteReport(assertion) {
      loan.trail.push({ kind: "report", assertion: assertion.id });
      if (!screenshots.has(assertion)) await photograph(assertion);
      return screenshots.get(assertion);
    },
    close: loan.close,
  };
}
