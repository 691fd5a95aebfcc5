import { stringify } from "yaml";
import { z } from "zod";
import { isEvidence } from "../browser/expectation.ts";
import { sha256, slugify } from "../core/text.ts";
import { flag, milliseconds, positiveInteger, text } from "../recipe/schema/fields.ts";
import { isSwitch, journeyStep } from "../recipe/schema/journey.ts";
import type { Assertion } from "../recipe/types.ts";

export const PROOFS_FOLDER = ".harness/proofs";
const PROOF_VERSION = 1;

const provedAssertion = z
  .looseObject({
    id: text,
    statement: z.string(),
    howToVerify: z.string().optional(),
    severity: z.string().optional(),
    route: z.string().optional(),
    journey: z.string().optional(),
    walletRequired: flag.default(false),
    executableWithTestSigner: flag.default(false),
  })
  .transform((source): Assertion => {
    const { id, statement, howToVerify, severity, route, journey, walletRequired, executableWithTestSigner } = source;
    return { id, statement, howToVerify, severity, route, journey, walletRequired, executableWithTestSigner, source };
  });

export const proofFile = z.strictObject({
  version: positiveInteger.refine(
    (version) => version === PROOF_VERSION,
    `this hedera-harness reads version ${PROOF_VERSION} only; upgrade it`,
  ),
  /** Where the assertion was judged: the recipe's name, the contract's path or the task's id, and the brief's hash. */
  recipe: text,
  contract: text,
  brief: text,
  assertion: provedAssertion,
  /** It replays only with the test signer. */
  signer: flag.default(false),
  /** Why it might pass without the feature. */
  weak: text.optional(),
  /** How long a step waits on a page where nothing is under way. */
  idleMs: milliseconds.optional(),
  steps: z
    .array(journeyStep)
    .refine((steps) => "goto" in (steps.find((step) => !isSwitch(step)) ?? {}), "must start with a goto step")
    .refine((steps) => steps.some(isEvidence), "must expect something"),
});

export type Proof = Omit<z.output<typeof proofFile>, "version">;

/** An assertion in one spelling, whichever way its contract wrote it. */
function written({ source, ...known }: Assertion): Record<string, unknown> {
  const entries = Object.entries({ ...known, ...source, ...known });
  return Object.fromEntries(entries.filter(([, value]) => value != null && value !== false && value !== ""));
}

/** Ties a proof to its assertion's id and words. Severity and the order of keys make no difference. */
export function fingerprint(assertion: Assertion): string {
  const entries = Object.entries({ ...written(assertion), id: assertion.id.toLowerCase(), severity: "" });
  return sha256(JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1)))).slice(0, 10);
}

export function briefHash(brief: string): string {
  return `sha256:${sha256(brief).slice(0, 16)}`;
}

export function proofPath(assertion: Assertion): string {
  return `${PROOFS_FOLDER}/${slugify(assertion.id, "assertion")}-${fingerprint(assertion)}.yaml`;
}

export function printProof({ recipe, contract, brief, assertion, signer, weak, idleMs, steps }: Proof): string {
  const content = {
    version: PROOF_VERSION,
    recipe,
    contract,
    brief,
    assertion: written(assertion),
    signer,
    weak,
    idleMs,
    steps,
  };
  const heading =
    "# Recorded by hedera-harness and replayed by `hedera-harness validate`. Delete this file to retire it.";
  return `${heading}\n${stringify(content, { lineWidth: 0, aliasDuplicateObjects: false })}`;
}
