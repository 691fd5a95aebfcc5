import { join } from "node:path";
import type { Agent } from "../../agents/types.ts";
import type { RunningApp } from "../../browser/app.ts";
import { describeStep } from "../../browser/journey.ts";
import { type Finding, type Outcome, outcomeOf } from "../../core/outcome.ts";
import { count, oneLine, slugify } from "../../core/text.ts";
import type { Claim } from "../../proofs/claims.ts";
import { prove, replay } from "../../proofs/replay.ts";
import type { ProofStore } from "../../proofs/store.ts";
import type { Recording } from "../../proofs/trail.ts";
import { bootOutcome, gateFinding, serverEvidence } from "../smoke/server-findings.ts";
import { judge } from "./judge.ts";
import type { Grade, Grading } from "./types.ts";

type Setting = Omit<Grading, "app" | "agent"> & { agent?: Agent; store: ProofStore };

/** Replays what has a proof, has the evaluator judge the rest, and records proofs of what it passes. */
export async function evaluate(setting: Setting, claims: readonly Claim[]): Promise<Outcome> {
  const { session, candidate, agent } = setting;
  const opened = session.recipe.server && (await setting.host.open());
  if (opened && "result" in opened) return bootOutcome(session, opened, candidate.diff);
  let app = opened;

  const findings: Finding[] = [];
  const settled = new Set<Claim>();
  const settle = (claim: Claim, grade: Grade, by: "judged" | "replayed", unproved?: string): void => {
    const { passed, summary, evidence, screenshot } = grade;
    const graded = {
      assertion: claim.id,
      statement: claim.assertion.statement,
      passed,
      by,
      summary,
      evidence,
      unproved,
    };
    session.emit({ type: "assertion.graded", ...graded, screenshots: screenshot ? [screenshot] : [] });
    if (!passed) findings.push(findingOf(claim, grade));
    settled.add(claim);
  };

  const broken = new Map<Claim, Grade>();
  for (const claim of claims) {
    if (!app?.alive() || !claim.proof || (agent && claim.isNew)) continue;
    const grade = await replayClaim(setting, app, claim);
    if (grade.passed || !agent) settle(claim, grade, "replayed");
    else broken.set(claim, grade);
  }

  const open = claims.filter((claim) => !settled.has(claim));
  if (agent && open.length > 0 && app?.alive() !== false) {
    if (settled.size + broken.size > 0) await candidate.undoEdits({ quiet: true });
    const assertions = open.map((claim) => forEvaluator(claim, broken.get(claim)));
    const judgement = await judge({ ...setting, agent, app }, assertions);
    app = judgement.app;
    findings.push(...judgement.looseFindings.values());
    for (const claim of open) {
      const grade = judgement.grades.get(claim.id);
      if (!grade) continue;
      const unproved =
        grade.passed && app?.alive() && session.mode === "run"
          ? await record(setting, app, claim, grade.recording, broken.has(claim))
          : undefined;
      const replayed = broken.get(claim);
      const evidence = [...(replayed ? [replayed.summary] : []), ...grade.evidence];
      settle(claim, { trace: replayed?.trace, ...grade, evidence }, "judged", unproved);
    }
  }

  if (app) await candidate.undoEdits({ quiet: true });
  if (app && !app.alive()) {
    const message = "The app's server exited while it was being used.";
    findings.push(gateFinding(message, await serverEvidence(session, app, candidate.diff)));
  }
  return settled.size < claims.length ? { kind: "findings", findings, partial: true } : outcomeOf(findings);
}

async function replayClaim(
  { session, candidate, chain }: Setting,
  app: RunningApp,
  { id, proof }: Claim,
): Promise<Grade> {
  const { steps = [], signer = false, path } = proof ?? {};
  const evidence = join(
    session.runDir,
    "screenshots",
    `proof-attempt-${candidate.attempt}-${slugify(id, "assertion")}`,
  );
  const failure = await replay({ session, app, chain }, { steps, signer }, { evidence });
  const taken = steps.slice(0, failure?.index).map(describeStep);
  if (!failure)
    return { passed: true, summary: `Its proof replayed (${count(steps.length, "step")}).`, evidence: taken };
  const { message, screenshot, trace } = failure;
  return {
    passed: false,
    summary: `The proof ${path} no longer replays: ${message}`,
    evidence: taken,
    screenshot,
    trace,
  };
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
