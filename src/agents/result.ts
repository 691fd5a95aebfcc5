import type { Fault } from "../core/errors.ts";
import { errorExcerpt } from "../core/excerpt.ts";
import { oneLine } from "../core/text.ts";
import type { Driver, Turn } from "./driver.ts";
import type { Invocation } from "./invoke.ts";
import { lastWordsOf } from "./last-words.ts";
import { type Problem, problemOf } from "./problem.ts";
import type { Limits } from "./settings.ts";
import type { AgentResult } from "./types.ts";

/** An agent that cannot start says so in a few lines. More than this is the output of its work. */
const SHORT_OUTPUT = 1000;

/** What stopped the agent, from its stream or else from the last words of a process that failed. */
export function problemIn({ process, transcript }: Invocation): Problem | undefined {
  const { problem, concluded, retrying, resetsAt } = transcript;
  if (problem) return { ...problem, resetsAt: resetsAt ?? problem.resetsAt };
  if (concluded || process.ok) return undefined;
  if (retrying) return retrying.problem;
  if (process.ending !== "exited") return undefined;
  const plain = process.stdout.startsWith("{") ? "" : process.stdout;
  const output = `${plain.trim()}\n${process.stderr.trim()}`.trim();
  return problemOf(
    output.slice(-2000).split("\n").slice(-3).join("\n"),
    plain.length > SHORT_OUTPUT ? "other" : undefined,
  );
}

/** The fault, if the problem is one that no repair can cure. */
export function faultFor(
  problem: Problem,
  driver: Driver,
  { model, role }: Pick<Turn, "model" | "role">,
): Fault | undefined {
  const fault = (what: string, remedy: string): Fault => ({
    cause: `${driver.title} ${what}: ${oneLine(problem.message, 300)}`,
    remedy: `${remedy}, then run again to continue.`,
    details: problem.message.length > 300 ? problem.message : undefined,
  });
  const variable = role === "evaluator" ? "HARNESS_EVAL_MODEL" : "HARNESS_MODEL (or HARNESS_FIX_MODEL, for repairs)";
  const { resetsAt } = problem;
  const known = resetsAt !== undefined && !Number.isNaN(new Date(resetsAt).getTime());
  const until = known ? ` at ${new Date(resetsAt).toISOString()}` : "";
  switch (problem.kind) {
    case "login":
      return fault("is not logged in", `Log in (${driver.login}) or correct its API key`);
    case "credit":
      return fault("is out of credit", "Add credit to the account");
    case "model":
      return fault(`cannot use ${model ? `the model ${model}` : "its model"}`, `Set ${variable} to a model you have`);
    case "limit":
      return fault("hit a rate limit", `Wait until the limit resets${until} (or raise HARNESS_RATE_LIMIT_WAIT_S)`);
    case "outage":
      return fault("found its service overloaded or out of reach", "Check the connection and the service's status");
    case "context":
      return fault("cannot fit the prompt in its context", "Split the brief into smaller increments");
    case "tools":
      return fault("cannot reach the harness's tools", "Let it connect to 127.0.0.1");
    default:
      return undefined;
  }
}

export function resultOf(invocation: Invocation, driver: Driver, turn: Turn, limits: Limits, log: string): AgentResult {
  const { process, transcript } = invocation;
  const cutShort = (reason: "timeout" | "idle" | "exit" | "budget", what: string): AgentResult => {
    const stdout = transcript.conversation || transcript.worked ? (transcript.lastMessage ?? "") : process.stdout;
    const { details } = errorExcerpt({ stdout, stderr: process.stderr });
    return { kind: "cut-short", reason, message: `${driver.title} ${what}.`, details, log };
  };
  if (process.ending === "missing" || (process.exitCode === 127 && !transcript.worked)) {
    const cause = `${driver.title} could not be started: ${oneLine(process.stderr.slice(-300), 300)}`;
    return { kind: "fault", fault: { cause, remedy: driver.install } };
  }

  const problem = problemIn(invocation);
  if (problem?.kind === "budget") return cutShort("budget", "reached the cost limit");
  if (problem) {
    // After some work it is not the prompt that is too long, and an evaluator's grades so far still count.
    const fault = problem.kind === "context" && transcript.worked ? undefined : faultFor(problem, driver, turn);
    if (fault) return { kind: "fault", fault: { ...fault, log }, problem };
    const exit = process.exitCode === null ? "was killed by a signal" : `exited with code ${process.exitCode}`;
    return cutShort("exit", transcript.problem ? `stopped with an error: ${oneLine(problem.message, 300)}` : exit);
  }

  if (transcript.concluded || process.ok) {
    const text = (transcript.concluded ? transcript.lastMessage : undefined) ?? process.stdout;
    const { usedTools, usage, total, denied } = transcript;
    const modelAnswered = usedTools || !!(usage.outputTokens ?? total.outputTokens);
    return { kind: "done", text, lastWords: lastWordsOf(invocation), modelAnswered, denied, log };
  }
  if (process.ending === "idle") {
    const silence = `${limits.idleTimeoutMs / 1000} s (HARNESS_AGENT_IDLE_TIMEOUT_MS)`;
    return cutShort("idle", `was ended as idle: no output and nothing at work for ${silence}`);
  }
  if (process.ending === "stopped") return cutShort("exit", "was interrupted");
  return cutShort("timeout", `timed out after ${limits.timeoutMs / 1000} s (HARNESS_AGENT_TIMEOUT_S)`);
}
