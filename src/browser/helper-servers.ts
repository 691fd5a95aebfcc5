import { join } from "node:path";
import pLimit from "p-limit";
import { FaultError } from "../core/errors.ts";
import type { HelperFailure, HelperServers, Session } from "../core/session.ts";
import { oneLine } from "../core/text.ts";
import type { RunningProcess } from "../process/types.ts";
import type { Service } from "../recipe/schema/services.ts";
import { SERVICE_FIELD } from "../recipe/services.ts";
import { pause } from "./patience.ts";
import { freePort, isHeld } from "./port.ts";

const urlOf = (port: number): string => `http://127.0.0.1:${port}`;

/**
 * Gives the session's processes the recipe's `env`, and the session its `services`. Their ports stay the same from
 * now on, since a build bakes an address in.
 */
export async function withHelperServers(session: Session): Promise<Session> {
  const { recipe, supervisor } = session;
  if (recipe.services.length + Object.keys(recipe.env).length === 0) return session;
  const ports = new Map<string, number>();
  for (const { name, port } of recipe.services) {
    let chosen = port ?? (await freePort());
    while (!port && [...ports.values()].includes(chosen)) chosen = await freePort();
    ports.set(name, chosen);
  }
  const fill = (text: string): string =>
    text.replace(SERVICE_FIELD, (_, name: string, field: string) => {
      const port = ports.get(name) ?? 0;
      return field === "url" ? urlOf(port) : String(port);
    });
  const env = Object.fromEntries(Object.entries(recipe.env).map(([name, value]) => [name, fill(value)]));
  const services = recipe.services.map((each) => ({
    ...each,
    port: ports.get(each.name) ?? 0,
    command: fill(each.command),
  }));
  return {
    ...session,
    helpers: services.length > 0 ? helperServers(services) : undefined,
    supervisor: {
      ...supervisor,
      childEnv: { ...supervisor.childEnv, ...env },
      start: (request) => supervisor.start({ ...request, env: { ...env, ...request.env } }),
    },
  };
}

type PlacedService = Service & { port: number };

function helperServers(services: PlacedService[]): HelperServers {
  const running = new Map<string, RunningProcess>();
  const inTurn = pLimit(1);
  let folder: string | undefined;
  const stop = async (): Promise<void> => {
    for (const child of [...running.values()].reverse()) await child.stop();
  };
  return {
    services,
    stop,
    // Commands that run side by side ask at the same time.
    start: (session, env) =>
      inTurn(async () => {
        if (folder !== session.workspace) await stop();
        folder = session.workspace;
        for (const service of services.filter(({ name }) => !running.has(name))) {
          const failure = await startOne(session, service, running, env);
          if (failure) return failure;
        }
        return undefined;
      }),
  };
}

async function startOne(
  session: Session,
  service: PlacedService,
  running: Map<string, RunningProcess>,
  env: Record<string, string> | undefined,
): Promise<HelperFailure | undefined> {
  const { name, command, port, timeoutMs } = service;
  if (await isHeld(port)) {
    throw new FaultError({
      cause: `Port ${port} is held by another process, and the service "${name}" needs it.`,
      remedy: `Stop that process, or take port out of the service and have it listen on $PORT, then run again.`,
    });
  }
  const log = join(session.runDir, "logs", `service-${name}.log`);
  const { workspace: cwd, signal } = session;
  const child = session.supervisor.start({ command, cwd, env: { ...env, PORT: String(port) }, log, signal });
  running.set(name, child);
  void child.result.then(() => running.delete(name));

  const deadline = Date.now() + timeoutMs;
  while (running.has(name) && Date.now() < deadline) {
    if (await isReady(service)) return undefined;
    await pause(signal);
  }
  const result = await child.stop();
  signal.throwIfAborted();
  const problem =
    result.ending === "exited"
      ? `exited with ${result.exitCode === null ? "a signal" : `code ${result.exitCode}`} before it was ready`
      : `was not ready on port ${port} within ${timeoutMs} ms`;
  return { command, problem: `the service "${name}" (${oneLine(command)}) ${problem}`, result, log };
}

async function isReady({ port, ready }: PlacedService): Promise<boolean> {
  if (!ready) return isHeld(port);
  const response = await fetch(urlOf(port) + ready, { redirect: "manual", signal: AbortSignal.timeout(2000) }).catch(
    () => {},
  );
  await response?.body?.cancel();
  return !!response && response.status < 400;
}
