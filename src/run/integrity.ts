import { posix } from "node:path";
import type { Check } from "../core/check.ts";
import { type Finding, type Outcome, outcomeOf } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import type { Repo } from "../git/repo.ts";
import { workDiff } from "../git/trees.ts";
import type { HeldEdit } from "../governance/gates/held-edits.ts";
import { allowLines } from "../recipe/allow.ts";
import type { Command } from "../recipe/types.ts";
import type { CheckEdit, Review } from "../stages/assert/integrity/review.ts";
import { reviewCheckEdits } from "../stages/assert/integrity.ts";
import { noticeOnce } from "../stages/assert/notice.ts";
import type { Experiments } from "./experiments.ts";
import { failureOfUsersVersion, hasStoppedChecking } from "./users-version.ts";

/** A version of the project whose tests and scripts must still hold. */
export interface UsersVersion {
  trusted: string;
  /** The edits that are judged against it. */
  select(edits: CheckEdit[]): CheckEdit[];
  /** The commit that a person is shown an edit against. */
  since(edit: CheckEdit): string;
  /** The agent has been told of such edits, or no attempt is left for that. So they are left for a person. */
  isTold: boolean;
}

export interface IntegrityParts {
  /** Of the folder that has the work's files. */
  session: Session;
  repo: Repo;
  commands: Command[];
  versions: UsersVersion[];
  tree(): string;
  experiments(): Promise<Experiments>;
}

export const INTEGRITY = "integrity";
const MOST_FINDINGS = 10;

/** Judges the work's edits to the user's tests and scripts. */
export class Integrity {
  /** The edits that only a person can accept. */
  readonly held = new Map<string, HeldEdit>();
  private untried = new Map<UsersVersion, Review>();

  /** Goes before the commands. It lists the edits, and judges those that need no experiment. */
  readonly first: Check = { id: INTEGRITY, stage: "assert", cost: "instant", run: () => this.list() };

  /** Goes last, since it leaves the workspace on another tree. */
  readonly last: Check = {
    id: "your-version",
    stage: "assert",
    cost: "slow",
    standsFor: INTEGRITY,
    onOtherTrees: true,
    // Until the agent stops, the workspace must keep the work for it to look at.
    waitsForAgent: true,
    applies: () => this.untried.size > 0,
    run: async () => {
      const findings: Finding[] = [];
      for (const [version, review] of this.untried)
        if (findings.length === 0) findings.push(...(await this.try(version, review)));
      return outcomeOf(findings);
    },
  };

  constructor(private readonly parts: IntegrityParts) {}

  private async list(): Promise<Outcome> {
    const { session, repo, commands, versions, tree } = this.parts;
    this.held.clear();
    this.untried = new Map();
    const findings: Finding[] = [];
    for (const version of versions) {
      const review = await reviewCheckEdits(session, commands, await workDiff(repo, version.trusted, tree()));
      for (const remark of review.remarks) noticeOnce(session, "review", remark);
      const edits = version.select(review.edits);
      const [weak, others] = [edits.filter(({ weakens }) => weakens), edits.filter(({ weakens }) => !weakens)];
      const untried = others.filter(({ affects }) => affects.length > 0);
      if (untried.length > 0) this.untried.set(version, { ...review, edits: untried });
      const unchecked = others.filter(({ affects }) => affects.length === 0);
      this.remark(unchecked, "No check runs tests here, so nothing shows whether yours still hold.");
      findings.push(
        ...this.objectTo(
          version,
          weak,
          weak.map((edit) => this.findingFor(edit, edit.weakens)),
        ),
      );
    }
    return outcomeOf(findings);
  }

  private async try(version: UsersVersion, review: Review): Promise<Finding[]> {
    const { edits } = review;
    const experiments = await this.parts.experiments();
    const trees = { tree: this.parts.tree(), trusted: version.trusted };
    const failure = await failureOfUsersVersion(experiments, trees, review);
    if (failure) {
      const isNamed = ({ file }: CheckEdit): boolean =>
        failure.file === file || !!failure.details?.includes(posix.basename(file));
      const [first, ...rest] = (edits.some(isNamed) ? edits.filter(isNamed) : edits).map((edit) =>
        this.findingFor(edit, "the user's version fails on the new code"),
      );
      const details = [first?.details, failure.message, failure.details].filter(Boolean).join("\n");
      // The person is shown every edit, since one failure can hide another.
      return this.objectTo(version, edits, first ? [{ ...first, details, log: failure.log }, ...rest] : []);
    }
    const hollow: CheckEdit[] = [];
    for (const edit of edits) if (await hasStoppedChecking(experiments, trees, edit)) hollow.push(edit);
    const harmless = edits.filter((edit) => !hollow.includes(edit));
    this.remark(harmless, "Your version passes on the new code too.");
    const findings = hollow.map((edit) => this.findingFor(edit, "it now succeeds on a project with no code"));
    return this.objectTo(version, hollow, findings);
  }

  private objectTo({ isTold, since }: UsersVersion, edits: CheckEdit[], findings: Finding[]): Finding[] {
    if (!isTold) return findings.slice(0, MOST_FINDINGS);
    for (const edit of edits) {
      const { id, file, what, allowKey, allowValue } = edit;
      this.held.set(id, { id, file, what, allowKey, allowValue, since: since(edit) });
    }
    this.remark(edits, `That needs your approval at the end of the run, or ${allowLines(edits)} in the recipe.`);
    return [];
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
    const names = edits.map(({ what }) => what);
    if (names.length > 0) noticeOnce(this.parts.session, "review", `${listSome(names, 10)}. ${comment}`);
  }
}
