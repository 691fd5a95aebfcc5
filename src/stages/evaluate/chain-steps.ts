import { actorsIn, fillPlaceholders, needsChain } from "../../browser/actors.ts";
import { checkMirror } from "../../browser/journey.ts";
import { journeyBeganAt } from "../../proofs/trail.ts";
import { whyOnlyOnHedera } from "../../recipe/chain-assertions.ts";
import { SIGNER } from "../../recipe/schema/chain.ts";
import type { JourneyStep, MirrorStep } from "../../recipe/schema/journey.ts";
import type { Assertion } from "../../recipe/types.ts";
import type { BrowserLoan } from "./browser-loan.ts";
import type { Assignment, Grading } from "./types.ts";

/** The evaluator's steps that need the chain. */
export interface ChainSteps {
  /** What `browser_steps` says of them. */
  description: string;
  /** Funds the actors that the steps name and fills in their placeholders. Throws if the steps cannot be taken here. */
  prepare(steps: JourneyStep[]): Promise<JourneyStep[]>;
  /** These two say what went wrong, if anything did. */
  switchTo(name: string): Promise<string | undefined>;
  check(step: MirrorStep, assertion: Assertion): Promise<string | undefined>;
  /** Puts the local EVM back as it was deployed, unless other conversations are using it. */
  revert(): Promise<void>;
  /** A line for each actor whose address the evaluator has not been told. */
  introductions(): string[];
}

const ACTORS = `\n{as:"alice"} opens the page as that person, and {mirror:{transaction:"any"}} expects a transaction of theirs.`;

export function chainSteps({ session, chain }: Grading, assignment: Assignment, loan: BrowserLoan): ChainSteps {
  const introduced = new Set([SIGNER]);
  let notBefore = Date.now();
  return {
    description: chain ? ACTORS : "",
    async prepare(steps) {
      if (!chain && needsChain(steps))
        throw new Error("Nothing was done. This run has no test signer, so no actors and no mirror steps.");
      const expected = steps.flatMap((step) => ("mirror" in step ? step.mirror : []));
      const unanswerable = chain?.network === "evm" && expected.map(whyOnlyOnHedera).find(Boolean);
      if (unanswerable) throw new Error(`Nothing was done. ${unanswerable}`);
      if (assignment.hasCompany && expected.length > 0)
        throw new Error("Nothing was done. Your assertions need no transaction, and others share these accounts.");
      // One name too many is the evaluator's to correct, and no fault.
      for (const name of actorsIn(steps)) await chain?.actor(name);
      return steps.map((step) => fillPlaceholders(step, chain?.actors() ?? []));
    },
    switchTo: async (name) => chain && loan.switchTo(await chain.actor(name)),
    async check(step, { id }) {
      const since = Math.max(journeyBeganAt(loan.trail, id) ?? Date.now(), notBefore);
      return chain && checkMirror(session, chain, step, { actor: loan.actor(), since });
    },
    async revert() {
      if (!assignment.revertChain) return;
      await assignment.revertChain();
      notBefore = Date.now();
    },
    introductions() {
      const strangers = chain?.actors().filter(({ name }) => !introduced.has(name)) ?? [];
      for (const { name } of strangers) introduced.add(name);
      return strangers.map((each) => `${each.name} has account ${each.accountId} and address ${each.evmAddress}.`);
    },
  };
}
