import { writeFileSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { setImmediate as afterPendingReads } from "node:timers/promises";
import { execa } from "execa";
import { messageOf } from "../core/errors.ts";
import { familyOf } from "./family.ts";
import { watchIdle } from "./idle.ts";
import { openLog } from "./log.ts";
import { readOutput } from "./output.ts";
import { findProgram } from "./program.ts";
import type { Redactor } from "./redactor.ts";
import { SANDBOX_DEPTH, sandboxed } from "./sandbox.ts";
import { type ProcessEntry, WINDOWS } from "./table.ts";
import type { ProcessRequest, ProcessResult, RunningProcess } from "./types.ts";

/** How long something else may keep a dead child's output open. */
const DRAIN_MS = 250;
/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

const LOW_PRIORITY = constants.priority.PRIORITY_BELOW_NORMAL;

interface Launch {
  /** The whole environment. */
  env: Record<string, string>;
  /** Text that only the environments of this child and its descendants hold. */
  mark: string;
  redactor: Redactor;
  onSpawn(pid: number): void;
}

export function startChild(request: ProcessRequest, launch: Launch): RunningProcess {
  if (request.signal?.aborted) return neverStarted("stopped", "");
  try {
    return supervise(request, launch);
  } catch (error) {
    return neverStarted("missing", launch.redactor.redact(messageOf(error)));
  }
}

function neverStarted(ending: ProcessResult["ending"], stderr: string): RunningProcess {
  const result = Promise.resolve({ ending, exitCode: null, ok: false, stdout: "", stderr, durationMs: 0 });
  return { result, stop: () => result, pids: async () => [], descendants: async () => [] };
}

function commandOf({ command, cwd, sandbox }: ProcessRequest, env: Record<string, string>): ProcessRequest["command"] {
  const isLine = typeof command === "string";
  // There a missing program would look like any other failure.
  if ((WINDOWS || sandbox) && !isLine && !findProgram(command.file, cwd, env))
    throw new Error(`spawn ${command.file} ENOENT`);
  if (!sandbox) return command;
  const [file = "", ...args] = sandboxed(
    sandbox,
    isLine ? ["/bin/sh", "-c", command] : [command.file, ...command.args],
    cwd,
  );
  return { file, args };
}

function spawn(request: ProcessRequest, env: Record<string, string>) {
  const { cwd, input = "", isInteractive } = request;
  const command = commandOf(request, env);
  const shell = typeof command === "string";
  const { file, args } = shell ? { file: command, args: [] } : command;
  // A detached child leads its own session. On Windows it would get its own console, and its output would be lost.
  const options = { cwd, env, input: isInteractive ? undefined : input, shell, detached: !WINDOWS };
  return execa(file, args, { ...options, extendEnv: false, buffer: false, reject: false, cleanup: false });
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, LOW_PRIORITY);
    // Linux may share the processor between sessions first, and the child leads one of its own.
    writeFileSync(`/proc/${pid}/autogroup`, `${LOW_PRIORITY}`);
  } catch {
    // It has ended, or this system has no such groups.
  }
}

function supervise(request: ProcessRequest, { env, mark, redactor, onSpawn }: Launch): RunningProcess {
  const began = performance.now();
  // Windows reuses ids quickly, and an older process may still name this one's as its parent's.
  const notBefore = WINDOWS ? Date.now() - 50 : 0;
  const child = spawn(request, env);
  const { pid } = child;
  if (pid === undefined) {
    const failed = neverStarted("missing", "");
    const result = Promise.all([failed.result, child]).then(([blank, { originalMessage = "" }]) => ({
      ...blank,
      stderr: redactor.redact(originalMessage),
    }));
    return { ...failed, result, stop: () => result };
  }
  onSpawn(pid);
  if (request.lowPriority) lowerPriority(pid);

  const family = familyOf(
    (entry) =>
      ((entry.pid === pid || entry.leader === pid) && entry.born >= notBefore) || entry.environment().includes(mark),
    { group: pid, killsAll: request.sandbox && pid },
  );
  const descendants = async (): Promise<ProcessEntry[]> =>
    belowProgram(await family.members(), pid, request.sandbox ? SANDBOX_DEPTH : 0);
  const { promise: decided, resolve: decide } = Promise.withResolvers<ProcessResult["ending"]>();
  const exited = new Promise((resolve) => child.nodeChildProcess.once("exit", resolve));
  exited.then(() => decide("exited"));
  const stop = (): void => decide("stopped");
  request.signal?.addEventListener("abort", stop);
  const deadline = request.timeoutMs && setTimeout(decide, Math.min(request.timeoutMs, LONGEST_DELAY_MS), "timeout");
  const idle = request.idleTimeoutMs
    ? watchIdle({
        periodMs: Math.min(request.idleTimeoutMs, LONGEST_DELAY_MS),
        descendants,
        isBusy: () => request.isBusy?.() ?? false,
        onIdle: () => decide("idle"),
      })
    : undefined;

  const log = request.log === undefined ? undefined : openLog(request.log);
  const { onLine } = request;
  const read = (name: "stdout" | "stderr") =>
    readOutput(child[name], redactor, {
      log,
      isPrompt: request.isInteractive,
      onLine: onLine && ((line) => onLine(line, name)),
      onData: () => idle?.heard(),
    });
  const [stdout, stderr] = [read("stdout"), read("stderr")];
  const drained = Promise.all([exited, stdout.closed, stderr.closed]);

  let over = false;
  const result = decided.then(async (ending): Promise<ProcessResult> => {
    clearTimeout(deadline);
    idle?.stop();
    request.signal?.removeEventListener("abort", stop);
    if (ending === "exited") await atMost(DRAIN_MS, drained);
    await family.end();
    over = true;
    await atMost(DRAIN_MS, drained);
    child.stdin.destroy();
    const output = { stdout: stdout.finish(), stderr: stderr.finish() };
    log?.close();
    const { exitCode } = child.nodeChildProcess;
    const durationMs = Math.round(performance.now() - began);
    return { ending, exitCode, ok: ending === "exited" && exitCode === 0, ...output, durationMs };
  });
  return {
    pid,
    input: request.isInteractive ? child.stdin.on("error", () => {}) : undefined,
    result,
    stop() {
      stop();
      return result;
    },
    pids: async () => (over ? [] : (await family.members()).map((entry) => entry.pid)),
    descendants: async () => (over ? [] : (await descendants()).map((entry) => entry.pid)),
  };
}

/** The program is `depth` first children down from the process `pid`. */
function belowProgram(members: ProcessEntry[], pid: number | undefined, depth: number): ProcessEntry[] {
  const others = members.filter((entry) => entry.pid !== pid);
  const [first] = others.filter(({ parent }) => parent === pid).sort((a, b) => a.born - b.born || a.pid - b.pid);
  return depth === 0 ? others : belowProgram(others, first?.pid, depth - 1);
}

/** On a busy machine the timer can fire while output is still waiting to be read, so reads get a last turn. */
async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  await Promise.race([work, late.then(() => afterPendingReads())]);
  clearTimeout(timer);
}
