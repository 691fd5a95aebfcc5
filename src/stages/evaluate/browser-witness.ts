import { join } from "node:path";
import { z } from "zod";
import type { RunningApp } from "../../browser/app.ts";
import { saveScreenshot } from "../../browser/evidence.ts";
import { joinToolboxes, toolboxOf } from "../../browser/mcp-host.ts";
import { isRoute } from "../../browser/mcp-watch.ts";
import { listSome, slugify } from "../../core/text.ts";
import type { Tools } from "../../core/tool.ts";
import type { Assertion } from "../../recipe/types.ts";
import { type Need, unmetNeed } from "./behaviour.ts";
import { lendBrowser } from "./browser-loan.ts";
import { chainSteps } from "./chain-steps.ts";
import { Expectations } from "./expectations.ts";
import { AFTER_FAILED_EXPECTATION, type StepToolParts, stepTools } from "./step-tools.ts";
import type { Assignment, Grading, Standing, Witness } from "./types.ts";

const OPEN_THE_APP = "Open the app with browser_navigate, check the assertion there, and report again.";
const NOT_DONE: Record<Need, { objection: string; advice: string }> = {
  action: {
    objection:
      "it is a claim about behaviour (if not, the contract can say `needsAction: false`), and no action led to it",
    advice: "Do what a user would, expect the outcome, and report again.",
  },
  reload: {
    objection:
      "it is a claim about a reload (if not, the contract can say `needsAction: false`), and none followed an action",
    advice: "Change something, take the step {reload:true}, expect what has lasted, and report again.",
  },
};

const closeInput = z.object({
  withoutSigner: z.boolean().default(false).describe("Leave out the test signer, to see the app with no wallet"),
});

/** The running app in a browser that the harness watches, and expectations that the harness checks itself. */
export async function openBrowserWitness(
  grading: Grading,
  app: RunningApp,
  assignment: Assignment,
  reportPass: StepToolParts["reportPass"],
): Promise<Witness> {
  const { session } = grading;
  const { assertions, label } = assignment;
  const loan = await lendBrowser(session, app);
  const onChain = chainSteps(grading, assignment, loan);
  const expectations = new Map(assertions.map((each) => [each, new Expectations(each)]));
  const expectationsOf = (assertion: Assertion): Expectations => expectations.get(assertion) as Expectations;
  const screenshots = new Map<Assertion, string | undefined>();

  async function photograph(assertion: Assertion): Promise<void> {
    const page = await loan.honestPage();
    const name = `${label}-${assertions.indexOf(assertion) + 1}-${slugify(assertion.id, "assertion")}.png`;
    if (typeof page === "string") return;
    screenshots.set(assertion, await saveScreenshot(session, page, join(session.runDir, "screenshots", name)));
  }

  const tools: Tools = {
    ...stepTools({ assertions, loan, onChain, origin: app.url, expectationsOf, photograph, reportPass }),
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
    const own = expectationsOf(assertion);
    const failure = own.failure();
    if (failure) {
      const objection = `the harness ${failure}`;
      return {
        allowsPass: false,
        refuted: true,
        evidence: own.evidence(),
        objection,
        advice: AFTER_FAILED_EXPECTATION,
      };
    }
    const seen: Standing =
      own.evidence().length > 0
        ? { allowsPass: true, evidence: own.evidence(), withdrawals: own.withdrawals() }
        : withoutExpectations(assertion);
    const need = seen.allowsPass && unmetNeed(assertion, loan.trail);
    return need ? { allowsPass: false, evidence: seen.evidence, ...NOT_DONE[need] } : seen;
  }

  function withoutExpectations(assertion: Assertion): Standing {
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
    toolbox: joinToolboxes(toolboxOf(tools), loan),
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
