import type { HarnessEvent } from "../../core/events.ts";
import { oneLine } from "../../core/text.ts";
import { msBetween, type RunSummary } from "../summary.ts";
import { closingLines } from "./closing.ts";
import type { LiveView } from "./live.ts";
import { print, write } from "./printer.ts";
import { aside, progressLines } from "./progress.ts";

/** Marks the harness's progress in a log that other programs write to as well. */
const LOG_PREFIX = "[hedera-harness] ";

/** After this long, whoever started the run has probably turned to something else. */
const BELL_AFTER_MS = 30_000;

export interface View {
  show(event: HarnessEvent, run: RunSummary | undefined): void;
  /** Leaves the terminal alone until the next event, as for the gate with this id. */
  pause(gate?: string): void;
}

/** Progress lines, with a live status beneath them on a terminal and the agent's tool calls among them in a log. */
export function createTerminalView(): View {
  // A pseudo-terminal that nobody has sized has no columns, and the spinner would try for ever to clear its lines.
  const interactive = process.stdout.columns > 0 && process.env.TERM !== "dumb" && !process.env.CI;
  let latest: RunSummary | undefined;
  let live: LiveView | undefined;
  let paused = false;
  let attendedAt: string | undefined;
  /** The gate that has been put to a person in place, and not answered. */
  let asked: string | undefined;
  const ringIfAway = (event: HarnessEvent): void => {
    if (event.type === "run.started" || event.type === "gate.decided") attendedAt = event.at;
    const waits = event.type === "gate.opened" || (event.type === "run.finished" && event.result !== "interrupted");
    if (!waits || !attendedAt) return;
    if (interactive && msBetween(attendedAt, event.at) >= BELL_AFTER_MS) write("\u0007");
    attendedAt = undefined;
  };
  if (interactive) {
    import("./live.ts").then(({ createLiveView }) => {
      live = createLiveView(() => latest);
      if (!paused) live.show();
    });
  }
  const pause = (): void => {
    paused = true;
    live?.hide();
  };
  return {
    pause(gate) {
      asked = gate;
      pause();
    },
    show(event, run) {
      ringIfAway(event);
      if (event.type === "gate.decided") asked = undefined;
      latest = run;
      if (run?.end) pause();
      else paused = false;
      if (event.type === "run.finished" && run)
        return print(closingLines(run, { isGateShown: asked === event.gate?.id }));
      const lines = progressLines(event, run);
      if (interactive) {
        print(lines);
        if (!paused) live?.show();
      } else {
        if (event.type === "agent.activity" && event.tool) lines.push(aside(oneLine(event.text)));
        print(lines.map((line) => ({ ...line, text: LOG_PREFIX + line.text })));
      }
    },
  };
}
