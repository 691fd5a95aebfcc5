import { join } from "node:path";
import type { Agent } from "../../agents/types.ts";
import type { RunningApp } from "../../browser/app.ts";
import { describeStep } from "../../browser/journey.ts";
import type { Outcome } from "../../core/outcome.ts";
import { count, distinctSlug } from "../../core/text.ts";
import type { Claim } from "../../proofs/claims.ts";
import { prove, replay } from "../../proofs/replay.ts";
import type { ProofStore, SavedProof } from "../../proofs/store.ts";
import type { Recording } from "../../proofs/trail.ts";
import { bootOutcome, gateFinding, serverEvidence } from "../smoke/server-findings.ts";
import { Gradebook } from "./gradebook.ts";
import { type Judgement, judge } from "./judge.ts";
import type { Grade, Grading } from "./types.ts";

type Setting = Omit<Grading, "app" | "agent"> & { agent?: Agent; store: ProofStore };
/** The failed replays that the evaluator is to look into. */
type Broken = Map<Claim, Grade>;

/** Replays what has a proof, has the evaluator judge the rest, and records proofs of what it passes. */
export async function evaluate(setting: Setting, claims: readonly Claim[]): Promise<Outcome> {
  const { session, candidate, agent } = setting;
  const opened = session.recipe.server && (await setting.host.open());
  if (opened && "result" in opened) return bootOutcome(session, opened, candidate.diff);
  const app = opened;

  const book = new Gradebook(claims, session.emit);
  const broken: Broken = app ? await replayProofs(setting, app, book) : new Map();
  if (agent && book.ungraded().length > 0 && app?.alive() !== false) {
    const assertions = book.ungraded().map((claim) => forEvaluator(claim, broken.get(claim)));
    const judgement = await judge({ ...setting, agent, app }, assertions);
    await enterJudgement(setting, app, judgement, book, broken);
  }
  if (app && !app.alive()) {
    const message = "The app's server exited while it was being used.";
    book.findings.push(gateFinding(message, await serverEvidence(session, app, candidate.diff)));
  }
  return book.outcome();
}

async function replayProofs(setting: Setting, app: RunningApp, book: Gradebook): Promise<Broken> {
  const { agent, candidate } = setting;
  const broken: Broken = new Map();
  const replayable = book.ungraded().filter(({ proof, isNew }) => proof && !(agent && isNew));
  for (const claim of replayable) {
    if (!claim.proof || !app.alive()) break;
    const grade = await replayProof(setting, app, claim.id, claim.proof);
    if (grade.passed || !agent) book.enter(claim, grade, { by: "replayed" });
    else broken.set(claim, grade);
  }
  if (replayable.length > 0) await candidate.restoreFiles();
  return broken;
}

async function replayProof(setting: Setting, app: RunningApp, id: string, proof: SavedProof): Promise<Grade> {
  const { session, candidate, chain } = setting;
  const name = `proof-attempt-${candidate.attempt}-${distinctSlug(id, "assertion")}`;
  const failure = await replay({ session, app, chain }, proof, { evidence: join(session.runDir, "screenshots", name) });
  const evidence = proof.steps.slice(0, failure?.index).map(describeStep);
  if (!failure) return { passed: true, summary: `Its proof replayed (${count(evidence.length, "step")}).`, evidence };
  const { message, screenshot, trace } = failure;
  return { passed: false, summary: `${proof.path} no longer replays: ${message}`, evidence, screenshot, trace };
}

async function enterJudgement(
  setting: Setting,
  app: RunningApp | undefined,
  judgement: Judgement,
  book: Gradebook,
  broken: Broken,
): Promise<void> {
  const { grades, looseFindings } = judgement;
  book.findings.push(...looseFindings.values());
  for (const claim of book.ungraded()) {
    const grade = grades.get(claim.id);
    if (!grade) continue;
    const replayed = broken.get(claim);
    const isKept = grade.passed && setting.session.mode === "run";
    const unproved =
      isKept && app?.alive() ? await record(setting, app, claim, grade.recording, !!replayed) : undefined;
    const evidence = [...(replayed ? [replayed.summary] : []), ...grade.evidence];
    book.enter(claim, { trace: replayed?.trace, ...grade, evidence }, { by: "judged", unproved });
  }
  if (app) await setting.candidate.restoreFiles();
}

function forEvaluator({ id, assertion, proof }: Claim, failedReplay: Grade | undefined): Claim["assertion"] {
  if (!failedReplay) return { ...assertion, id };
  const history = `This held earlier, by the steps ${proof?.steps.map(describeStep).join("; ")}. ${failedReplay.summary}. Judge the statement itself: a changed label or layout is no failure.`;
  return { ...assertion, id, source: { ...assertion.source, history } };
}

/** Keeps a proof of a passed assertion, or says why it has none. An earlier proof stays only if it still replays. */
async function record(
  { session, chain, store }: Setting,
  app: RunningApp,
  { assertion, origin, proof }: Claim,
  recording: Recording = { unproved: "nothing was recorded" },
  isBroken = false,
): Promise<string | undefined> {
  const stagehand = { session, app, chain };
  const journey = await prove(stagehand, assertion, recording);
  if (!("unproved" in journey)) return void store.save({ ...origin, assertion, ...journey });
  if (proof && !isBroken && !(await replay(stagehand, proof))) return void store.save({ ...proof, ...origin });
  if (proof) store.retire(proof);
  return journey.unproved;
}
