import type { ChainEvidence } from "../core/chain-access.ts";
import type { Check } from "../core/check.ts";
import type { Emit } from "../core/events.ts";
import { type Finding, outcomeOf } from "../core/outcome.ts";
import type { Step } from "../core/step.ts";
import { oneLine } from "../core/text.ts";
import type { ChainConfig, MirrorAssertion } from "../recipe/schema/chain.ts";
import { createNamer } from "../recipe/unique-names.ts";
import { kindOf } from "./assertions/judge.ts";

/** Judges the recipe's mirror assertions. `steps` holds the delivered ones and the current one. */
export function mirrorCheck(
  assertions: ChainConfig["assertions"],
  steps: Step[],
  verify: (assertions: MirrorAssertion[]) => Promise<ChainEvidence[]>,
  emit: Emit,
): Check | undefined {
  if (assertions.length === 0) return undefined;
  const named = assertions.map((one) => ({ ...one, name: one.name ?? kindOf(one) })).map(createNamer());
  const later = named.filter(({ from }) => from !== undefined && !steps.some(({ id }) => id === from));
  const due = named.filter((assertion) => !later.includes(assertion));
  const skipped = later.map(({ name, from }) => `Mirror assertion "${name}" applies from ${from} on.`).join(" ");
  return {
    id: "mirror",
    stage: "evaluate",
    cost: "slow",
    async run() {
      if (due.length === 0) return { kind: "pass", skipped };
      if (skipped) emit({ type: "notice", kind: "skipped", message: skipped });
      const findings: Finding[] = [];
      for (const [index, { holds, summary, links }] of (await verify(due)).entries()) {
        const name = due[index]?.name;
        const message = oneLine(`Mirror assertion "${name}" ${holds ? "holds" : "failed"}. ${summary}`, 1500);
        const details = links.map(({ label, url }) => `${label}: ${url}`).join("\n");
        if (holds) emit({ type: "chain.activity", message, links });
        else findings.push({ id: `chain:${name}`, category: "chain", message, details });
      }
      return outcomeOf(findings);
    },
  };
}
