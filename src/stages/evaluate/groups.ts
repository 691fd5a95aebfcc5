import type { Session } from "../../core/session.ts";
import type { Assertion } from "../../recipe/types.ts";

const DEFAULT_MOST_CONVERSATIONS = 3;
/** Each conversation pays again for the prompt and for finding its way around the app. */
const ASSERTIONS_WORTH_A_CONVERSATION = 8;

/**
 * Splits assertions into conversations that can run at once: `wanted` of them, or as many as the number calls for.
 * Those of one journey stay together, as do those that spend from the signer, and each keeps its place in the order.
 */
export function splitIntoConversations(
  assertions: readonly Assertion[],
  options: { wanted?: number; hasSigner: boolean },
): Assertion[][] {
  const spends = (assertion: Assertion): boolean => options.hasSigner && assertion.executableWithTestSigner;
  const signerJourneys = new Set(assertions.filter(spends).flatMap(({ journey }) => journey ?? []));
  const units = new Map<unknown, Assertion[]>();
  for (const assertion of assertions) {
    const withSigner = spends(assertion) || signerJourneys.has(assertion.journey ?? "");
    const key = withSigner ? signerJourneys : (assertion.journey ?? assertion);
    const unit = units.get(key) ?? [];
    units.set(key, unit);
    unit.push(assertion);
  }

  const byNumber = Math.min(DEFAULT_MOST_CONVERSATIONS, Math.ceil(assertions.length / ASSERTIONS_WORTH_A_CONVERSATION));
  const total = options.wanted ?? byNumber;
  const groupOf = new Map<Assertion, number>();
  for (const unit of units.values()) {
    const group = Math.floor((groupOf.size * total) / assertions.length);
    for (const assertion of unit) groupOf.set(assertion, group);
  }
  return [...new Set(groupOf.values())].map((group) => assertions.filter((each) => groupOf.get(each) === group));
}

/** `HARNESS_EVAL_PARALLEL`, if it is set and makes sense. */
export function wantedConversations({ env, emit }: Session): number | undefined {
  const given = env.HARNESS_EVAL_PARALLEL?.trim();
  if (!given) return undefined;
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  emit({
    type: "notice",
    kind: "warning",
    message: `HARNESS_EVAL_PARALLEL=${given} is ignored: it is not a positive whole number.`,
  });
  return undefined;
}
