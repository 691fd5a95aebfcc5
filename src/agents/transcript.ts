import type { Usage } from "../core/events.ts";
import type { Problem } from "./problem.ts";

export interface Listener {
  conversation(id: string): void;
  activity(text: string, tool?: string): void;
}

/** What one agent process has reported so far, whichever agent it is. */
export class Transcript {
  conversation?: string;
  /** The model has answered at least once. */
  worked = false;
  usedTools = false;
  /** The agent has said that its turn is over. */
  concluded = false;
  lastMessage?: string;
  /** It prints events, and not only text. */
  isStream = false;
  lastPlainLine?: string;
  problem?: Problem;
  /** The failing request that the agent is repeating by itself. */
  retrying?: { problem: Problem; since: number; times: number };
  /** When the account's limit lifts, if that was announced apart from the error. */
  resetsAt?: number;
  /** Figures for this process, and figures that run on over a resumed conversation. */
  usage: Usage = {};
  total: Usage = {};
  /** Tool calls that the agent's own permission rules refused. */
  denied: string[] = [];
  failedServers: string[] = [];
  readonly openTools = new Set<string>();
  readonly refusedByHook = new Set<string>();

  constructor(private readonly listener: Listener) {}

  began(conversation: unknown): void {
    this.concluded = false;
    // The id goes back onto a command line.
    if (typeof conversation !== "string" || !/^\w[\w.:-]*$/.test(conversation)) return;
    if (conversation !== this.conversation) this.listener.conversation(conversation);
    this.conversation = conversation;
  }

  said(text: string): void {
    this.progressed();
    if (!text.trim()) return;
    this.lastMessage = text;
    this.listener.activity(text);
  }

  calledTool(id: string, tool: string, input: unknown): void {
    this.progressed();
    this.usedTools = true;
    if (!this.openTools.has(id)) this.listener.activity(`${tool} ${subjectOf(input)}`, tool);
    this.openTools.add(id);
  }

  retried(problem: Problem): void {
    this.retrying = { problem, since: this.retrying?.since ?? Date.now(), times: (this.retrying?.times ?? 0) + 1 };
    this.listener.activity(`Retrying: ${problem.message}`);
  }

  ended(problem?: Problem): void {
    this.concluded = true;
    this.problem = problem;
    this.openTools.clear();
  }

  private progressed(): void {
    this.worked = true;
    this.concluded = false;
    this.problem = undefined;
    this.retrying = undefined;
  }
}

const SUBJECTS = ["command", "file_path", "path", "url", "pattern", "query", "skill", "assertion", "element", "target"];

/** The one argument that says most about a tool call. */
function subjectOf(input: unknown): string {
  if (typeof input === "string") return input;
  const values = SUBJECTS.map((key) => (input as Record<string, unknown> | undefined)?.[key]);
  return values.find((value) => typeof value === "string") ?? "";
}

/** The sum of the figures that are numbers, or `undefined` if none is. */
export function sumOf(...figures: unknown[]): number | undefined {
  const known = figures.filter((figure): figure is number => typeof figure === "number" && figure >= 0);
  return known.length > 0 ? known.reduce((a, b) => a + b) : undefined;
}
