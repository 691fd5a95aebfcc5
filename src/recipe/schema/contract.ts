import { z } from "zod";
import { anyText, flag, list, text } from "./fields.ts";

/** A contract is prose for the evaluator, so what the harness only passes on may have any shape. */
const prose = z.unknown().transform((value): string | undefined => {
  if (value == null || value === "") return undefined;
  const lines = [value].flat().map((line) => (typeof line === "string" ? line : JSON.stringify(line)));
  return lines.join("\n");
});

const assertion = z.looseObject({
  id: text.optional().describe("Unique, ignoring case. The default is C1, C2 and so on, by position."),
  statement: anyText.optional().describe("A claim about the running app."),
  howToVerify: prose.optional().describe("The steps that check it."),
  severity: prose.optional().describe("critical, major or minor. A failure of any severity fails the attempt."),
  route: prose.optional(),
  journey: prose.optional(),
  needsAction: flag
    .optional()
    .describe("Whether it is about behaviour, so that a visit alone cannot pass it. By default its wording decides."),
  walletRequired: flag.default(false),
  executableWithTestSigner: flag.default(false),
});

export const contractFile = z.looseObject({
  assertions: list(z.union([assertion, text.transform((statement) => assertion.parse({ statement }))])),
});
