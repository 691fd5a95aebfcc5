import { join } from "node:path";
import { FaultError } from "../core/errors.ts";
import { errorExcerpt } from "../core/excerpt.ts";
import type { Session } from "../core/session.ts";
import type { ProcessResult } from "../process/types.ts";
import type { Server } from "../recipe/types.ts";
import { portsOwnedBy } from "./listeners.ts";
import { freePort, isHeld, isLoopback, portOf } from "./port.ts";
import { claimPort, type PortClaim, waitUntilUnclaimed } from "./port-claims.ts";
import { findOrigin } from "./server-address.ts";
import { ServerOutput } from "./server-output.ts";

const IN_USE = /EADDRINUSE|in use\b|already (running|allocated|bound)|port.{0,20} (taken|busy|unavailable)/i;

/** A server that exited, or was stopped at its deadline, before it answered. */
export interface BootFailure {
  result: ProcessResult;
  log: string;
  /** The app's port, if another process had it. The server did not say that this was the cause. */
  heldPort?: number;
  /** Present if it was a service that failed. */
  problem?: string;
  command?: string;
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
 * A port that a stranger holds, and that the server will not do without, is thrown as a fault. A server that fails
 * beside another run's is started again once that has ended, whatever it said: only that shows whose fault it was.
 */
export async function startServer(
  session: Session,
  server: Server,
  options: ServerOptions,
): Promise<RunningServer | BootFailure> {
  const port = portOf(new URL(server.url));
  for (let isFirstTry = true; ; isFirstTry = false) {
    const claim = await claimPort(session, port, options.signal);
    const onSparePort = options.onSparePort || claim.sharedWith !== undefined;
    const mayWait = claim.sharedWith === "another run";
    const started = await boot(session, server, { ...options, onSparePort }, claim).catch(async (error: unknown) => {
      if (mayWait && error instanceof FaultError) return undefined;
      await claim.release();
      throw error;
    });
    if (started && "stop" in started) return { ...started, stop: () => started.stop().finally(claim.release) };

    await claim.release();
    if (started && !mayWait) {
      // A port that was in use and is free by now was a stranger's, such as the agent's own server.
      if (!isFirstTry || portComplaints(started.result).length === 0) return started;
      continue;
    }
    session.emit({ type: "notice", kind: "note", message: `Waiting for another run to finish with port ${port}.` });
    await waitUntilUnclaimed(session, port, options.signal);
  }
}

async function boot(
  session: Session,
  server: Server,
  options: ServerOptions,
  claim: PortClaim,
): Promise<RunningServer | BootFailure> {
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
  const ownPorts = async (): Promise<number[]> => {
    const ports = await portsOwnedBy(session, await child.pids());
    // A dev server may listen minutes before it answers, and no other need wait for that.
    if (ports.includes(wanted) || ports.includes(portOf(expected))) await claim.finishStart();
    return ports;
  };

  const deadline = setTimeout(() => over.abort(), server.timeoutMs);
  const url = await findOrigin({ expected, output, ownPorts, signal: over.signal })
    .catch((error) => child.stop().then(() => Promise.reject(error)))
    .finally(() => clearTimeout(deadline));
  if (!url || !alive) {
    const result = await child.stop();
    signal.throwIfAborted();
    await throwIfPortHeld(server, result, log);
    return { result, log, heldPort: (await isHeld(wanted)) ? wanted : undefined };
  }

  await claim.finishStart();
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

function portComplaints({ stdout, stderr }: ProcessResult): string[] {
  return `${stdout}\n${stderr}`.split("\n").filter((line) => IN_USE.test(line));
}

/** The server is gone by now, so a port that is still held is a stranger's. */
async function throwIfPortHeld(server: Server, result: ProcessResult, log: string): Promise<void> {
  const complaints = portComplaints(result);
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
