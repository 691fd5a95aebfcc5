import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import pLimit from "p-limit";
import { hostToolbox, joinToolboxes, type Toolbox, toolboxOf } from "../../browser/mcp-host.ts";
import { type Fault, FaultError, messageOf } from "../../core/errors.ts";
import type { Finding } from "../../core/outcome.ts";
import type { TrailEntry } from "../../proofs/trail.ts";
import type { Assertion } from "../../recipe/types.ts";
import { openBrowserWitness } from "./browser-witness.ts";
import { openFileWitness } from "./file-witness.ts";
import { evaluatorPrompt } from "./prompt.ts";
import { createScorecard } from "./scorecard.ts";
import type { Assignment, Grade, Grading } from "./types.ts";
import { readVerdict } from "./verdict.ts";

export interface Missing {
  assertion: Assertion;
  reason: string;
  /** The failure that the harness itself observed. */
  observed?: Grade;
}

export interface Conversation {
  grades: ReadonlyMap<string, Grade>;
  looseFindings: Finding[];
  missing: Missing[];
  /** It ended with a JSON verdict that lists issues, which need not go on to the other assertions. */
  listedIssues: boolean;
  trail: readonly TrailEntry[];
  /** How the agent ended, if it did not finish. */
  cutShort?: Pick<Fault, "cause" | "details">;
}

/** One run of the evaluator on some assertions. A fault of the agent, browser or mirror node is thrown. */
export async function converse(grading: Grading, assignment: Assignment, signal: AbortSignal): Promise<Conversation> {
  const { session, agent, app, chain } = grading;
  const { assertions, label } = assignment;
  const prompt = await evaluatorPrompt(grading, assignment);
  const pass = (assertion: Assertion, summary: string): Promise<string> => scorecard.report(assertion, true, summary);
  const witness = app ? await openBrowserWitness(grading, app, assignment, pass) : openFileWitness(session);
  const scorecard = createScorecard(grading, assertions, witness);
  const outage = new AbortController();
  const stop = AbortSignal.any([signal, outage.signal]);

  const tools = joinToolboxes(toolboxOf({ report_assertion: scorecard.reportTool, ...chain?.tools }), witness.toolbox);
  const host = await hostToolbox(guarded(tools, session.supervisor.redact, outage), stop);
  try {
    const request = { prompt, label, mcp: { playwright: host.url }, signal: stop };
    const result = await agent.run({ role: "evaluator", ...request }).finally(() => stop.throwIfAborted());
    if (result.kind === "fault") throw new FaultError(result.fault);

    // The bundled prompt never asks for JSON, so a preset that answers with it has not done as it was told.
    const mayUseJson = session.recipe.evaluator?.command || "validator" in session.recipe.promptOverrides;
    const ids = assertions.map(({ id }) => id);
    const verdict = result.kind === "done" && mayUseJson && !scorecard.usedTool() && readVerdict(result.text, ids);
    if (verdict) await scorecard.acceptVerdict(verdict);
    return {
      grades: scorecard.grades,
      looseFindings: scorecard.looseFindings,
      missing: assertions
        .filter(({ id }) => !scorecard.grades.has(id))
        .map((assertion) => ({ assertion, ...scorecard.explainMissing(assertion) })),
      listedIssues: Boolean(verdict && verdict.issues.length > 0 && witness.hasLooked()),
      trail: witness.trail,
      cutShort: result.kind === "cut-short" ? { cause: result.message, details: result.details } : undefined,
    };
  } finally {
    await host.close();
    await witness.close();
  }
}

/** Takes calls one at a time, keeps secrets out of the answers, and ends the conversation at a fault. */
function guarded(tools: Toolbox, redact: (text: string) => string, outage: AbortController): Toolbox {
  const inTurn = pLimit(1);
  const clean = (result: CallToolResult): CallToolResult => ({
    ...result,
    content: result.content.map((part) => (part.type === "text" ? { ...part, text: redact(part.text) } : part)),
  });
  return {
    list: tools.list,
    call: (name, input, signal) =>
      inTurn(() => tools.call(name, input, signal)).then(clean, (error) => {
        if (error instanceof FaultError) outage.abort(error);
        throw new Error(redact(messageOf(error)));
      }),
  };
}
