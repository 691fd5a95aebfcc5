import type { Check } from "../core/check.ts";
import type { Outcome } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { Attempt, Ports, Trial, Verdict } from "../engine/ports.ts";
import { commitRecords, harnessCommits } from "../git/commits.ts";
import { briefHash, deliveryOf, type StepBase, stepBase } from "../git/step-history.ts";
import { diffTrees, readAt } from "../git/trees.ts";
import type { Generator } from "../stages/generate/generator.ts";
import type { UnfinishedAttempt } from "../state/run-record.ts";
import { commitTree, findingsSummary, withoutWithheld } from "../workspace/checkpoint.ts";
import type { Custody } from "../workspace/custody.ts";
import { checkFileTest, freezeChecks, uncommittedChecksHash } from "../workspace/frozen-checks.ts";
import { redactLogs } from "./known-secrets.ts";
import { type BoundTrial, bindTrial } from "./trial.ts";

export interface AttemptParts {
  session: Session;
  custody: Custody;
  generator: Generator;
  /** The harness's own files that wait for a commit. */
  records: Map<string, string | null>;
  checksFor(step: Step): Promise<Check[]>;
  stopServer(): Promise<void>;
}

/** Prompt overrides written for versions 1 and 2 have the agent keep notes here. Notes are no feature. */
const AGENT_NOTES = "GENERATION_NOTES.md";

/** Carries out the engine's attempts on a real working tree. */
export class Attempts implements Pick<Ports, "generate" | "inspect" | "openTrial" | "checkpoint"> {
  private begun: { attempt: Attempt; unfinished: UnfinishedAttempt; base: StepBase } | undefined;
  private trial: BoundTrial | undefined;

  constructor(private readonly parts: AttemptParts) {}

  readonly generate = async (attempt: Attempt): Promise<Outcome> =>
    this.parts.generator.run(attempt, (await this.begin(attempt)).unfinished);

  readonly inspect: Ports["inspect"] = async (attempt) => {
    const { custody, session } = this.parts;
    const { repo } = custody;
    const { unfinished } = await this.begin(attempt);
    const tree = await custody.worktree.latest();
    const isCheckFile = checkFileTest(repo, session.recipe);
    const changed = (await diffTrees(repo, unfinished.stepStart, tree)).map(({ path }) => repo.toWorkspacePath(path));
    const empty =
      changed.every((path) => path === AGENT_NOTES || isCheckFile(path)) && !(await this.builtBefore(attempt));
    return { fingerprint: await custody.fingerprint(tree), empty };
  };

  readonly openTrial = async (attempt: Attempt): Promise<Trial> => {
    const { session, custody, stopServer } = this.parts;
    const { base } = await this.begin(attempt);
    const checks = await this.parts.checksFor(attempt.step);
    const tree = await custody.worktree.latest();
    this.trial = await bindTrial(session, custody, { attempt, checks, tree, base: base.trusted, stopServer });
    return this.trial;
  };

  readonly checkpoint: Ports["checkpoint"] = async ({ step, number, kind }: Attempt, verdict: Verdict) => {
    const { session, custody } = this.parts;
    const { repo, record } = custody;
    if (!this.trial) throw new Error("An attempt cannot be committed before it is judged.");
    const judged = this.trial.tree();
    if (verdict.open.some(({ category }) => category === "secret")) await redactLogs(session);
    const result = verdict.passed ? "passed" : "failed";
    const asOneCommit = kind !== "recheck" && step.commitSubject !== undefined;
    const checks = verdict.passed ? await uncommittedChecksHash(repo, session.recipe) : undefined;
    const text = {
      subject: (asOneCommit && verdict.passed && step.commitSubject) || `harness: run attempt ${number} ${result}`,
      body: session.supervisor.redact(findingsSummary(verdict.open, verdict.fixed)),
      trailers: {
        Recipe: repo.toWorkspacePath(repo.toRepoPath(session.recipe.path)),
        Step: step.id,
        Attempt: String(number),
        Kind: kind,
        Verdict: result,
        Brief: briefHash(step),
        ...(checks && { Checks: checks }),
        ...(verdict.open.some(({ check }) => check === "integrity") && { Tampered: "yes" }),
      },
    };
    const sideRef = asOneCommit && !verdict.passed ? `refs/${record.branch}/attempt-${number}` : undefined;
    const commits = await commitTree(custody, await withoutWithheld(repo, judged, verdict.open), text, sideRef);
    // Records join a step's one commit in time, not in the middle of its failed attempts.
    const recorded = !sideRef && (await this.commitRecords());
    const fingerprint = await custody.fingerprint(recorded ? await custody.worktree.snapshot() : judged);
    // The attempt is closed by its `attempt.finished` event, so that a crash before the event judges it again.
    await custody.save({ judged: fingerprint });
    record.unfinished = undefined;
    return { ...commits, fingerprint };
  };

  private async begin(attempt: Attempt): Promise<NonNullable<Attempts["begun"]>> {
    if (this.begun?.attempt === attempt) return this.begun;
    const { session, custody } = this.parts;
    const { repo, record } = custody;
    const [anchor, base] = await Promise.all([repo.head(), stepBase(repo, record.baseSha)]);
    const identity = {
      number: attempt.number,
      kind: attempt.kind,
      step: attempt.step.id,
      briefHash: briefHash(attempt.step),
    };
    const earlier = record.unfinished;
    const resumes =
      earlier?.number === identity.number && earlier.step === identity.step && earlier.briefHash === identity.briefHash;
    const unfinished = { stepStart: base.start, ...(resumes ? earlier : {}), ...identity, anchor };
    // A gate may have committed or reverted files since the last look at the tree.
    await custody.worktree.track(anchor);
    await custody.worktree.snapshot();
    await freezeChecks(repo, session.recipe, custody.runStateDir);
    await custody.save({ unfinished });
    this.begun = { attempt, unfinished, base };
    return this.begun;
  }

  /** Whether this brief has passed before, so that there is nothing left for the step to change. */
  private async builtBefore({ step, kind }: Attempt): Promise<boolean> {
    const { custody, session } = this.parts;
    if (kind === "first" || kind === "revision") return false;
    const passes = (await harnessCommits(custody.repo)).filter(({ trailers }) => trailers.Verdict === "passed");
    return (
      deliveryOf(passes, step, session.recipe.increments.length === 1 ? session.recipe.slug : undefined) !== undefined
    );
  }

  private async commitRecords(): Promise<boolean> {
    const { custody, records } = this.parts;
    const committed = await readAt(custody.repo, "HEAD", [...records.keys()]);
    const files = [...records].filter(([path, content]) => (committed.get(path)?.toString() ?? null) !== content);
    records.clear();
    if (files.length === 0) return false;
    const trailers = { Run: custody.record.branch, Record: "proofs" };
    await commitRecords(custody.repo, { subject: "harness: record proofs", trailers, files });
    await custody.worktree.track("HEAD");
    return true;
  }
}
