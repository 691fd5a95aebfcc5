import { join } from "node:path";
import { FaultError } from "../core/errors.ts";
import { errorExcerpt } from "../core/excerpt.ts";
import { cacheFolder } from "../core/files.ts";
import type { Session } from "../core/session.ts";
import type { ProcessResult } from "../process/types.ts";
import type { Server } from "../recipe/types.ts";
import { tryLock, waitForLock } from "../state/lock.ts";
import { portsOwnedBy } from "./listeners.ts";
import { freePort, isHeld, isLoopback, portOf } from "./port.ts";
import { findOrigin } from "./server-address.ts";
import { ServerOutput } from "./server-output.ts";

const IN_USE = /EADDRINUSE|in use\b|already (running|allocated|bound)|port.{0,20} (taken|busy|unavailable)/i;

/** A server that exited, or was stopped at its deadline, before it answered. */
export interface BootFailure {
  result: ProcessResult;
  log: string;
}

export interface RunningServer {
  /** Its origin, with no final slash. */
  url: string;
  log: string;
  alive(): boolean;
  /** Its last lines. */
  output(): string;
  /** When it was last building, in epoch milliseconds. */
  busyAt(): number;
  /** Whether an address leads to this server or another process that its command started. */
  owns(address: string): Promise<boolean>;
  stop(): Promise<void>;
}

interface ServerOptions {
  env: Record<string, string>;
  onSparePort: boolean;
  signal: AbortSignal;
}

/**
 * A port that a stranger holds, and that the server will not do without, is thrown as a fault. If another command of
 * the harness's has it, this one waits its turn.
 */
export async function startServer(
  session: Session,
  server: Server,
  options: ServerOptions,
): Promise<RunningServer | BootFailure> {
  const wanted = portOf(new URL(server.url));
  const folder = join(cacheFolder(session.env), "ports", String(wanted));
  // A home folder that cannot be written to is no reason not to start.
  const first = await tryLock(folder).catch(() => ({ release: async () => {} }));
  if (!("release" in first)) {
    const started = await boot(session, server, { ...options, onSparePort: true }).catch((error: unknown) => {
      if (!(error instanceof FaultError)) throw error;
    });
    if (started) return started;
    session.emit({ type: "notice", kind: "note", message: `Waiting for another run to finish with port ${wanted}.` });
  }
  const lock = "release" in first ? first : await waitForLock(folder, options.signal);
  const started = await boot(session, server, options).catch((error: unknown) =>
    lock.release().then(() => Promise.reject(error)),
  );
  if ("result" in started) return lock.release().then(() => started);
  return { ...started, stop: () => started.stop().finally(lock.release) };
}

async function boot(session: Session, server: Server, options: ServerOptions): Promise<RunningServer | BootFailure> {
  const { env, onSparePort, signal } = options;
  const began = Date.now();
  const expected = new URL(server.url);
  const wanted = portOf(expected);
  // PORT is set only when it must be: a command that starts two servers would give it to both.
  const offer = onSparePort || (await isHeld(wanted)) ? { PORT: String(await freePort()) } : undefined;
  if (offer) expected.port = offer.PORT;

  const output = new ServerOutput(server.timeoutMs);
  const log = join(session.runDir, "logs", `server-${new Date(began).toISOString().replace(/[:.]/g, "-")}.log`);
  const child = session.supervisor.start({
    command: server.command,
    cwd: session.workspace,
    env: { FORCE_COLOR: "0", BROWSER: "none", ...env, ...offer },
    log,
    onLine: (line) => output.add(line),
    signal,
  });
  const over = new AbortController();
  let alive = true;
  void child.result.then(() => {
    alive = false;
    over.abort();
  });
  const ownPorts = async (): Promise<number[]> => portsOwnedBy(session, await child.pids());

  const deadline = setTimeout(() => over.abort(), server.timeoutMs);
  const url = await findOrigin({ expected, output, ownPorts, signal: over.signal })
    .catch((error) => child.stop().then(() => Promise.reject(error)))
    .finally(() => clearTimeout(deadline));
  if (!url || !alive) {
    const result = await child.stop();
    signal.throwIfAborted();
    await throwIfPortHeld(server, result, log);
    return { result, log };
  }

  output.finishBuild();
  if (offer && !onSparePort) {
    const message = `Port ${wanted} is held by another process, which was left alone. The app is at ${url}.`;
    session.emit({ type: "notice", kind: "note", message });
  }
  session.emit({ type: "server.ready", command: server.command, url, durationMs: Date.now() - began });
  return {
    url,
    log,
    alive: () => alive,
    output: () => output.tail(),
    busyAt: () => output.busyAt(),
    async owns(address) {
      const target = new URL(address);
      return target.origin === url || (isLoopback(target) && (await ownPorts()).includes(portOf(target)));
    },
    stop: async () => void (await child.stop()),
  };
}

/** The server is gone by now, so a port that is still held is a stranger's. */
async function throwIfPortHeld(server: Server, result: ProcessResult, log: string): Promise<void> {
  const complaints = `${result.stdout}\n${result.stderr}`.split("\n").filter((line) => IN_USE.test(line));
  const named = complaints.slice(0, 10).flatMap((line) => line.match(/\b\d{2,5}\b/g)?.slice(0, 10) ?? []);
  const mayBeWanted = complaints.length > 0 || result.ending !== "exited";
  const suspects = [...named.map(Number), ...(mayBeWanted ? [portOf(new URL(server.url))] : [])];
  for (const port of new Set(suspects)) {
    if (port > 65_535 || !(await isHeld(port))) continue;
    const cause = `Port ${port} is held by another process, and the app's server did not use a different one.`;
    const remedy = `Stop the process on port ${port}, or make the server listen on $PORT, then run again.`;
    throw new FaultError({ cause, remedy, details: errorExcerpt(result).details, log });
  }
}
