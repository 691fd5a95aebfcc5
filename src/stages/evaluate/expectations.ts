import type { Evidence } from "../../browser/expectation.ts";
import { describeStep } from "../../browser/journey.ts";
import { containsPhrase } from "../../browser/page-text.ts";
import { oneLine } from "../../core/text.ts";
import type { Assertion } from "../../recipe/types.ts";

/** The conditions of a `mirror` step that say how things turned out, and not what to look at. */
const ANSWERS = ["by", "amount", "atLeast", "returns", "eventArgs"];

interface Checked {
  step: Evidence;
  /** Why it last failed. Absent if it held. */
  problem?: string;
  /** It has failed, or held, at another time. */
  hasVaried: boolean;
  withdrawn?: string;
}

/** What the evaluator has expected for one assertion, and how each expectation last turned out. */
export class Expectations {
  private readonly checked = new Map<string, Checked>();

  constructor(private readonly assertion: Assertion) {}

  enter(step: Evidence, problem: string | undefined): void {
    const key = JSON.stringify(step);
    const earlier = this.checked.get(key);
    const hasVaried = !!earlier && (earlier.hasVaried || !earlier.problem !== !problem);
    this.checked.set(key, { step, problem, hasVaried });
  }

  /**
   * Takes back the latest failed expectation, for which `replacements` have held. What could be the app's fault stays,
   * and is thrown. `typed` is all that the evaluator has put into fields.
   */
  withdraw(reason: string, replacements: readonly Evidence[], typed: readonly string[]): void {
    const failed = this.failing().at(-1);
    if (!failed) return;
    const { step, hasVaried } = failed;
    const refuse = (why: string): Error => new Error(`${describeStep(step)} cannot be withdrawn: ${why}.`);
    if (hasVaried) throw refuse("it held earlier, so it is not mistyped");
    const [kind, subject] = [kindOf(step), subjectOf(step)];
    const isIn = (text = ""): boolean => containsPhrase(text, subject, true);
    const isWording = ["text", "notSee", "url"].includes(kind);
    if (isWording && typed.some(isIn)) throw refuse("you typed those words yourself");
    const cameAndWent = kind === "text" && replacements.some((other) => "saw" in other && subjectOf(other) === subject);
    if (!cameAndWent) {
      if (isWording && (isIn(this.assertion.statement) || isIn(this.assertion.howToVerify)))
        throw refuse("the assertion itself has those words");
      if (!replacements.some((other) => kindOf(other) === kind && subjectOf(other) !== subject))
        throw refuse("its replacement must be the same kind of check in other words, and not just another answer");
    }
    failed.withdrawn = oneLine(reason);
  }

  /** The first that rules out a pass. */
  failure(): string | undefined {
    return this.failing().map(describe)[0];
  }

  evidence(): string[] {
    return [...this.checked.values()].map(describe);
  }

  withdrawals(): string[] {
    return [...this.checked.values()].filter(({ withdrawn }) => withdrawn !== undefined).map(describe);
  }

  private failing(): Checked[] {
    return [...this.checked.values()].filter(({ problem, withdrawn }) => problem && withdrawn === undefined);
  }
}

function describe({ step, problem, hasVaried, withdrawn }: Checked): string {
  if (withdrawn !== undefined) return `withdrawn: ${describeStep(step)}, which failed (${withdrawn})`;
  if (problem) return `expected to ${describeStep(step)}, but ${problem}`;
  return `held${hasVaried ? ", having failed before" : ""}: ${describeStep(step)}`;
}

function kindOf(step: Evidence): string {
  return ["mirror", "count", "value", "enabled", "order", "notSee", "url"].find((key) => key in step) ?? "text";
}

/** What it is about, whatever answer it expects. */
function subjectOf(step: Evidence): string {
  // The evaluator cannot read the contract, so it may well misname a function or an event.
  if ("mirror" in step) return JSON.stringify(step.mirror, (key, value) => (ANSWERS.includes(key) ? undefined : value));
  if ("order" in step)
    return step.order
      .map((text) => text.toLowerCase())
      .toSorted()
      .join("\n");
  return ("see" in step ? step.see : "saw" in step ? step.saw : "url" in step ? step.url : step.notSee).toLowerCase();
}
