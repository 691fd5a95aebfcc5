import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "../core/events.ts";
import { writeArtifact } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import { count, oneLine } from "../core/text.ts";
import type { Driver, Turn } from "./driver.ts";
import { invoke } from "./invoke.ts";
import { hiddenProblem, lastWordsOf } from "./last-words.ts";
import { isTransient, type Problem } from "./problem.ts";
import { problemIn, resultOf } from "./result.ts";
import { limitsOf } from "./settings.ts";
import type { AgentRequest, AgentResult } from "./types.ts";
import { addUsage, usageOf } from "./usage.ts";

const RETRY_DELAYS_MS = [2000, 4000, 8000, 16_000, 32_000];
const WAIT_BEFORE_FALLBACK_MS = 30_000;
const CARRY_ON = "The service interrupted you, and is back. Carry on with the task from where you stopped.";

/** Sees one request through: resumes or starts afresh, waits out rate limits, and accounts for what was used. */
export async function converse(session: Session, driver: Driver, request: AgentRequest): Promise<AgentResult> {
  const { role, model, label, maxCostUsd } = request;
  const signal = AbortSignal.any([session.signal, request.signal ?? session.signal]);
  const log = join(session.runDir, "logs", `${label}.log`);
  const limits = limitsOf(session.env, driver.timeoutMs);
  if (request.hasFallback) limits.waitMs = Math.min(limits.waitMs, WAIT_BEFORE_FALLBACK_MS);
  const note = (message: string): void => session.emit({ type: "notice", kind: "note", message });
  const began = performance.now();
  let resume = driver.can.resume ? request.resume : undefined;
  let usage: Usage = {};
  let stall = { retries: 0, waitedMs: 0 };
  /** The conversation in which work was last done. A new one that fails at once does not replace it. */
  let kept: { conversation?: string; total?: Usage } | undefined = resume;

  session.emit({ type: "agent.started", role, agent: driver.name, model, log });
  for (;;) {
    const turn: Turn = {
      ...request,
      ...(await savePrompt(session, driver, request, resume?.prompt)),
      conversation: resume?.conversation,
      trustsProject: role !== "evaluator",
      maxCostUsd: maxCostUsd === undefined ? undefined : maxCostUsd - (usage.costUsd ?? 0),
      signal,
    };
    const waitMs = limits.waitMs - stall.waitedMs;
    const invocation = await invoke(session, driver, turn, { log, limits: { ...limits, waitMs } });
    const { transcript, process } = invocation;
    const { used, total } = usageOf(transcript, resume?.total);
    usage = addUsage(usage, used);
    const conversation = transcript.conversation ?? resume?.conversation;
    if (!signal.aborted) transcript.problem ??= await hiddenProblem(invocation, request.hasChanged);
    const problem = signal.aborted ? undefined : problemIn(invocation);
    // An error that is passed off as an answer is no progress.
    const progressed = transcript.usedTools || (transcript.worked && !problem);
    if (progressed || resume || !kept) kept = { conversation, total };

    if (problem && isTransient(problem)) {
      if (progressed) stall = { retries: 0, waitedMs: stall.waitedMs };
      stall.waitedMs += Date.now() - (transcript.retrying?.since ?? Date.now());
      const delay = retryDelay(problem, stall.retries++);
      if (stall.waitedMs + delay <= limits.waitMs) {
        stall.waitedMs += delay;
        const what = problem.kind === "limit" ? "hit a rate limit" : "found its service overloaded or out of reach";
        const seconds = count(Math.ceil(delay / 1000), "second");
        note(`${driver.title} ${what}; retrying in ${seconds}. ${oneLine(problem.message)}`);
        if (driver.can.resume && conversation && progressed) resume = { conversation, prompt: CARRY_ON, total };
        if (await sleep(delay, true, { signal }).catch(() => false)) continue;
      }
    }
    // No wording tells a broken conversation from a broken agent, but a new conversation does.
    const hasFailed = problem ? problem.kind !== "budget" : process.ending === "idle" && !transcript.worked;
    if (resume && hasFailed && !signal.aborted) {
      const why = oneLine(problem?.message ?? "It stayed silent.");
      note(`${driver.title} could not resume its conversation, so it starts a new one. ${why}`.trim());
      resume = undefined;
      continue;
    }

    const durationMs = Math.round(performance.now() - began);
    const lastWords = lastWordsOf(invocation);
    const ids = { conversation: kept.conversation, total: kept.total };
    session.emit({ type: "agent.finished", role, model, ...ids, usage, lastWords, durationMs });
    if (transcript.denied.length > 0) {
      const calls = `${count(transcript.denied.length, "tool call")} (${[...new Set(transcript.denied)].join(", ")})`;
      session.emit({ type: "notice", kind: "warning", message: `${driver.title} was denied permission for ${calls}.` });
    }
    return resultOf(invocation, driver, turn, limits, log);
  }
}

function retryDelay({ resetsAt = 0 }: Problem, retries: number): number {
  return Math.max(RETRY_DELAYS_MS[retries] ?? Infinity, resetsAt - Date.now());
}

async function savePrompt(
  session: Session,
  driver: Driver,
  { label, system, prompt: opening }: AgentRequest,
  followUp: string | undefined,
): Promise<Pick<Turn, "prompt" | "promptFile">> {
  const whole = followUp ?? (system && !driver.takesSystem ? `${system}\n\n${opening}` : opening);
  const prompt = session.supervisor.redact(whole);
  const name = followUp === CARRY_ON ? `${label}-retry` : label;
  return { prompt, promptFile: await writeArtifact(join(session.runDir, "prompts", `${name}.txt`), prompt) };
}
