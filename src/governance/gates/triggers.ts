import type { Step } from "../../core/step.ts";
import { sha256 } from "../../core/text.ts";
import type { GovernanceConfig, Trigger } from "../../recipe/schema/governance.ts";
import type { Checkpoint } from "../work.ts";

type Placement = { when: Checkpoint["when"]; at(steps: Step[]): Step[]; title(step: Step): string };

/** `on-ambiguity` has no place: the agent raises that gate itself. */
const PLACEMENTS: Partial<Record<Trigger, Placement>> = {
  "before-every-action": { when: "before", at: (steps) => steps, title: (step) => `Start: ${step.title}` },
  "after-each-artifact": { when: "after", at: (steps) => steps, title: (step) => `Review: ${step.title}` },
  "before-finish": { when: "after", at: (steps) => steps.slice(-1), title: () => "Review the result before finishing" },
};

/** The gates that triggers add to a plan's own. Nobody is asked to verify the same commit twice. */
export function triggeredGates(gates: GovernanceConfig["gates"], steps: Step[], written: Checkpoint[]): Checkpoint[] {
  const added: Checkpoint[] = [];
  for (const [index, { type, trigger, description }] of gates.entries()) {
    const { when, at, title } = PLACEMENTS[trigger] ?? {};
    if (!when || !at || !title) continue;
    for (const step of at(steps)) {
      const twin = [...written, ...added].find(
        (gate) => gate.step === step.id && gate.when === when && gate.type === type,
      );
      const lines = description ? [description] : [];
      if (twin && type === "human-verify") {
        twin.lines.push(...lines);
      } else {
        const id = `${trigger}-${sha256(`${index} ${step.id}`).slice(0, 6)}`;
        added.push({ id, type, title: title(step), lines, step: step.id, when });
      }
    }
  }
  return added;
}
