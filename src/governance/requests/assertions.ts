import type { Revision, Step } from "../../core/step.ts";
import type { Assertion, Contract } from "../../recipe/types.ts";

// A proof is tied to its assertion's words, so rewording these retires the proofs that users have committed.
const UNSEEN =
  "Whatever cannot be seen from where you are, such as how the code is arranged or tested, is not yours to judge.";
const OF_REVISION = `These are the owner's own words, asking for a change. Check that the work now does what they ask. ${UNSEEN} If they ask for nothing else, look that the feature still works, and pass.`;
const OF_BRIEF = `No assertion was written for this brief. Try each thing that it asks for, as a user would. Fail if one is missing or does not work. ${UNSEEN}`;

function assertionOf(source: { id: string; statement: string; howToVerify: string; brief?: string }): Assertion {
  const { id, statement, howToVerify } = source;
  return { id, statement, howToVerify, walletRequired: false, executableWithTestSigner: false, source };
}

export const revisionAssertion = ({ id, request }: Revision): Assertion =>
  assertionOf({ id, statement: request.trim(), howToVerify: OF_REVISION });

export const briefAssertion = ({ title, brief }: Step): Assertion =>
  assertionOf({
    id: "whole-brief",
    statement: `The app does what the brief "${title}" asks.`,
    howToVerify: OF_BRIEF,
    brief: brief.replace(/\r\n/g, "\n").trim(),
  });

/**
 * Lets a revision outrank an older assertion. The words are the person's and the evaluator applies them, so the agent
 * has no say. A proof of the old wording stops replaying, which has it judged and recorded again.
 */
export function revisionNotes(own: readonly Revision[], others: ReadonlyMap<string, string[]>): Contract["notes"] {
  return {
    ...(own.length > 0 && {
      laterRequests: {
        rule: "The owner asked for these changes after the assertions were written, oldest first. Where one contradicts an assertion or an earlier request, the later words win: judge the assertion as if it had been reworded to agree. All the rest of it must still hold.",
        requests: own.map(({ id, request }) => `${id}: ${request.trim()}`),
      },
    }),
    ...(others.size > 0 && {
      requestsInOtherFeatures: {
        rule: "These are not to be graded. They matter only if an assertion that has a history contradicts one: then judge it as if it had been reworded to agree.",
        requests: Object.fromEntries(others),
      },
    }),
  };
}
