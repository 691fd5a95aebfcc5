import type { ProcessEntry } from "./table.ts";

/** How many idle periods a process may stay silent while it seems to wait for something, such as a download. */
const PATIENCE = 10;
/** Timers and polling use less of a core than this. */
const WORKING_CPU_SHARE = 0.03;

interface IdleWatch {
  periodMs: number;
  descendants(): Promise<ProcessEntry[]>;
  isBusy(): boolean;
  onIdle(): void;
}

/**
 * Judges a process after each period of silence. It is at work if its descendants use the processor, or if it has
 * both a descendant and an open tool call. With only one of those two it may be waiting, which is borne for a while.
 */
export function watchIdle({ periodMs, descendants, isBusy, onIdle }: IdleWatch): { heard(): void; stop(): void } {
  let quietPeriods = 0;
  let wasWaiting = false;
  let cpuBefore = new Map<number, number>();
  let stopped = false;

  const timer = setTimeout(async () => {
    quietPeriods++;
    const children = await descendants();
    if (stopped || quietPeriods === 0) return;
    const used = children.reduce((sum, { pid, cpuMs }) => sum + cpuMs - (cpuBefore.get(pid) ?? 0), 0);
    cpuBefore = new Map(children.map(({ pid, cpuMs }) => [pid, cpuMs]));
    if (used > periodMs * WORKING_CPU_SHARE || (children.length > 0 && isBusy())) quietPeriods = 0;
    const waiting = children.length > 0 || isBusy();
    // A child that ended a moment ago earns its parent one more period to say so.
    const spared = (waiting || wasWaiting) && quietPeriods < PATIENCE;
    wasWaiting = waiting;
    if (spared) timer.refresh();
    else onIdle();
  }, periodMs);

  return {
    heard() {
      quietPeriods = 0;
      wasWaiting = false;
      if (!stopped) timer.refresh();
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
