import { execa } from "execa";
import { FaultError } from "../core/errors.ts";

export interface GitOptions {
  cwd: string;
  /** The whole environment. By default, this process's. */
  env?: Readonly<Record<string, string | undefined>>;
  input?: string | Buffer;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

// Hooks and file monitors are programs that the agent could have planted.
const SAFE_FLAGS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "--no-replace-objects"];

/** Runs git with no hooks, no prompts and literal pathspecs. A failure is a value. */
export async function tryGit(args: string[], options: GitOptions): Promise<GitResult> {
  const result = await execa("git", [...SAFE_FLAGS, "--literal-pathspecs", ...args], {
    cwd: options.cwd,
    env: { ...(options.env ?? process.env), GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" },
    extendEnv: false,
    input: options.input ?? "",
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: 2 ** 30,
    timeout: options.timeoutMs,
    cancelSignal: options.signal,
    reject: false,
    // Its clean-up would install signal handlers, and git is better left to finish.
    cleanup: false,
  });
  const stdout = Buffer.from(result.stdout ?? []);
  const stderr = Buffer.from(result.stderr ?? []).toString();
  return { ok: !result.failed, stdout, stderr: stderr.trim() || (result.shortMessage ?? "") };
}

/** Git's output as text, less the final newline. A failure is thrown as a fault. */
export async function git(args: string[], options: GitOptions): Promise<string> {
  const result = await tryGit(args, options);
  if (result.ok) return result.stdout.toString().replace(/\n$/, "");
  const remedy = /No space left|quota exceeded/i.test(result.stderr)
    ? "The disk is full. Free some space, then run again to continue."
    : "Fix what git reports, then run again to continue.";
  throw new FaultError({ cause: `git ${args[0]} failed: ${result.stderr}`, remedy });
}
