import type { Candidate, Check } from "../core/check.ts";
import type { Emit } from "../core/events.ts";
import type { Outcome } from "../core/outcome.ts";
import type { Channel } from "./ports.ts";

interface Started {
  outcome: Promise<Outcome>;
  startedAt: number;
  stopping: AbortController;
  /** What it has told so far, which waits for its turn so that events keep the order of the checks. */
  held: Parameters<Emit>[] | undefined;
}

/** Starts checks before their turn, beside earlier ones that only read. Their results are still taken in order. */
export class SideBySide {
  private readonly started = new Map<Check, Started>();

  constructor(
    private readonly channel: Channel,
    private readonly cores: () => number,
  ) {}

  get isRunning(): boolean {
    return this.started.size > 0;
  }

  /** `checks` begins with the one whose turn it is, and holds only those that will run. */
  startAfter(checks: readonly Check[], candidate: Candidate): void {
    for (const [at, next] of checks.slice(1, this.cores()).entries()) {
      const allows = ({ shares }: Check): boolean => shares === "with any" || (!!shares && !!next.shares);
      if (!next.canStartEarly || !checks.slice(0, at + 1).every(allows)) return;
      if (!this.started.has(next)) this.started.set(next, this.start(next, candidate));
    }
  }

  /** Takes over a check that was started early, if it was. */
  take(check: Check): Pick<Started, "outcome" | "startedAt"> | undefined {
    const started = this.started.get(check);
    this.started.delete(check);
    for (const told of started?.held ?? []) this.channel.emit(...told);
    if (started) started.held = undefined;
    return started;
  }

  async cancel(isUnwanted: (check: Check) => boolean): Promise<void> {
    const unwanted = [...this.started].filter(([check]) => isUnwanted(check));
    for (const [check, { stopping }] of unwanted) {
      this.started.delete(check);
      stopping.abort();
    }
    await Promise.allSettled(unwanted.map(([, { outcome }]) => outcome));
  }

  private start(check: Check, candidate: Candidate): Started {
    const stopping = new AbortController();
    const state = { startedAt: Date.now(), stopping, held: [] as Started["held"] };
    const emit: Emit = (...told) => void (state.held ? state.held.push(told) : this.channel.emit(...told));
    const signal = AbortSignal.any([this.channel.signal, stopping.signal]);
    const outcome = check.run({ ...candidate, channel: { emit, signal } });
    outcome.catch(() => {});
    return Object.assign(state, { outcome });
  }
}
