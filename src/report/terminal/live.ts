import ora from "ora";
import stringWidth from "string-width";
import { plain } from "../../core/plain.ts";
import { oneLine } from "../../core/text.ts";
import { formatCost, formatUsd, spendOf } from "../cost.ts";
import type { RunSummary } from "../summary.ts";
import { formatDuration, positionOf } from "../wording.ts";
import { paint, usesColour } from "./printer.ts";

export interface LiveView {
  show(): void;
  hide(): void;
}

/** A spinner under the scrollback. It reads the summary as it draws, so an event costs nothing here. */
export function createLiveView(current: () => RunSummary | undefined): LiveView {
  const spinner = ora({
    stream: process.stdout,
    isEnabled: true,
    interval: 120,
    color: usesColour() && "cyan",
    // Stdin is left alone for Ctrl-C and gate questions, and the cursor so that `kill -9` cannot leave it hidden.
    discardStdin: false,
    hideCursor: false,
    suffixText: () => {
      const run = current();
      return run ? liveText(run, process.stdout.columns || 80, Date.now()) : "Getting ready";
    },
  });
  return { show: () => void spinner.start(), hide: () => void spinner.stop() };
}

/** Where the run is, on as many lines as `columns` calls for, then one line on the current action. */
export function liveText(run: RunSummary, columns: number, now: number): string {
  const width = Math.max(1, columns - 4);
  const { agent, check } = run.now;
  const elapsed = formatDuration(Math.max(1, Math.floor((now - Date.parse(run.start.at)) / 1000)) * 1000);
  const rows: string[] = [];
  for (const part of [...positionOf(run), agent?.model, elapsed.replace(".0s", "s"), spending(run)]) {
    if (!part) continue;
    const joined = `${rows.at(-1)} · ${part}`;
    if (rows.length > 0 && stringWidth(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(part);
  }
  const action = agent?.activity ?? check;
  return [
    ...rows.map((row) => paint({ text: fit(row, width) })),
    ...(action ? [paint({ text: fit(action, width), tone: "dim" })] : []),
  ].join("\n   ");
}

function spending({ calls, now, start }: RunSummary): string | undefined {
  const before = start.spentBeforeUsd === undefined ? [] : [{ usage: { costUsd: start.spentBeforeUsd } }];
  const spend = spendOf([...before, ...calls.filter((call) => !now.agent?.calls.includes(call))]);
  if (spend.calls === 0) return undefined;
  const cost = spend.costUsd === undefined ? "cost unknown" : formatCost(spend);
  return start.maxCostUsd ? `${cost} of ${formatUsd(start.maxCostUsd)}` : cost;
}

function fit(text: string, width: number): string {
  const characters = [...oneLine(plain(text), width)];
  if (stringWidth(characters.join("")) <= width) return characters.join("");
  let used = 1;
  const kept = characters.filter((character) => {
    used += stringWidth(character);
    return used <= width;
  });
  return `${kept.join("")}…`;
}
