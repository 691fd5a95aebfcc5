import { execFile } from "node:child_process";
import { FaultError } from "../core/errors.ts";
import { launch } from "./launcher.ts";

export interface GitOptions {
  cwd: string;
  /** The whole environment. By default, this process's. */
  env?: Readonly<Record<string, string | undefined>>;
  input?: string | Buffer;
  /** Settings for this call alone, each as `key=value`. */
  config?: readonly string[];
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

/** The user's preferences must not change output that is parsed here. */
const OUTPUT_FLAGS = [
  "grep.column=false",
  "grep.lineNumber=false",
  "grep.fullName=false",
  "grep.patternType=basic",
  "i18n.logOutputEncoding=UTF-8",
].flatMap((setting) => ["-c", setting]);

/** Runs git with no hooks, no prompts and literal pathspecs. A failure is a value. */
export function tryGit(args: string[], options: GitOptions): Promise<GitResult> {
  const { cwd, input, signal, timeoutMs: timeout } = options;
  const env = { ...(options.env ?? process.env), GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  const settings = (options.config ?? []).flatMap((setting) => ["-c", setting]);
  const all = [...SAFE_FLAGS, ...OUTPUT_FLAGS, ...settings, "--literal-pathspecs", ...args];
  const hasShortInput = input === undefined || (typeof input === "string" && input.length < 16_384);
  if (process.platform === "linux" && hasShortInput && !signal && !timeout && !all.join("").includes("\0")) {
    return launch({ file: "git", args: all, cwd, env, input });
  }
  return new Promise((resolve) => {
    // Not execa: a run makes a hundred of these calls, and its streams cost more than most of them.
    const child = execFile(
      "git",
      all,
      { cwd, env, signal, timeout, encoding: "buffer", maxBuffer: 2 ** 30, windowsHide: true },
      (error, stdout, stderr) => {
        const ending = error?.killed ? "timed out or was stopped" : error?.message;
        resolve({ ok: !error, stdout, stderr: stderr.toString().trim() || (ending ?? "") });
      },
    );
    // Git may exit without reading its input, and its exit code says so.
    child.stdin?.on("error", () => {}).end(input);
  });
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
