import { appendFile, mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { readText } from "../../core/files.ts";
import type { Action } from "./action.ts";

/** An action that waits for a person. */
export interface Request {
  gate: "human-action" | "decision";
  action: Action;
  reason: string;
}

/** Hooks of parallel tool calls write here at once, so each adds whole lines in one call. */
export async function addRequests(file: string, requests: Request[]): Promise<void> {
  if (requests.length === 0) return;
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
}

/** The whole lines of a JSON Lines file, each once. */
export async function readLines<Entry>(file: string): Promise<Entry[]> {
  const lines = ((await readText(file)) ?? "").split("\n").slice(0, -1);
  return [...new Set(lines)].map((line) => JSON.parse(line));
}
