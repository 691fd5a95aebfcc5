import { join } from "node:path";
import { revertingChain } from "../../browser/actor-pages.ts";
import { FaultError } from "../../core/errors.ts";
import type { Finding } from "../../core/outcome.ts";
import { listSome } from "../../core/text.ts";
import { type Recording, recordingOf } from "../../proofs/trail.ts";
import type { Assertion } from "../../recipe/types.ts";
import { type Conversation, converse, type Missing } from "./conversation.ts";
import { splitIntoConversations, wantedConversations } from "./groups.ts";
import type { Assignment, Grade, Grading } from "./types.ts";

export interface Judgement {
  /** By assertion id. Some are absent only if there are findings or the server has died. */
  grades: Map<string, Grade & { recording?: Recording }>;
  looseFindings: Map<string, Finding>;
}

/** Has the evaluator grade the assertions. What it leaves open is asked for once more, and then it is a fault. */
export async function judge(grading: Grading, assertions: readonly Assertion[]): Promise<Judgement> {
  const { session, candidate, agent, app, chain } = grading;
  const judgement: Judgement = { grades: new Map(), looseFindings: new Map() };
  const label = `validator-attempt-${candidate.attempt}`;
  const wanted = agent.can.parallel ? wantedConversations(session) : 1;
  const groups = splitIntoConversations(assertions, { wanted, hasSigner: chain !== undefined });
  const assignments = groups.map((group, index) => ({
    assertions: group,
    label: index ? `${label}-part-${index + 1}` : label,
  }));
  // All conversations hold the same keys, so the one whose transactions count has the chain to itself.
  const signs = (each: Assignment): boolean =>
    chain !== undefined && each.assertions.some(({ executableWithTestSigner }) => executableWithTestSigner);
  const missing: Missing[] = [];
  for (const round of [assignments.filter((each) => !signs(each)), assignments.filter(signs)]) {
    if (round.length > 0 && app?.alive() !== false)
      missing.push(...(await holdRound(grading, round, judgement)).missing);
  }
  if (missing.length === 0 || app?.alive() === false) return judgement;

  const unfinished = explain(missing);
  session.emit({ type: "notice", kind: "warning", message: `Asking the evaluator once more. ${listSome(unfinished)}` });
  const open = missing.map(({ assertion }) => assertion);
  const second = await holdRound(grading, [{ assertions: open, label: `${label}-again`, unfinished }], judgement);
  for (const { assertion, observed } of second.missing) if (observed) judgement.grades.set(assertion.id, observed);
  const lost = second.missing.filter(({ observed }) => !observed);
  if (lost.length === 0 || app?.alive() === false) return judgement;

  throw new FaultError({
    cause: `The evaluator was asked twice and gave no result that can be trusted. ${listSome(explain(lost))}`,
    remedy: second.edited
      ? "Use an evaluator that cannot edit the project."
      : "Read the evaluator's log, and check that it can reach the `playwright` MCP server. Then run again to continue.",
    details: second.cutShort && `${second.cutShort.cause}\n${second.cutShort.details}`,
    log: join(session.runDir, "logs", `${label}-again.log`),
  });
}

/** A line for each reason. */
function explain(missing: readonly Missing[]): string[] {
  return [...new Set(missing.map(({ reason }) => reason))].map((reason) => {
    const ids = missing.filter((each) => each.reason === reason).map(({ assertion }) => assertion.id);
    return `${ids.join(", ")}: ${reason}`;
  });
}

/** Runs conversations side by side, and enters their grades unless one of them edited its copy of the project. */
async function holdRound(grading: Grading, assignments: readonly Assignment[], judgement: Judgement) {
  const undoEdits = await grading.candidate.watchEvaluator();
  const failed = new AbortController();
  const signal = AbortSignal.any([grading.session.signal, failed.signal]);
  const hasCompany = assignments.length > 1;
  const ended = await revertingChain(grading.chain, (revert) => {
    const shared = { hasCompany, revertChain: hasCompany ? undefined : revert };
    return Promise.all(
      assignments.map((each) =>
        converse(grading, { ...each, ...shared }, signal).catch((error) => failed.abort(error)),
      ),
    );
  }).catch((error) => void failed.abort(error));
  const edited = await undoEdits();
  signal.throwIfAborted();
  const conversations = (ended ?? []).filter((each): each is Conversation => each !== undefined);
  if (edited.length > 0) {
    const reason = `its verdict is void, because it edited ${listSome(edited)}`;
    const missing = assignments.flatMap(({ assertions }) =>
      assertions.map((assertion): Missing => ({ assertion, reason })),
    );
    return { missing, edited: true };
  }
  for (const { grades, looseFindings, trail } of conversations) {
    for (const [id, grade] of grades) judgement.grades.set(id, { ...grade, recording: recordingOf(trail, id) });
    for (const finding of looseFindings) judgement.looseFindings.set(finding.id, finding);
  }
  return {
    missing: conversations.flatMap(({ missing, listedIssues }) => (listedIssues ? [] : missing)),
    cutShort: conversations.find(({ cutShort }) => cutShort)?.cutShort,
  };
}
