import { type Finding, outcomeOf } from "../core/outcome.ts";
import { listSome } from "../core/text.ts";
import { NO_CHANGE } from "../engine/attempt.ts";
import type { Attempt, Checkpoint, OpenChecks, Ports, TurnOutcome, Verdict, WorkSummary } from "../engine/ports.ts";
import { createCommit, type Trailers, withFiles, withoutWithheld } from "../git/commits.ts";
import { withDeliveryRecord } from "../git/delivery-record.ts";
import { inert } from "../git/inert.ts";
import { briefHash, stepBase } from "../git/step-history.ts";
import { applyChanges, diffTrees, treeOf } from "../git/trees.ts";
import { BOUNDARY_CHECK } from "../governance/boundary/check.ts";
import { describeHeldEdits } from "../governance/gates/held-edits.ts";
import type { Generator } from "../stages/generate/generator.ts";
import { explainByMissingFiles } from "../stages/missing-files.ts";
import { saveMissingRoutes } from "../stages/smoke/missing-routes.ts";
import { baseTrailer, saveRecord, type UnfinishedAttempt } from "../state/run-record.ts";
import { installForAgent } from "./agent-install.ts";
import { type AttemptChecks, type CheckParts, openAttemptChecks } from "./attempt-checks.ts";
import { passedChecks } from "./blame.ts";
import { EarlyChecks } from "./early-checks.ts";
import { INTEGRITY } from "./integrity.ts";
import { isAttemptFor, type RunProgress } from "./progress.ts";

export interface AttemptParts extends CheckParts {
  progress: RunProgress;
  generator: Generator;
  /** The harness's own files that wait for a commit. */
  records: Map<string, string | null>;
}

/** Prompt overrides written for versions 1 and 2 have the agent keep notes here. Notes are no feature. */
const AGENT_NOTES = "GENERATION_NOTES.md";

/** The four parts of an attempt, in the order in which the engine calls them. */
export class AttemptRunner implements Pick<Ports, "generate" | "collectWork" | "openChecks" | "checkpoint"> {
  private startedAt = 0;
  private judging: AttemptChecks | undefined;
  private early: EarlyChecks | undefined;

  constructor(private readonly parts: AttemptParts) {}

  /** 1. The agent takes a turn in its workspace. */
  readonly generate = async (attempt: Attempt): Promise<TurnOutcome> => {
    const { agentWork, check, baseline, generator, progress, services } = this.parts;
    const unfinished = await this.begin(attempt);
    if (unfinished.generated && !(await generator.hasQuestion(attempt.step))) {
      const message = "The agent had finished this attempt, so its work is judged as it is.";
      check.session.emit({ type: "notice", kind: "note", message });
      return outcomeOf(unfinished.generated);
    }
    await installForAgent(agentWork, { root: check.files.root, installed: baseline.installed });
    // The signer is made before the agent is paid, since a run that cannot have one is doomed.
    await services();

    const start = await agentWork.update();
    const { tree } = start;
    const before = agentWork.fingerprint(tree);
    const wasInterrupted = unfinished.startedFrom !== undefined;
    unfinished.startedFrom ??= tree;
    unfinished.generated = undefined;
    await this.save();
    const facts = {
      wasInterrupted,
      hasWork: tree !== unfinished.startedFrom,
      undone: agentWork.undone.splice(0),
      briefChanges: await progress.briefChanges(attempt.step),
    };
    await this.close();
    const early = new EarlyChecks(this.parts, attempt, start);
    this.early = early;
    const result = await agentWork.turn(async () => {
      const result = await early.during((checks) =>
        generator.run(attempt, { ...facts, start, checks, saveTo: agentWork.asideFolder() }),
      );
      // Noted at once, so that a crash from here on does not pay for the turn again.
      if (result.kind === "done" && !result.denied?.length) unfinished.generated = [];
      return this.save().then(() => result);
    });

    const changed = agentWork.fingerprint(agentWork.current()?.tree ?? tree) !== before || agentWork.undone.length > 0;
    const outcome = await generator.outcome(attempt, result, changed);
    const findings = outcome.kind === "findings" ? outcome.findings : [];
    unfinished.generated = outcome.kind === "fault" || outcome.ifEmpty || outcome.hasAsked ? undefined : findings;
    await this.save();
    return outcome;
  };

  /** 2. Its tree joins what the user has committed meanwhile, and that is the candidate. */
  readonly collectWork = async (attempt: Attempt): Promise<WorkSummary> => {
    const { agentWork, baseline } = this.parts;
    const unfinished = await this.begin(attempt);
    // No baseline is needed to tell that nothing was done.
    if (baseline.isRunning && !attempt.step.mayChangeNothing) {
      const { base, tree } = agentWork.current() ?? (await agentWork.update());
      const summary = await this.summarize(attempt, unfinished, base, tree);
      if (summary.empty && base === (await this.parts.branch.tip())) return summary;
    }
    const { base, tree } = await agentWork.update(await baseline.finish());
    return this.summarize(attempt, unfinished, base, tree);
  };

  /** 3. The candidate goes into the check workspace, unless its checks began during the turn, and the engine runs them. */
  readonly openChecks = async (attempt: Attempt, known: Finding[]): Promise<OpenChecks> => {
    const { agentWork, check, services } = this.parts;
    const { agent } = agentWork;
    const candidate = agentWork.view(agentWork.current() ?? (await agentWork.update()));
    const early = await this.early?.take(known.length === 0 ? candidate : undefined);
    this.early = undefined;
    const isEmpty = known.includes(NO_CHANGE);
    await (await services()).chain?.beginAttempt();
    const begun = await early?.carryOn();
    this.judging = begun?.checks ?? (await openAttemptChecks(this.parts, attempt, candidate, { isEmpty }));
    const { given } = candidate.sideEffects;
    const explained = isEmpty ? await explainByMissingFiles(known, { agent, check, given, ranCode: true }) : known;
    return { run: this.judging.run, known: explained, results: begun?.results };
  };

  /** 4. The tree that the checks saw is committed with their verdict, and the agent goes on from there. */
  readonly checkpoint = async (attempt: Attempt, verdict: Verdict): Promise<Checkpoint> => {
    const { branch, record, agentWork, check, secrets } = this.parts;
    const { repo } = branch;
    const { step, number, kind } = attempt;
    if (!this.judging || !record.unfinished) throw new Error("An attempt cannot be committed before it is judged.");
    const { base: parent, tree: original } = this.judging.candidate;
    let judged = this.judging.run.tree();
    const leaks = verdict.open.filter(({ category }) => category === "secret");
    if (leaks.length > 0) await secrets.redactLogs();

    const result = verdict.passed ? "passed" : "failed";
    const asOneCommit = kind !== "recheck" && step.commitSubject !== undefined;
    const { edits, reasons } = this.judging.held();
    const held = describeHeldEdits({ edits, reasons: reasons.map((reason) => inert(reason, 1000)) });
    const isHeld = verdict.passed && edits.length > 0;
    const body = [findingsSummary(verdict), ...(isHeld ? [held] : [])].join("\n\n");
    const delivery = { run: branch.name, isRecheck: kind === "recheck" && !isHeld };
    if (verdict.passed) judged = await withDeliveryRecord(repo, judged, step, delivery);
    const commit = await createCommit(repo, await withoutWithheld(repo, judged, parent, verdict.open), [parent], {
      subject: (asOneCommit && verdict.passed && step.commitSubject) || `harness: run attempt ${number} ${result}`,
      body: check.session.supervisor.redact(body),
      trailers: { ...this.trailers(attempt, verdict), Verdict: result, Held: isHeld ? "yes" : undefined },
    });
    // A command may have written a secret of the user's into a file, which the agent must not get back.
    const tree = await this.withinBoundary(parent, await withoutWithheld(repo, judged, original, leaks), verdict);
    const durationMs = Date.now() - this.startedAt;
    const finished = {
      type: "attempt.finished",
      step: step.id,
      attempt: number,
      ...verdict,
      commit,
      parent,
      durationMs,
    };
    record.unfinished.finished = JSON.parse(check.session.supervisor.redact(JSON.stringify(finished)));
    await agentWork.set({ base: parent, tree });
    await this.save();

    // A plan's task gets one commit, so its failed attempts stay off the branch, and its proofs wait until it passes.
    const staysOff = asOneCommit && !verdict.passed;
    const tip = staysOff ? parent : await this.withProofs(commit);
    if (staysOff) await repo.git(["update-ref", `refs/${branch.name}/attempt-${number}`, commit]);
    else await branch.advance(tip);
    if (!staysOff) record.joinedFrom = undefined;
    if (verdict.passed) record.passed = passedChecks(tip, this.judging.commands, check.session.recipe.smoke);
    // The next step is compared with this one's app, which may have those pages.
    if (verdict.passed) await saveMissingRoutes(check.session, []);
    await agentWork.set({ base: staysOff ? parent : commit, tree });
    const next = tip === commit || staysOff ? tree : await applyChanges(repo, tree, await diffTrees(repo, commit, tip));
    return { commit, parent, fingerprint: agentWork.fingerprint(next), branchMoved: tip !== (await branch.tip()) };
  };

  /** Ends the checks that began during a turn and were never needed. */
  async close(): Promise<void> {
    await this.early?.take(undefined);
  }

  /** The record keeps an attempt until the next begins. By then the journal has its end. */
  private async begin({ number, kind, step }: Attempt): Promise<UnfinishedAttempt> {
    const { record } = this.parts;
    const identity = { number, kind, step: step.id, briefHash: briefHash(step), revision: step.revisions?.at(-1)?.id };
    const earlier = record.unfinished;
    const resumes = earlier?.number === number && isAttemptFor(earlier, step);
    const unfinished = resumes ? Object.assign(earlier, identity) : identity;
    if (!resumes || this.startedAt === 0) this.startedAt = Date.now();
    record.unfinished = unfinished;
    if (!resumes) await this.save();
    return unfinished;
  }

  private async summarize(
    attempt: Attempt,
    unfinished: UnfinishedAttempt,
    base: string,
    tree: string,
  ): Promise<WorkSummary> {
    const { branch, record, agentWork, progress } = this.parts;
    const { repo } = branch;
    const start = unfinished.stepStart ?? (await stepBase(repo, base, record.baseSha)).start;
    const isNoWork = (path: string): boolean =>
      repo.toWorkspacePath(path) === AGENT_NOTES || agentWork.isCheckFile(path);
    const mayBeBuilt = attempt.kind !== "first" && attempt.kind !== "revision";
    const empty =
      (await diffTrees(repo, start, tree)).every(({ path }) => isNoWork(path)) &&
      !(mayBeBuilt && (await progress.hasEverPassed(attempt.step)));
    return { fingerprint: agentWork.fingerprint(tree), empty };
  }

  private trailers({ step, number, kind }: Attempt, { passed, open }: Verdict): Trailers {
    const { branch, record, progress } = this.parts;
    return {
      Run: branch.name,
      Base: baseTrailer(record),
      Recipe: progress.recipe.path,
      Step: step.id,
      Attempt: String(number),
      Kind: kind,
      Brief: briefHash(step),
      Checks: passed ? progress.recipe.uncommittedHash : undefined,
      Network: this.parts.check.session.recipe.chain?.network,
      Tampered: open.some(({ check }) => check === INTEGRITY) ? "yes" : undefined,
      Joined: record.joinedFrom,
    };
  }

  /** Undoes the changes outside the file boundary. The agent could not, since the hook keeps it away from them. */
  private async withinBoundary(parent: string, tree: string, { open }: Verdict): Promise<string> {
    const { branch, agentWork, check } = this.parts;
    const findings = open.filter((finding) => finding.check === BOUNDARY_CHECK);
    const allowed = await withoutWithheld(branch.repo, tree, parent, findings);
    const savedAt = agentWork.asideFolder();
    const paths = await agentWork.agent.saveDifferences(tree, allowed, savedAt);
    const message = `Changes outside the boundary were undone: ${listSome(paths)}.`;
    if (paths.length > 0) check.session.emit({ type: "notice", kind: "undone", message, savedAt });
    return allowed;
  }

  private async withProofs(parent: string): Promise<string> {
    const { branch, records } = this.parts;
    if (records.size === 0) return parent;
    const tree = await withFiles(branch.repo, parent, records);
    records.clear();
    if (tree === (await treeOf(branch.repo, parent))) return parent;
    const text = { subject: "harness: record proofs", trailers: { Run: branch.name, Record: "proofs" } };
    return createCommit(branch.repo, tree, [parent], text);
  }

  private save(): Promise<void> {
    return saveRecord(this.parts.branch.repo.stateDir, this.parts.record);
  }
}

function findingsSummary({ open, fixed }: Verdict): string {
  const ids = [...open.map(({ id }) => id), ...fixed].slice(0, 30).map((id) => inert(id));
  return `${open.length} finding(s).${ids.length > 0 ? `\nFinding IDs: ${ids.join(", ")}` : ""}`;
}
