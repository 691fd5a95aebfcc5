import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 50;
/** A server that rebuilds in a loop would otherwise be waited on for ever. */
const LONGEST_EXTENSION_MS = 600_000;

/** Waits on an app. A time limit counts from when its server was last known to be busy with other work. */
export interface Patience {
  /** The result of `work`, or `undefined` if the time is up first. */
  within<Result>(limitMs: number, work: Promise<Result>): Promise<Result | undefined>;
  /** Asks until the answer is true or the time is up. A question that hangs, as in a frozen page, is given up too. */
  until(limitMs: number, holds: () => boolean | Promise<boolean>): Promise<boolean>;
}

/** `busyAt` gives epoch milliseconds. */
export function createPatience(signal: AbortSignal, busyAt: () => number): Patience {
  const within: Patience["within"] = (limitMs, work) => {
    const began = Date.now();
    const deadline = (): number => Math.min(Math.max(began, busyAt()), began + LONGEST_EXTENSION_MS) + limitMs;
    let finished = false;
    const timeUp = async (): Promise<undefined> => {
      while (!finished && Date.now() < deadline()) await pause(signal);
    };
    return Promise.race([work, timeUp()]).finally(() => {
      finished = true;
    });
  };
  const until: Patience["until"] = async (limitMs, holds) => {
    let givenUp = false;
    const ask = async (): Promise<boolean> => {
      while (!givenUp && !(await holds())) await pause(signal);
      return true;
    };
    const held = await within(limitMs, ask()).finally(() => {
      givenUp = true;
    });
    return held ?? false;
  };
  return { within, until };
}

/** It adds no listener to the signal, of which a dozen pages at once would draw a warning from Node. */
export async function pause(signal: AbortSignal): Promise<void> {
  await sleep(POLL_MS);
  signal.throwIfAborted();
}
