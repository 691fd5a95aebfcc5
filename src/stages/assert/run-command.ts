import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Candidate } from "../../core/check.ts";
import { FaultError } from "../../core/errors.ts";
import type { EventOf } from "../../core/events.ts";
import type { Session } from "../../core/session.ts";
import { distinctSlug, oneLine } from "../../core/text.ts";
import { findProgram } from "../../process/program.ts";
import type { ProcessRequest, ProcessResult } from "../../process/types.ts";
import type { Command } from "../../recipe/types.ts";
import { awaitedOutput } from "./awaited-output.ts";
import { recordDuration } from "./durations.ts";
import { installVariables, isInstall, planInstall, recordInstall } from "./install.ts";
import { noticeOnce } from "./notice.ts";
import { ignoredPathsIn, savePackageOutput } from "./package-output.ts";

export interface CommandOptions {
  phase: EventOf<"command.finished">["phase"];
  env?: Record<string, string>;
  /** For the recipe's services, if this command is the one that starts them. */
  serviceEnv?: Record<string, string>;
  /** Names the log, in place of the phase. */
  label?: string;
}

export interface CommandFailure {
  /** Completes "The command …". */
  problem: string;
  /** What failed, if that was a service and not the command itself. */
  command?: string;
  result: ProcessResult;
  log: string;
}

const OUTPUT_LINES = 20;
const BASH_SYNTAX = /\[\[ |<\(|<<<|&>|\|&|\bsource |pipefail|PIPESTATUS/;

/** Runs one of the user's commands through the shell, unless it is an install that is up to date. */
export async function runCommand(
  owner: Session,
  command: Command,
  {
    phase,
    env: given,
    serviceEnv,
    attempt,
    channel,
    label: prefix = phase,
  }: CommandOptions & Pick<Candidate, "attempt" | "channel">,
): Promise<"passed" | "up-to-date" | CommandFailure> {
  // The services outlive a command that is cancelled.
  const session = { ...owner, ...channel };
  const installs = phase !== "deploy" && isInstall(command);
  const plan = installs ? await planInstall(session, command) : { line: command.command };
  if (!plan) return "up-to-date";
  const unready =
    installs || precedesInstall(session, command) ? undefined : await owner.helpers?.start(owner, serviceEnv);
  if (unready) return { ...unready, problem: `could not run: ${unready.problem}` };
  const { line, ownScripts } = plan;
  const before = ownScripts === undefined ? [] : await ignoredPathsIn(session);
  if (installs) await recordInstall(session, command, false);

  const label = [prefix, distinctSlug(command.name, "command"), ...(attempt > 0 ? ["attempt", attempt] : [])].join("-");
  const log = join(session.runDir, "logs", `${label}.log`);
  const awaited = awaitedOutput(command);
  const env = installs && attempt > 0 ? { ...(await installVariables(session)), ...given } : given;
  const result = await session.supervisor.start({
    ...(command.written === undefined ? { command: line, env } : asVerifyLine(session, command, line, env)),
    cwd: session.workspace,
    log,
    timeoutMs: command.timeoutMs,
    signal: session.signal,
    // The result keeps only the two ends of a long output.
    onLine: command.expectOutput && awaited.see,
  }).result;
  session.signal.throwIfAborted();
  for (const stream of [result.stdout, result.stderr]) awaited.see(stream);

  const { exitCode, durationMs } = result;
  const timedOut = result.ending === "timeout";
  const output = [result.stdout, result.stderr].map(lastLines).filter(Boolean).join("\n");
  const { name } = command;
  session.emit({ type: "command.finished", phase, name, command: line, exitCode, timedOut, durationMs, output, log });
  if (result.ok || timedOut) await recordDuration(session, command, durationMs);

  const printed = line.startsWith(command.command) ? awaited.problem() : undefined;
  const problem = result.ok ? printed : endingOf(result, command);
  if (problem) return { problem, result, log };
  if (ownScripts !== undefined) await savePackageOutput(session, before, ownScripts);
  if (installs) await recordInstall(session, command, true);
  return "passed";
}

/** A service may need the project's packages. */
function precedesInstall({ recipe }: Session, { command }: Command): boolean {
  return [recipe.baseline, recipe.commands].some((list) =>
    list.slice(0, Math.max(list.findIndex(isInstall), 0)).some((each) => each.command === command),
  );
}

/** Plans are written for an agent's shell, which is bash. They also call a package's tool by its bare name. */
function asVerifyLine(
  session: Session,
  { written = "", command }: Command,
  line: string,
  given: CommandOptions["env"],
): Pick<ProcessRequest, "command" | "env"> {
  const { workspace, supervisor } = session;
  const reading = `The plan's line \`${oneLine(written, 400)}\` runs as \`${oneLine(command, 400)}\`.`;
  if (written !== command) noticeOnce(session, "note", reading);
  const path = Object.keys(supervisor.childEnv).find((name) => /^path$/i.test(name)) ?? "PATH";
  const env = {
    [path]: [supervisor.childEnv[path], join(workspace, "node_modules/.bin")].filter(Boolean).join(delimiter),
    ...given,
  };
  const bash = findProgram("bash", workspace, supervisor.childEnv);
  if (!bash && BASH_SYNTAX.test(line)) {
    const cause = `The plan's line \`${oneLine(written)}\` needs bash, which was not found.`;
    throw new FaultError({ cause, remedy: "Put bash on PATH, then run again to continue." });
  }
  return { command: bash ? { file: bash, args: ["-c", line] } : line, env };
}

function endingOf({ ending, exitCode }: ProcessResult, { timeoutMs }: Command): string {
  if (ending === "timeout") return `timed out after ${timeoutMs / 1000} s`;
  return exitCode === null ? "was killed" : `failed with exit code ${exitCode}`;
}

function lastLines(output: string): string {
  return stripVTControlCharacters(output.slice(-2000)).trimEnd().split(/\r?\n/).slice(-OUTPUT_LINES).join("\n");
}
