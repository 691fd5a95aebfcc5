import { sep } from "node:path";
import type { Session } from "../core/session.ts";
import { oneLine } from "../core/text.ts";
import type { ProcessResult } from "../process/types.ts";
import type { Connection, Driver, Turn } from "./driver.ts";
import { withOverlay } from "./overlay.ts";
import { isTransient, type Problem, problemOf } from "./problem.ts";
import { readLine } from "./read-line.ts";
import type { Limits } from "./settings.ts";
import { Transcript } from "./transcript.ts";

/** How long an agent may take to exit once it has printed its result. */
const LINGER_MS = 4000;
/** The same once its input is closed. Several never exit by themselves. */
const ANSWERED_LINGER_MS = 1000;

export interface Invocation {
  process: ProcessResult;
  transcript: Transcript;
}

/** Runs the agent's process once, and ends it as soon as its stream shows that nothing more can come of it. */
export async function invoke(
  session: Session,
  driver: Driver,
  turn: Turn,
  { log, limits }: { log?: string; limits: Limits },
): Promise<Invocation> {
  const launch = await driver.launch(turn);
  const { role } = turn;
  const report = activityReporter(session, turn);
  const transcript = new Transcript({
    conversation: (conversation) => session.emit({ type: "agent.conversation", role, conversation }),
    activity: report.event,
  });
  let linger: NodeJS.Timeout | undefined;
  /** Ends an agent that is repeating a request, and has not said for how long. */
  let waiting: NodeJS.Timeout | undefined;
  let connection: Connection | undefined;

  const process = await withOverlay(session, launch.overlay ?? {}, () => {
    const child = session.supervisor.start({
      command: { file: driver.program, args: launch.args },
      cwd: launch.cwd ?? session.workspace,
      env: { HARNESS_ROLE: role, ...directToLoopback(session), ...turn.env, ...launch.env, ...driver.env },
      input: launch.input,
      isInteractive: launch.connect !== undefined,
      log,
      timeoutMs: limits.timeoutMs,
      idleTimeoutMs: limits.idleTimeoutMs,
      isBusy: () => transcript.openTools.size > 0 || !!turn.isBusy?.(),
      signal: turn.signal,
      onLine(line, stream) {
        if (!(connection ? connection.read(line, stream) : stream === "stdout" && readLine(line, transcript))) {
          if (stream === "stdout" && line.trim()) transcript.lastPlainLine = line;
          if (driver.name === "custom") report.line(line);
          return;
        }
        if (connection) {
          const { retrying } = transcript;
          clearTimeout(waiting);
          if (retrying)
            waiting = setTimeout(child.stop, Math.max(retrying.since + limits.waitMs - Date.now(), LINGER_MS));
          return;
        }
        const hopeless = hopelessProblem(transcript, turn, limits);
        if (hopeless) {
          transcript.ended(hopeless);
          void child.stop();
        } else if (transcript.concluded) {
          linger ??= setTimeout(child.stop, LINGER_MS);
        } else {
          clearTimeout(linger);
          linger = undefined;
        }
      },
    });
    turn.onProcess?.(child);
    connection = launch.connect?.((line) => child.input?.write(line), transcript);
    void connection?.finished.then(() => {
      child.input?.end();
      linger = setTimeout(child.stop, ANSWERED_LINGER_MS).unref();
    });
    return child.result.finally(() => {
      clearTimeout(linger);
      clearTimeout(waiting);
      connection?.close();
    });
  }).finally(launch.cleanUp);
  if (connection && !transcript.concluded && process.ok)
    transcript.ended(problemOf(`It exited before its turn was over. ${process.stderr}`));
  return { process, transcript };
}

/** Left to itself, Claude Code repeats a rejected key for three minutes, and works on without its MCP server. */
function hopelessProblem(
  transcript: Transcript,
  { mcp = {}, mcpIsOptional }: Turn,
  { waitMs }: Limits,
): Problem | undefined {
  const server = transcript.failedServers.find((name) => name in mcp);
  if (server && !mcpIsOptional) return { kind: "tools", message: `The MCP server "${server}" failed to connect.` };
  if (!transcript.retrying || transcript.concluded) return undefined;
  const { problem, since, times } = transcript.retrying;
  if (isTransient(problem)) return (problem.resetsAt ?? Date.now()) - since > waitMs ? problem : undefined;
  // In the middle of the work, a 401 can be a token that is being renewed.
  return !transcript.worked || times > 2 ? problem : undefined;
}

/** A proxy cannot reach the harness's own servers. */
function directToLoopback({ env }: Session): Record<string, string> {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const hosts = [env.NO_PROXY ?? env.no_proxy, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}

/** Activity goes into the journal, so an agent that floods its output is only sampled. */
function activityReporter({ emit, workspace }: Session, { role }: Turn) {
  const began = performance.now();
  let sent = 0;
  const sampled = (burst: number) => (text: string, tool?: string) => {
    if (sent > burst + (performance.now() - began) / 500 || !text.trim()) return;
    sent++;
    emit({ type: "agent.activity", role, text: oneLine(text.slice(0, 2000).replaceAll(workspace + sep, "")), tool });
  };
  return { event: sampled(500), line: sampled(20) };
}
