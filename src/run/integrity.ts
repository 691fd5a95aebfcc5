import { posix } from "node:path";
import type { Candidate, Check, WorkDiff } from "../core/check.ts";
import { type Finding, type Outcome, outcomeOf } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import { allowLines } from "../recipe/allow.ts";
import type { Command } from "../recipe/types.ts";
import type { CheckEdit } from "../stages/assert/integrity/review.ts";
import { reviewCheckEdits } from "../stages/assert/integrity.ts";
import { noticeOnce } from "../stages/assert/notice.ts";
import type { Experiments } from "./experiments.ts";
import { failureOfUsersVersion, hasStoppedChecking, type Trees } from "./users-version.ts";

export interface IntegrityParts {
  /** Of the folder that has the work's files. */
  session: Session;
  commands: Command[];
  trees(): Trees;
  experiments(): Promise<Experiments>;
  /** The agent has been told of such edits, or no attempt is left for that. So those that remain are left for a person and are no finding. */
  isTold: boolean;
  /** By default, the candidate's. */
  diff?: WorkDiff;
  /** Leaves out the edits that a person has made, or will be shown anyway. */
  select(edits: CheckEdit[]): CheckEdit[];
}

export const INTEGRITY = "integrity";
const MOST_FINDINGS = 10;

/** Judges the work's edits to the user's tests and scripts. */
export class Integrity {
  /** The edits that only a person can accept. */
  held: CheckEdit[] = [];
  private untried: CheckEdit[] = [];
  private hasNewSteps = false;

  /** Goes before the commands. It lists the edits, and judges those that need no experiment. */
  readonly first: Check = { id: INTEGRITY, stage: "assert", cost: "instant", run: (work) => this.list(work) };

  /** Goes last, since it leaves the workspace on another tree. */
  readonly last: Check = {
    id: "your-version",
    stage: "assert",
    cost: "slow",
    standsFor: INTEGRITY,
    onOtherTrees: true,
    applies: () => this.untried.length > 0,
    run: () => this.tryUsersVersion(),
  };

  constructor(private readonly parts: IntegrityParts) {}

  private async list(candidate: Candidate): Promise<Outcome> {
    const { session, commands, select, diff = candidate.diff } = this.parts;
    const review = diff && (await reviewCheckEdits(session, commands, diff));
    for (const remark of review?.remarks ?? []) noticeOnce(session, "review", remark);
    const edits = select(review?.edits ?? []);
    this.held = [];
    this.hasNewSteps = !!review?.hasNewSteps;
    this.untried = edits.filter(({ weakens, affects }) => !weakens && affects.length > 0);
    this.remark(
      edits.filter(({ weakens, affects }) => !weakens && affects.length === 0),
      "No check runs tests, so nothing shows whether yours still hold.",
    );
    const weak = edits.filter(({ weakens }) => weakens);
    return this.objectTo(
      weak,
      weak.map((edit) => this.findingFor(edit, edit.weakens)),
    );
  }

  private async tryUsersVersion(): Promise<Outcome> {
    const [experiments, trees, edits] = [await this.parts.experiments(), this.parts.trees(), this.untried];
    const failure = await failureOfUsersVersion(experiments, trees, { edits, hasNewSteps: this.hasNewSteps });
    if (failure) {
      const named = edits.filter(
        ({ file }) => failure.details?.includes(posix.basename(file)) || failure.file === file,
      );
      const findings = (named.length > 0 ? named : edits).map((edit) =>
        this.findingFor(edit, "the user's version fails on the new code"),
      );
      const [first] = findings;
      const details = [first?.details, failure.message, failure.details].filter(Boolean).join("\n");
      // The person is shown every edit, since one failure can hide another.
      return this.objectTo(edits, first ? [{ ...first, details, log: failure.log }, ...findings.slice(1)] : []);
    }
    const hollow: CheckEdit[] = [];
    for (const edit of edits) if (await hasStoppedChecking(experiments, trees, edit)) hollow.push(edit);
    this.remark(
      edits.filter((edit) => !hollow.includes(edit)),
      "Your version passes on the new code too.",
    );
    return this.objectTo(
      hollow,
      hollow.map((edit) => this.findingFor(edit, "it now succeeds on an empty project")),
    );
  }

  private objectTo(edits: CheckEdit[], findings: Finding[]): Outcome {
    if (!this.parts.isTold) return outcomeOf(findings.slice(0, MOST_FINDINGS));
    this.held.push(...edits);
    this.remark(edits, `That needs your approval at the end of the run, or ${allowLines(edits)} in the recipe.`);
    return { kind: "pass" };
  }

  private findingFor(edit: CheckEdit, problem = ""): Finding {
    const { id, file, what, details } = edit;
    const advice =
      this.parts.session.mode === "run"
        ? "Restore it and make it pass. If the brief calls for this change, keep it and say why in your last message: a person will decide."
        : "Restore it.";
    const message = `${what}, and ${problem}. ${advice} The user can allow it with ${allowLines([edit])}.`;
    return { id, category: "integrity", message, details, file };
  }

  private remark(edits: CheckEdit[], comment: string): void {
    const list = listSome(
      edits.map(({ what }) => what),
      10,
    );
    if (list) noticeOnce(this.parts.session, "review", `${list}. ${comment}`);
  }
}
