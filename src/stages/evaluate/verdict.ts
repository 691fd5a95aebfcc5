import { z } from "zod";
import { jsonInText } from "../../core/json-in-text.ts";

const loose = z.string().optional().catch(undefined);
const issue = z.object({
  id: loose,
  message: loose,
  severity: loose,
  contractAssertion: loose,
  assertion: loose,
  route: loose,
  evidence: loose,
});
const itemised = z
  .array(z.object({ id: loose, assertion: loose, passed: z.boolean().optional().catch(undefined), status: loose }))
  .optional()
  .catch(undefined);
const verdict = z.object({
  passed: z.boolean(),
  summary: loose,
  issues: z.array(z.union([issue, z.string().transform((message) => issue.parse({ message }))])).nullish(),
  assertions: itemised,
  results: itemised,
});

/** The JSON answer that evaluators written for versions 1 and 2 give instead of calling `report_assertion`. */
export interface Verdict {
  passed: boolean;
  summary: string;
  issues: { id?: string; assertion?: string; message: string; route?: string; evidence?: string }[];
  /** Where it goes through the assertions one by one: the ids that it says hold. */
  holding?: string[];
}

export const SAMPLE_VERDICT = JSON.stringify(
  {
    passed: false,
    summary: "One sentence.",
    issues: [
      {
        id: "short-name",
        contractAssertion: "C1",
        severity: "major",
        route: "/path",
        message: "What is wrong.",
        evidence: "What you did and saw.",
      },
    ],
  },
  null,
  2,
);

/** Finds the verdict in an evaluator's output, and ties each issue to one of `ids` where it names one. */
export function readVerdict(output: string, ids: readonly string[]): Verdict | undefined {
  const known = new Map(ids.map((id) => [id.toLowerCase(), id]));
  const namedIn = (text = ""): string | undefined =>
    [text, ...text.split(/[^\w.-]+/), ...text.split(/\W+/)].map((word) => known.get(word.toLowerCase())).find(Boolean);

  for (const candidate of jsonInText(output)) {
    const { data } = verdict.safeParse(candidate);
    if (!data) continue;
    return {
      passed: data.passed,
      summary: data.summary ?? "",
      issues: (data.issues ?? []).map((each) => ({
        id: each.id,
        assertion: namedIn(each.contractAssertion ?? each.assertion) ?? namedIn(each.message) ?? namedIn(each.id),
        message: each.message ?? each.evidence ?? data.summary ?? "The evaluator gave no reason.",
        route: each.route,
        evidence: each.evidence,
      })),
      holding: (data.assertions ?? data.results)
        ?.filter((each) => each.passed ?? /^pass/i.test(each.status ?? ""))
        .flatMap((each) => namedIn(each.assertion ?? each.id) ?? []),
    };
  }
  return undefined;
}
