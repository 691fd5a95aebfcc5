import { z } from "zod";
import type { Finding } from "../../core/outcome.ts";
import { distinctSlug, oneLine } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { Assertion } from "../../recipe/types.ts";
import { watchActors } from "./signer.ts";
import type { Grade, Grading, Standing, Witness } from "./types.ts";
import type { Verdict } from "./verdict.ts";

const MOST_SUMMARY_LENGTH = 4000;

/** The results of one conversation. A pass is entered only where the harness's own observations allow it. */
export interface Scorecard {
  reportTool: Tool;
  /** What the tool does. A refusal is thrown. */
  report(assertion: Assertion, passed: boolean, summary: string): Promise<string>;
  grades: Map<string, Grade>;
  /** Issues of a JSON verdict that name no assertion. */
  looseFindings: Finding[];
  /** Enters the JSON verdict of an evaluator that does not know `report_assertion`. */
  acceptVerdict(verdict: Verdict): Promise<void>;
  /** Why an assertion has no grade, and the failure that the harness observed, if it observed one. */
  explainMissing(assertion: Assertion): { reason: string; observed?: Grade };
  usedTool(): boolean;
}

/** The input that names an assertion. Ids match in any case, and a wrong one is answered with the right ones. */
export function assertionInput(assertions: readonly Assertion[]): z.ZodType<Assertion, string> {
  const ids = assertions.map(({ id }) => id).join(", ");
  return z
    .string()
    .describe("The assertion's id")
    .transform((given, context) => {
      const found = assertions.find(({ id }) => id.toLowerCase() === given.trim().toLowerCase());
      if (!found) context.addIssue(`"${given}" is not yours to grade. Yours are: ${ids}`);
      return found ?? z.NEVER;
    });
}

export function createScorecard(grading: Grading, assertions: readonly Assertion[], witness: Witness): Scorecard {
  const { session, chain } = grading;
  const transactionFor = chain && watchActors(chain, witness.trail);
  const grades = new Map<string, Grade>();
  const refusals = new Map<string, Standing>();
  const looseFindings: Finding[] = [];
  let usedTool = false;

  /** Enters a result, and gives what the evaluator must be told if it was not entered as claimed. */
  async function enter(assertion: Assertion, passed: boolean, summary: string): Promise<string | undefined> {
    if (!witness.hasLooked()) return `Not accepted: you have not looked at the work yet. Check ${assertion.id} first.`;
    const standing = witness.standing(assertion);
    if (passed && !standing.allowsPass) {
      refusals.set(assertion.id, standing);
      return `Not accepted as a pass: ${standing.objection}. ${standing.advice}`;
    }
    const screenshot = await witness.noteReport(assertion);
    const grade = {
      passed,
      summary: summary.slice(0, MOST_SUMMARY_LENGTH),
      evidence: standing.evidence,
      withdrawals: standing.withdrawals,
      screenshot,
    };
    if (!passed || !transactionFor || !assertion.executableWithTestSigner) return void grades.set(assertion.id, grade);

    const ledger = await transactionFor(assertion);
    const evidence = [...grade.evidence, `chain: ${ledger.summary}`];
    if (ledger.holds) {
      session.emit({ type: "chain.activity", message: `${assertion.id}: ${ledger.summary}`, links: ledger.links });
      return void grades.set(assertion.id, { ...grade, evidence, signedBy: ledger.actor });
    }
    const contradiction = `The test accounts completed no transaction, although the evaluator saw success: ${grade.summary}`;
    grades.set(assertion.id, { ...grade, passed: false, summary: contradiction, evidence });
    return `Recorded as a failure: ${ledger.summary} If you have yet to send the transaction through the app, do that and report again.`;
  }

  async function report(assertion: Assertion, passed: boolean, summary: string): Promise<string> {
    usedTool = true;
    const objection = await enter(assertion, passed, summary);
    if (objection) throw new Error(objection);
    const left = assertions.filter(({ id }) => !grades.has(id)).map(({ id }) => id);
    const next = left.length > 0 ? `Still to report: ${left.join(", ")}.` : "That was the last one; you are done.";
    return `Recorded: ${assertion.id} ${passed ? "passed" : "failed"}. ${next}`;
  }

  const reportInput = z.object({
    assertion: assertionInput(assertions),
    passed: z.boolean().describe("true only if you saw all of the assertion hold"),
    summary: z
      .string()
      .min(1)
      .describe("For a pass, what you saw. For a failure: your steps, what you expected and what happened instead"),
  });

  return {
    grades,
    looseFindings,
    usedTool: () => usedTool,
    reportTool: {
      description:
        "Give your result for one assertion, right after checking it. Every assertion needs one; a second call replaces the first.",
      inputSchema: reportInput,
      execute: ({ assertion, passed, summary }: z.output<typeof reportInput>) => report(assertion, passed, summary),
    },
    report,
    async acceptVerdict({ passed, summary, issues, holding }) {
      if (!witness.hasLooked() || (!passed && issues.length === 0)) return;
      for (const assertion of assertions) {
        const own = issues.filter((issue) => issue.assertion === assertion.id);
        const complaint = own.flatMap(({ message, evidence }) => [message, evidence ?? []].flat()).join("\n");
        if (own.length > 0) await enter(assertion, false, complaint);
        else if (holding?.includes(assertion.id) ?? true) await enter(assertion, true, summary || "No issue reported.");
      }
      for (const { id, assertion, message, evidence, route } of issues) {
        if (assertion) continue;
        const name = distinctSlug(id ?? message, "issue");
        looseFindings.push({
          id: `semantic:${name}`,
          category: "semantic",
          message: oneLine(message),
          details: evidence,
          route,
        });
      }
    },
    explainMissing(assertion) {
      const now = witness.standing(assertion);
      const refusal = refusals.get(assertion.id);
      if (!now.allowsPass && now.refuted) {
        return { reason: now.objection, observed: { passed: false, summary: now.objection, evidence: now.evidence } };
      }
      if (!witness.hasLooked()) return { reason: "the evaluator never looked at the work through the harness's tools" };
      return {
        reason: refusal?.allowsPass === false ? `its pass was refused, as ${refusal.objection}` : "it was not reported",
      };
    },
  };
}
