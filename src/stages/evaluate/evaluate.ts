import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Agent } from "../../agents/types.ts";
import type { RunningApp } from "../../browser/app.ts";
import { describeStep } from "../../browser/journey.ts";
import type { Finding, Outcome } from "../../core/outcome.ts";
import { count, distinctSlug } from "../../core/text.ts";
import type { Claim } from "../../proofs/claims.ts";
import type { Proof } from "../../proofs/format.ts";
import { prove, replay } from "../../proofs/replay.ts";
import type { ProofStore, SavedProof } from "../../proofs/store.ts";
import type { Recording } from "../../proofs/trail.ts";
import { markWeakProofs } from "../../proofs/weakness.ts";
import { bootOutcome, gateFinding, serverEvidence } from "../smoke/server-findings.ts";
import { Gradebook } from "./gradebook.ts";
import { type Judgement, judge } from "./judge.ts";
import type { Grade, Grading } from "./types.ts";

type Setting = Omit<Grading, "app" | "agent"> & {
  agent?: Agent;
  store: ProofStore;
  /** The results of `replayAhead`, by the assertion's id. Each is used once. */
  replayed: Map<string, Grade>;
};
/** The failed replays that the evaluator is to look into. */
type Broken = Map<Claim, Grade>;
/** An assertion that the evaluator graded, with its proof or the reason why a pass has none. */
type Judged = { claim: Claim; grade: Grade; proof?: Proof; unproved?: string };

/** Replays what has a proof, has the evaluator judge the rest, and records proofs of what it passes. */
export async function evaluate(setting: Setting, claims: readonly Claim[]): Promise<Outcome> {
  const { session, candidate, agent } = setting;
  const opened = session.recipe.server && (await setting.host.open());
  if (opened && "result" in opened) return bootOutcome(session, opened, candidate.diff);
  const app = opened;

  const book = new Gradebook(claims, session.emit);
  const broken: Broken = app ? await replayProofs(setting, app, book) : new Map();
  let judged: Judged[] = [];
  if (agent && book.ungraded().length > 0 && app?.alive() !== false) {
    const assertions = book.ungraded().map((claim) => forEvaluator(claim, broken.get(claim)));
    const judgement = await judge({ ...setting, agent, app }, assertions);
    book.findings.push(...judgement.looseFindings.values());
    judged = await recordProofs(setting, app, judgement, book.ungraded(), broken);
  }
  if (app && !app.alive()) {
    const message = "The app's server exited while it was being used.";
    book.findings.push(gateFinding(message, await serverEvidence(session, app, candidate.diff)));
  }
  await enterJudged(setting, judged, book);
  return book.outcome();
}

/** Replays the proofs while the evaluator must still wait for the agent, and gives those that fail. */
export async function replayAhead(setting: Setting, claims: readonly Claim[]): Promise<Finding[]> {
  const replayable = claims.filter((claim) => isReplayed(claim, setting.agent));
  const app = replayable.length > 0 ? await setting.host.open() : undefined;
  if (!app || "result" in app) return [];
  const findings: Finding[] = [];
  for (const { id, proof } of replayable) {
    if (!proof || !app.alive()) break;
    const grade = await replayProof(setting, app, id, proof);
    if (app.alive()) setting.replayed.set(id, grade);
    const message = `${grade.summary}. If the brief calls for that change, keep it: a reviewer will judge the claim.`;
    if (!grade.passed)
      findings.push({ id, category: "semantic", message, assertion: id, screenshot: grade.screenshot });
  }
  await setting.candidate.restoreFiles();
  return findings;
}

/** A weak proof cannot speak for the work at hand. */
const isReplayed = ({ proof, isNew, own }: Claim, agent: Agent | undefined): boolean =>
  !!proof && !(agent && (isNew || (own && proof.weak)));

async function replayProofs(setting: Setting, app: RunningApp, book: Gradebook): Promise<Broken> {
  const { session, agent, candidate } = setting;
  const broken: Broken = new Map();
  const replayable = book.ungraded().filter((claim) => isReplayed(claim, agent));
  for (const claim of replayable) {
    if (!claim.proof || !app.alive()) break;
    const grade = setting.replayed.get(claim.id) ?? (await replayProof(setting, app, claim.id, claim.proof));
    setting.replayed.delete(claim.id);
    if (grade.passed || !agent) book.enter(claim, grade, { by: "replayed", weak: claim.proof.weak });
    else {
      broken.set(claim, grade);
      session.emit({ type: "notice", kind: "note", message: `The evaluator will judge ${claim.id}. ${grade.summary}` });
    }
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

async function recordProofs(
  setting: Setting,
  app: RunningApp | undefined,
  { grades }: Judgement,
  claims: readonly Claim[],
  broken: Broken,
): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const claim of claims) {
    const grade = grades.get(claim.id);
    if (!grade) continue;
    const replayed = broken.get(claim);
    const isKept = grade.passed && setting.session.mode === "run";
    const recorded = isKept && app?.alive() ? await record(setting, app, claim, grade, !!replayed) : {};
    const evidence = [...(replayed ? [replayed.summary] : []), ...grade.evidence];
    judged.push({ claim, grade: { trace: replayed?.trace, ...grade, evidence }, ...recorded });
  }
  if (app) await setting.candidate.restoreFiles();
  return judged;
}

/** It comes last, since trying proofs on the commit before the work takes the app away. */
async function enterJudged(
  { session, candidate, chain, store }: Setting,
  judged: Judged[],
  book: Gradebook,
): Promise<void> {
  const fresh = judged.flatMap(({ proof }) => (proof && !proof.weak ? proof : []));
  await markWeakProofs({ session, chain }, candidate, fresh);
  for (const { claim, grade, proof, unproved } of judged) {
    if (proof) store.save(proof);
    book.enter(claim, grade, { by: "judged", unproved, weak: proof?.weak });
    if (proof?.weak && fresh.includes(proof)) {
      session.emit({ type: "notice", kind: "warning", message: `The proof of ${claim.id} is weak: ${proof.weak}.` });
    }
    if (grade.passed && grade.withdrawals?.length) {
      const message = `${claim.id} passed after the evaluator took back an expectation as misworded.`;
      session.emit({ type: "notice", kind: "review", message, quote: grade.withdrawals.join("\n") });
    }
  }
}

function forEvaluator({ id, assertion, proof }: Claim, failedReplay: Grade | undefined): Claim["assertion"] {
  if (!failedReplay) return { ...assertion, id };
  const history = `This held earlier, by the steps ${proof?.steps.map(describeStep).join("; ")}. ${failedReplay.summary}. Judge what it claims, as any later request has amended that, and not those steps: a changed label or layout is no failure.`;
  return { ...assertion, id, source: { ...assertion.source, history } };
}

/** The proof of a passed assertion, or why it has none. An earlier proof stays only if it still replays. */
async function record(
  { session, chain, store }: Setting,
  app: RunningApp,
  { assertion, origin, proof, isNew }: Claim,
  { recording = { unproved: "nothing was recorded" }, signedBy }: Grade & { recording?: Recording },
  isBroken = false,
): Promise<Pick<Judged, "proof" | "unproved">> {
  const stagehand = { session, app, chain };
  const journey = await prove(stagehand, assertion, recording, signedBy);
  const { recipe, contract, brief } = origin;
  if (!("unproved" in journey)) {
    const isKnown = !isNew && isDeepStrictEqual(proof?.steps, journey.steps);
    return { proof: { recipe, contract, brief, assertion, ...journey, weak: isKnown ? proof?.weak : undefined } };
  }
  if (proof && !isBroken && !(await replay(stagehand, proof))) return { proof: { ...proof, recipe, contract, brief } };
  if (proof) store.retire(proof);
  return journey;
}
