import { z } from "zod";
import { isEvidence } from "../../browser/expectation.ts";
import { describeStep } from "../../browser/journey.ts";
import { FaultError, messageOf } from "../../core/errors.ts";
import type { Tools } from "../../core/tool.ts";
import { SIGNER } from "../../recipe/schema/chain.ts";
import { isSwitch, type JourneyStep, journeyStep } from "../../recipe/schema/journey.ts";
import type { Assertion } from "../../recipe/types.ts";
import type { BrowserLoan } from "./browser-loan.ts";
import type { ChainSteps } from "./chain-steps.ts";
import type { Expectations } from "./expectations.ts";
import { assertionInput } from "./scorecard.ts";

const MOST_STEPS = 40;

export const AFTER_FAILED_EXPECTATION =
  "If the app is wrong, report a failure. If you asked too soon, get to the right state and repeat the same expectation. If you worded it wrongly, or meant `saw`, send the corrected one with `withdraw`. If that is refused and the app is right, leave this assertion unreported: it will be graded afresh.";

const STEPS_DESCRIPTION = `Take several steps in one call, and get back what changed on the page. Each step waits until it can succeed; the first failure stops the rest. Name things as the page does: a field by its label or placeholder, a control by its name or text.
Actions: {goto:"/path"} {reload:true} {back:true} {click:"Save"} {hover:"Help"} {fill:"Name",with:"Ann"} {select:"Unit",with:"Feet"} {check:"Agree"} {uncheck:"Agree"} {press:"Enter",in:"Name"}
Expectations, which are the assertion's evidence: {see:"text"} {notSee:"text"} {see:"Name",value:"Ann"} {see:"Save",enabled:false} {see:"text",count:2} {order:["first","second"]} {url:"/path"} {saw:"text"} (shown at any moment since the last action, however briefly)
Narrow a target with role:"button" (the name must then be exact), nth:2 (from 1) or by:"selector" (the name is CSS; count then counts elements). For a control in one row, prefer li:has-text("Ann") button to nth. A click dismisses a confirm box unless it has dialog:"accept".
hold:true on an action keeps the page's requests waiting, so that its loading state stays, until {release:true} or the next action without it.`;

export interface StepToolParts {
  assertions: readonly Assertion[];
  loan: BrowserLoan;
  onChain: ChainSteps;
  origin: string;
  expectationsOf(assertion: Assertion): Expectations;
  photograph(assertion: Assertion): Promise<void>;
  /** As `report_assertion` does it, refusals included. */
  reportPass(assertion: Assertion, summary: string): Promise<string>;
}

/** `browser_steps` and `expect`. The harness takes their steps itself, by the rules of a journey. */
export function stepTools(parts: StepToolParts): Tools {
  const { assertions, loan, onChain, origin, expectationsOf, photograph } = parts;

  function parse(given: Record<string, unknown>, index: number): JourneyStep {
    const local = (value: unknown): unknown =>
      typeof value === "string" && value.startsWith(origin) ? value.slice(origin.length) || "/" : value;
    const entries = Object.entries(given).filter(([, value]) => value != null);
    const { data, error } = journeyStep.safeParse(
      Object.fromEntries(entries.map(([key, value]) => [key, /^(goto|url)$/.test(key) ? local(value) : value])),
    );
    if (data) return data;
    throw new Error(`Nothing was done. Step ${index + 1}: ${error?.issues[0]?.message}.`);
  }

  /** Throws what the evaluator must be told if the step fails. */
  async function take(given: JourneyStep, assertion: Assertion | undefined): Promise<void> {
    const unopened = given.as && (await onChain.switchTo(given.as));
    if (unopened) throw new Error(`The page did not open for ${given.as}: ${unopened}`);
    if (isSwitch(given)) return;
    // The trail has the switch as an entry of its own.
    const { as: _switched, ...step } = given;
    const problem = await ("mirror" in step ? assertion && onChain.check(step, assertion) : loan.take(step));
    if (!assertion || !isEvidence(step)) {
      if (problem) throw new Error(`${describeStep(step)} failed: ${problem}`);
      return;
    }
    // What fails for one actor is not made good by holding for another.
    expectationsOf(assertion).enter(loan.actor() === SIGNER ? step : { ...step, as: loan.actor() }, problem);
    if (!problem) return void loan.trail.push({ kind: "expectation", step, assertion: assertion.id });
    await photograph(assertion);
    throw new Error(`${describeStep(step)} does not hold: ${problem}\n${AFTER_FAILED_EXPECTATION}`);
  }

  async function takeAll(steps: JourneyStep[], assertion: Assertion | undefined, withdraw?: string): Promise<void> {
    for (const [index, step] of steps.entries()) {
      await take(step, assertion).catch((error: unknown) => {
        if (error instanceof FaultError || steps.length === 1) throw error;
        throw new Error(`Stopped at step ${index + 1} of ${steps.length}. ${messageOf(error)}`);
      });
    }
    const held = steps.filter(isEvidence);
    if (!assertion || held.length === 0) return;
    await photograph(assertion);
    const typed = loan.trail.flatMap((entry) =>
      entry.kind === "action" && "fill" in entry.step ? entry.step.with : [],
    );
    if (withdraw?.trim()) expectationsOf(assertion).withdraw(withdraw, held, typed);
  }

  const text = z.string().optional();
  const stepsInput = z.object({
    assertion: assertionInput(assertions).optional(),
    steps: z.array(z.looseObject({})).min(1).max(MOST_STEPS),
    fresh: z.boolean().optional().describe("First forget cookies and storage, as browser_close does"),
    pass: text.describe("If all the steps hold, report the assertion as passed with this summary"),
    withdraw: text.describe("Why your last failed expectation was misworded. These steps must hold its correction"),
  });
  const expectInput = z.object({
    assertion: assertionInput(assertions),
    reload: z.boolean().optional(),
    see: text,
    value: text,
    enabled: z.boolean().optional(),
    count: z.number().optional(),
    saw: text,
    notSee: text,
    order: z.array(z.string()).optional(),
    url: text,
    withdraw: text,
  });

  return {
    browser_steps: {
      description: STEPS_DESCRIPTION + onChain.description,
      inputSchema: stepsInput,
      async execute({ assertion, fresh, pass, withdraw, ...input }: z.output<typeof stepsInput>, { signal }) {
        const steps = await onChain.prepare(input.steps.map(parse));
        const expects = steps.some(isEvidence);
        if (expects && !assertion) throw new Error("Nothing was done. Say which `assertion` the expectations are for.");
        if ((pass || withdraw) && !expects)
          throw new Error("Nothing was done. `pass` and `withdraw` need an expectation.");
        if (fresh) {
          await loan.reset();
          await onChain.revert();
        }
        const failure = await takeAll(steps, assertion, withdraw).catch((error: unknown) => {
          if (error instanceof FaultError) throw error;
          return messageOf(error);
        });
        const page = [...onChain.introductions(), await loan.look(signal)].join("\n");
        if (failure) throw new Error(`${failure}\n${page}`);
        const reported = assertion && pass?.trim() ? await parts.reportPass(assertion, pass) : undefined;
        return [expects ? "Done, and every expectation holds." : "Done.", page, reported ?? []].flat().join("\n");
      },
    },
    expect: {
      description:
        "Check the current page as evidence for an assertion, after reloading it if `reload`. The inputs mean what they do in browser_steps.",
      inputSchema: expectInput,
      async execute(input: z.output<typeof expectInput>) {
        const { assertion, reload, see, value, enabled, count, saw, notSee, order, url, withdraw } = input;
        const expected = [
          saw?.trim() && { saw },
          see?.trim() && { see, value: value || undefined, enabled, count },
          notSee?.trim() && { notSee },
          order?.length && { order },
          url && { url },
        ].flatMap((step) => step || []);
        if (expected.length === 0) throw new Error("Give at least one of see, saw, notSee, order and url.");
        const steps = await onChain.prepare([...(reload ? [{ reload }] : []), ...expected].map(parse));
        await takeAll(steps, assertion, withdraw);
        return `Holds: ${steps.map(describeStep).join(", ")}.`;
      },
    },
  };
}
