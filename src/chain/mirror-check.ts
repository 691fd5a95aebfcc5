import type { ChainEvidence } from "../core/chain-access.ts";
import type { Check } from "../core/check.ts";
import type { Emit } from "../core/events.ts";
import { type Finding, outcomeOf } from "../core/outcome.ts";
import type { Step } from "../core/step.ts";
import { oneLine } from "../core/text.ts";
import type { ChainConfig, MirrorAssertion } from "../recipe/schema/chain.ts";
import { kindOf } from "./assertions/judge.ts";

type Assertions = ChainConfig["assertions"];

/** The recipe's mirror assertions that apply by now. `steps` holds the delivered ones and the current one. */
export function mirrorCheck(
  assertions: Assertions,
  steps: Step[],
  verify: (assertions: MirrorAssertion[]) => Promise<ChainEvidence[]>,
  emit: Emit,
): Check | undefined {
  const due = assertions
    .map((assertion, index) => ({ ...assertion, name: assertion.name ?? `${kindOf(assertion)}-${index + 1}` }))
    .filter(({ from }) => from === undefined || steps.some(({ id }) => id === from));
  if (due.length === 0) return undefined;
  return {
    id: "mirror",
    stage: "evaluate",
    cost: "slow",
    async run() {
      const findings: Finding[] = [];
      for (const [index, { holds, summary, links }] of (await verify(due)).entries()) {
        const name = due[index]?.name;
        const message = oneLine(`Mirror assertion "${name}" ${holds ? "holds" : "failed"}. ${summary}`, 1500);
        emit({ type: "chain.activity", message, links });
        const details = links.map(({ label, url }) => `${label}: ${url}`).join("\n");
        if (!holds) findings.push({ id: `chain:${name}`, category: "chain", message, details });
      }
      return outcomeOf(findings);
    },
  };
}
