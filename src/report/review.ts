import type { EventOf } from "../core/events.ts";
import type { Finding } from "../core/outcome.ts";
import { finishedAttempts, type RunSummary } from "./summary.ts";
import { NOTICE_KINDS } from "./wording.ts";

export interface Attention {
  kind: EventOf<"notice">["kind"];
  label: string;
  message: string;
  quote?: string;
  attempts: number[];
  savedAt: string[];
}

/** The notices, and the checks that the last attempt skipped: the gravest first, and each said once. */
export function attentionOf(run: RunSummary): Attention[] {
  const last = run.attempts.at(-1);
  const skipped = (last?.checks ?? [])
    .filter(({ result }) => result === "skipped")
    .map(({ check, reason }) => ({
      kind: "skipped" as const,
      message: reason ? `${check}: ${reason}` : check,
      attempt: last?.number,
      quote: undefined,
      savedAt: undefined,
    }));
  const items = new Map<string, Attention>();
  for (const { kind, message, quote, attempt, savedAt } of [...run.notices, ...skipped]) {
    const key = `${kind} ${message} ${quote}`;
    const item = items.get(key) ?? { kind, label: NOTICE_KINDS[kind], message, quote, attempts: [], savedAt: [] };
    if (attempt && item.attempts.at(-1) !== attempt) item.attempts.push(attempt);
    if (savedAt) item.savedAt.push(savedAt);
    items.set(key, item);
  }
  const order = Object.keys(NOTICE_KINDS);
  return [...items.values()].sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}

/** One stretch of attempts in which a finding was open. One that comes back starts another. */
export interface FindingLife {
  finding: Finding;
  foundIn: number;
  fixedIn?: number;
}

export function findingHistory(run: RunSummary): FindingLife[] {
  const history: FindingLife[] = [];
  const open = new Map<string, FindingLife>();
  for (const { number, end } of finishedAttempts(run)) {
    for (const id of end.fixed) {
      const life = open.get(id);
      if (life) life.fixedIn = number;
      open.delete(id);
    }
    for (const finding of end.open) {
      const life = open.get(finding.id) ?? { finding, foundIn: number };
      if (!open.has(finding.id)) history.push(life);
      open.set(finding.id, Object.assign(life, { finding }));
    }
  }
  return history;
}
