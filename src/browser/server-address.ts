import http from "node:http";
import https from "node:https";
import { pause } from "./patience.ts";
import { isLoopback, portOf } from "./port.ts";
import type { ServerOutput } from "./server-output.ts";

/** How long a port that nobody named must wait for a better one, such as the front end's after a back end's. */
const GUESS_AFTER_MS = { page: 1500, other: 10_000 };
/** How long a gateway's status is taken to mean "still starting". */
const WARM_UP_MS = 15_000;
const LOOK_EVERY_MS = 100;

export interface Search {
  /** The smoke file's URL, with the port that the server was offered. */
  expected: URL;
  output: ServerOutput;
  ownPorts(): Promise<number[]>;
  /** Ends the search, when the server has exited or its time is up. */
  signal: AbortSignal;
}

interface Answer {
  origin: string;
  status: number;
  isPage: boolean;
}

/**
 * The origin at which the server answers. Only its own ports are ever asked, whatever it prints. If the search ends
 * while one of them has a request in hand, that one is the result, and each route is left to its own deadline.
 */
export async function findOrigin({ expected, output, ownPorts, signal }: Search): Promise<string | undefined> {
  const probes = new Map<number, { since: number; asking?: string; answer?: Answer }>();
  const done = new AbortController();
  const stop = AbortSignal.any([signal, done.signal]);

  const probe = async (port: number): Promise<void> => {
    const state = probes.get(port) ?? { since: Date.now() };
    probes.set(port, state);
    if (state.asking || (state.answer && !isWarmingUp(state.answer))) return;
    const printed = output.addresses.filter(({ url }) => portOf(url) === port).map(({ url }) => url.origin);
    const hosts = [...(isLoopback(expected) ? [expected.hostname] : []), "localhost", "127.0.0.1", "[::1]"];
    const named = hosts.map((host) => new URL(`${expected.protocol}//${host}:${port}`).origin);
    for (const origin of new Set([...printed, ...named])) {
      state.asking = origin;
      state.answer = await ask(origin, stop);
      if (state.answer) break;
    }
    state.asking = undefined;
  };

  const choose = (ports: number[]): string | undefined => {
    const announced = output.addresses.filter((address) => address.announced).map(({ url }) => portOf(url));
    const named = [...announced, portOf(expected)].find((port) => ports.includes(port));
    const ready = (named ? [named] : ports).flatMap((port) => {
      const { since = 0, answer } = probes.get(port) ?? {};
      if (!answer) return [];
      const wait = isWarmingUp(answer) ? WARM_UP_MS : named ? 0 : GUESS_AFTER_MS[answer.isPage ? "page" : "other"];
      return Date.now() - since >= wait ? [answer] : [];
    });
    return (ready.find(({ isPage }) => isPage) ?? ready[0])?.origin;
  };

  let lastResort: string | undefined;
  try {
    for (let ports: number[] = [], lookedAt = 0; ; await pause(signal)) {
      const origin = choose(ports);
      if (origin) return origin;
      const states = ports.map((port) => probes.get(port));
      lastResort = states.map((state) => state?.answer?.origin ?? state?.asking).find(Boolean);
      if (Date.now() - lookedAt < LOOK_EVERY_MS) continue;
      ports = await ownPorts();
      lookedAt = Date.now();
      for (const port of ports) void probe(port);
    }
  } catch (error) {
    if (signal.aborted) return lastResort;
    throw error;
  } finally {
    done.abort();
  }
}

function isWarmingUp({ status }: Answer): boolean {
  return status >= 502 && status <= 504;
}

function ask(origin: string, signal: AbortSignal): Promise<Answer | undefined> {
  // The certificate is a developer's own, and the listener is known to be ours.
  const options = { signal, agent: false, rejectUnauthorized: false, headers: { accept: "text/html" } };
  return new Promise((resolve) => {
    const request = (origin.startsWith("https:") ? https : http).get(origin, options, (response) => {
      const status = response.statusCode ?? 0;
      const isPage = status < 400 && (status >= 300 || /html/.test(response.headers["content-type"] ?? ""));
      resolve({ origin, status, isPage });
      response.on("error", () => {}).resume();
    });
    request.on("error", () => resolve(undefined));
  });
}
