import type { Writable } from "node:stream";
import type { Mount } from "./sandbox.ts";
import type { Span } from "./secret-rules/rules.ts";

export interface Sandbox {
  /** Bubblewrap's path. */
  program: string;
  /** Nothing can be written but what is mounted as writable. */
  isStrict: boolean;
  mounts(): Mount[];
}

export interface ProcessRequest {
  /** A shell command line, or a program with its arguments and no shell. */
  command: string | { file: string; args: string[] };
  cwd: string;
  /** Laid over the supervisor's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Sent on stdin, which is then closed. */
  input?: string;
  /** Stdin stays open, and each line of output is passed on at once, since the process may wait for an answer. */
  isInteractive?: boolean;
  /** Receives both streams, redacted and capped. */
  log?: string;
  timeoutMs?: number;
  /** Ends the process after this long with no output and nothing at work. */
  idleTimeoutMs?: number;
  /** Lets the caller say that silence is expected, as during an agent's tool call. */
  isBusy?(): boolean;
  /** It and its children give way to other work for the processor. */
  lowPriority?: boolean;
  sandbox?: Sandbox;
  /** Each line, redacted. A very long line is cut. */
  onLine?(line: string, stream: "stdout" | "stderr"): void;
  signal?: AbortSignal;
}

export interface ProcessResult {
  /** `missing`: the program could not be started. `stopped`: by `stop()` or the signal. */
  ending: "exited" | "timeout" | "idle" | "stopped" | "missing";
  exitCode: number | null;
  /** It exited by itself with code 0. */
  ok: boolean;
  /** The start and the end of each stream, redacted, with a marker where the middle was cut. */
  stdout: string;
  stderr: string;
  durationMs: number;
}

export interface RunningProcess {
  /** Absent if it never started. */
  pid?: number;
  /** Its stdin, if it is interactive. */
  input?: Writable;
  /** Settles once the process and all its descendants are gone. It never rejects. */
  result: Promise<ProcessResult>;
  stop(): Promise<ProcessResult>;
  /** The ids of the process and its living descendants. */
  pids(): Promise<number[]>;
  /** The ids of what the program has started. */
  descendants(): Promise<number[]>;
}

export interface Secret {
  value: string;
  /** The value is an ordinary word, which counts only after this name or as the password in an address. */
  onlyAfter?: string;
  /** A stand-in that honest work may hit on too. It is redacted, but is no finding. */
  guessable?: boolean;
  /** The last commit has it, so it is not redacted. It is still a finding if the branch's base lacks it. */
  committed?: boolean;
}

export interface KnownMatch {
  secret: Secret;
  span: Span;
}

/** Starts every child of one invocation, and answers for them and for what they print. */
export interface Supervisor {
  start(request: ProcessRequest): RunningProcess;
  /** What children inherit: the caller's environment without the secrets, plus the tag that marks them as ours. */
  readonly childEnv: Record<string, string>;
  /** Redacts this value from now on. */
  addSecret(secret: string | Secret): void;
  /** Where a text holds the values that were added. */
  findKnown(text: string): KnownMatch[];
  /** Hides those values, and what the built-in rules know on sight. */
  redact(text: string): string;
  /** Ends whatever is still running. */
  close(): Promise<void>;
}
