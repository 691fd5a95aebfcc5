import type { Emit } from "../../core/events.ts";
import { type Finding, type Outcome, outcomeOf } from "../../core/outcome.ts";
import { oneLine } from "../../core/text.ts";
import type { Claim } from "../../proofs/claims.ts";
import type { Grade } from "./types.ts";

/** The final grade of each claim in one attempt. */
export class Gradebook {
  readonly findings: Finding[] = [];
  private readonly open: Set<Claim>;

  constructor(
    claims: readonly Claim[],
    private readonly emit: Emit,
  ) {
    this.open = new Set(claims);
  }

  ungraded(): Claim[] {
    return [...this.open];
  }

  enter(claim: Claim, grade: Grade, how: { by: "judged" | "replayed"; unproved?: string; weak?: string }): void {
    const { passed, summary, evidence, screenshot } = grade;
    const named = { assertion: claim.id, statement: claim.assertion.statement };
    const screenshots = screenshot ? [screenshot] : [];
    this.emit({ type: "assertion.graded", ...named, passed, summary, evidence, screenshots, ...how });
    if (!passed) this.findings.push(findingOf(claim, grade));
    this.open.delete(claim);
  }

  /** A claim with no grade rules out a pass, and keeps its earlier finding open. */
  outcome(): Outcome {
    const { findings } = this;
    return this.open.size > 0 ? { kind: "findings", findings, partial: true } : outcomeOf(findings);
  }
}

function findingOf(claim: Claim, { summary, evidence, screenshot, trace }: Grade): Finding {
  const { severity, route, statement } = claim.assertion;
  const label = [severity, `[${claim.id}]`, route && `(${route})`].filter(Boolean).join(" ");
  const earlier = claim.own ? [] : [`This is a regression. Earlier work was verified to do this: ${statement}`];
  const observed = evidence.length > 0 ? ["The harness observed:", ...evidence.map((line) => `- ${line}`)] : [];
  const message = oneLine(`${label}: ${summary}`, 300);
  const details = [...earlier, ...(message.endsWith(summary) ? [] : [summary]), ...observed].join("\n") || undefined;
  return {
    id: `semantic:${claim.id}`,
    category: "semantic",
    assertion: claim.id,
    message,
    details,
    route,
    screenshot,
    trace,
  };
}
