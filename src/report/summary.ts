import type { AttemptKind, EventOf, Role, RunResult, Usage } from "../core/events.ts";
import { type Gate, type GateDecision, isQuestion } from "../core/gate.ts";
import type { OpenFinding, Stage } from "../core/outcome.ts";
import { oneLine } from "../core/text.ts";
import { ON_LOCAL_EVM } from "../recipe/networks.ts";

/** One invocation of an agent. One that never finished has no usage, so its cost is unknown. */
export interface AgentCall {
  role: Role;
  model?: string;
  attempt?: number;
  usage?: Usage;
}

export interface StageRun {
  stage: Stage;
  startedAt: string;
  end?: EventOf<"stage.finished">;
}

/** `validate` has one attempt, numbered 0. An attempt with no `end` is under way or was cut short. */
export interface Attempt {
  number: number;
  cycle: number;
  step?: string;
  kind?: AttemptKind;
  model?: string;
  escalated?: boolean;
  startedAt: string;
  updatedAt: string;
  stages: StageRun[];
  checks: EventOf<"check.finished">[];
  commands: EventOf<"command.finished">[];
  server?: EventOf<"server.ready">;
  routes: EventOf<"route.checked">[];
  assertions: EventOf<"assertion.graded">[];
  end?: EventOf<"attempt.finished">;
}

/** Where the latest invocation is, or was when it stopped. */
export interface Position {
  baseline?: boolean;
  step?: EventOf<"step.started">;
  attempt?: Attempt;
  stage?: Stage;
  check?: string;
  /** Evaluators may work side by side, so several calls can be under way. */
  agent?: { calls: AgentCall[]; model?: string; activity?: string; toolCalls: number };
}

/** All that the events of a run say, across its invocations. Every view is drawn from this. */
export interface RunSummary {
  startedAt: string;
  updatedAt: string;
  /** The start and the end of the latest invocation. */
  start: EventOf<"run.started">;
  end?: EventOf<"run.finished">;
  /** What a person has decided since that end, which the next invocation acts on. */
  decidedSince?: GateDecision;
  /** Time spent in earlier invocations. */
  earlierMs: number;
  now: Position;
  baseline?: { commands: EventOf<"command.finished">[]; end?: EventOf<"baseline.finished"> };
  stepResults: Map<string, EventOf<"step.finished">["result"]>;
  attempts: Attempt[];
  open: OpenFinding[];
  calls: AgentCall[];
  notices: (EventOf<"notice"> & { attempt?: number })[];
  chain: (EventOf<"chain.activity"> & { attempt?: number })[];
  gates: { gate: Gate; decision?: GateDecision }[];
}

/** `unfinished`: the events stop without a result, because the run is going on or was killed. */
export type Verdict = RunResult | "unfinished";

export function verdictOf(run: RunSummary): Verdict {
  return run.end?.result ?? "unfinished";
}

/** `Run PASSED`, `Validation FAILED`. */
export function headline(run: RunSummary): string {
  const where = run.start.network === "evm" ? ` ${ON_LOCAL_EVM}` : "";
  return `${run.start.mode === "run" ? "Run" : "Validation"} ${verdictOf(run).toUpperCase()}${where}`;
}

/** The agent's closing words, less those that the run's gate or fault already gives. */
export function unsaidWords({ end }: RunSummary): string[] {
  const { gate, fault, lastWords = [] } = end ?? {};
  if (gate?.review) return [];
  const said = oneLine(`${fault?.cause ?? ""} ${fault?.details ?? ""}`, Infinity);
  const beforeQuestion = gate && isQuestion(gate) ? lastWords.slice(0, -1) : lastWords;
  return beforeQuestion.filter((words) => !said.includes(oneLine(words, Infinity)));
}

export function msBetween(from: string, to: string): number {
  return Math.max(0, Date.parse(to) - Date.parse(from));
}

/** Working time, without the gaps between invocations. */
export function workedMs(run: RunSummary): number {
  return run.earlierMs + (run.end?.durationMs ?? msBetween(run.start.at, run.updatedAt));
}

export function finishedAttempts(run: RunSummary): (Attempt & { end: EventOf<"attempt.finished"> })[] {
  return run.attempts.flatMap((attempt) => (attempt.end ? [{ ...attempt, end: attempt.end }] : []));
}

/** The number of the last attempt that reached a verdict. */
export function attemptCount(run: RunSummary): number {
  const last = run.attempts.at(-1);
  // Counted back from one that was cut short, since the earlier ones may be in another invocation or another clone.
  return last ? Math.max(0, last.number - (last.end ? 0 : 1)) : 0;
}

/** The commit that the verdict belongs to, or failing a verdict, the last checkpoint. */
export function commitOf(run: RunSummary): string | undefined {
  return run.end?.commit ?? run.attempts.findLast((attempt) => attempt.end?.commit)?.end?.commit;
}

/** Each step's assertions as last graded, in the order of the steps. */
export function latestAssertions(run: RunSummary): (EventOf<"assertion.graded"> & { attempt: Attempt })[] {
  const graded = run.attempts.flatMap((attempt) => attempt.assertions.map((grade) => ({ ...grade, attempt })));
  // Steps may each have a C1, and a later step replays an earlier one's, so the statement is part of the identity.
  return [...new Map(graded.map((grade) => [`${grade.assertion} ${grade.statement}`, grade])).values()];
}

/** The routes of the last attempt that got as far as the browser. */
export function latestRoutes(run: RunSummary): (EventOf<"route.checked"> & { attempt: Attempt })[] {
  const attempt = run.attempts.findLast(({ routes }) => routes.length > 0);
  return attempt?.routes.map((route) => ({ ...route, attempt })) ?? [];
}
