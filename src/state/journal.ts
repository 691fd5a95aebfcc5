import { appendFileSync, mkdirSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { EVENT_VERSION, type HarnessEvent } from "../core/events.ts";
import { ifMissing, readText } from "../core/files.ts";
import { runStateDirOf } from "./paths.ts";

export interface RunEntry {
  runId: string;
  /** The file to give `readJournal`. */
  journal: string;
}

export const journalOf = (runStateDir: string): string => join(runStateDir, "journal.jsonl");

/** The ids of a workspace's runs, oldest first. */
export async function listRuns(stateDir: string): Promise<RunEntry[]> {
  const ids = (await readdir(join(stateDir, "runs")).catch(ifMissing)) ?? [];
  return ids.sort().map((runId) => ({ runId, journal: journalOf(runStateDirOf(stateDir, runId)) }));
}

/** Every event that was written whole. A crash or a full disk can leave part of a line, which is passed over. */
export async function readJournal(file: string): Promise<HarnessEvent[]> {
  const events: HarnessEvent[] = [];
  for (const line of ((await readText(file)) ?? "").split("\n")) {
    try {
      if (line) events.push(JSON.parse(line));
    } catch {}
  }
  if (events.some((event) => event.v > EVENT_VERSION)) {
    throw new Refusal(`${file} was written by a newer hedera-harness. Upgrade to open it.`);
  }
  return events;
}

/** Appends before returning, so that an event that was shown is an event that was kept. */
export function journalWriter(file: string): (event: HarnessEvent) => void {
  let atLineStart = false;
  return (event) => {
    if (!atLineStart) mkdirSync(dirname(file), { recursive: true });
    const line = `${atLineStart ? "" : "\n"}${JSON.stringify(event)}\n`;
    atLineStart = false;
    appendFileSync(file, line);
    atLineStart = true;
  };
}
