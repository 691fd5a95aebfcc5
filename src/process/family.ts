import { setTimeout as sleep } from "node:timers/promises";
import { listProcesses, type ProcessEntry, systemOutput, unlistedProcess, WINDOWS } from "./table.ts";

const TERM_GRACE_MS = 2500;
const KILL_GRACE_MS = 2000;

/** A set of processes and everything that descends from them. */
export interface Family {
  members(): Promise<ProcessEntry[]>;
  /** SIGTERM, then SIGKILL for those that ignore it. Says how many processes there were. */
  end(): Promise<number>;
}

/**
 * A member stays one once it has been seen, so the death of its parent does not hide it. Processes older than this one
 * are passed over unless `anyAge` is set, which saves reading their environments. Where the system will not list
 * processes, the process group `group` is still ended. The death of `killsAll` kills the rest, so it gets no SIGTERM.
 */
export function familyOf(
  isFounder: (entry: ProcessEntry) => boolean,
  { anyAge = false, group, killsAll }: { anyAge?: boolean; group?: number; killsAll?: number } = {},
): Family {
  const seen = new Map<number, number>();

  async function members(): Promise<ProcessEntry[]> {
    const all = await listProcesses();
    if (all.length === 0 && group && !WINDOWS) return unlistedProcess(-group);
    // Only Linux gives start times that a change of the clock cannot put out of order.
    const oldest = anyAge || process.platform !== "linux" ? 0 : (all.find(({ pid }) => pid === process.pid)?.born ?? 0);
    const table = all.filter(({ pid, born }) => pid !== process.pid && born >= oldest);
    const found = new Set(table.filter((entry) => seen.get(entry.pid) === entry.born || isFounder(entry)));
    for (const member of found) {
      seen.set(member.pid, member.born);
      for (const entry of table) {
        // An older process can only name an earlier holder of the id.
        if ((entry.parent === member.pid || entry.leader === member.pid) && entry.born >= member.born) found.add(entry);
      }
    }
    return [...found];
  }

  async function end(): Promise<number> {
    const asked = new Set<number>();
    const started = performance.now();
    for (let pause = 5; ; pause = Math.min(pause * 2, 200)) {
      const living = await members();
      const waited = performance.now() - started;
      if (living.length === 0) return asked.size;
      for (const { pid } of living) {
        if (waited > TERM_GRACE_MS) await signal(pid, "SIGKILL");
        else if (!asked.has(pid) && pid !== killsAll) await signal(pid, "SIGTERM");
        asked.add(pid);
      }
      // What outlives SIGKILL is stuck in the kernel or belongs to another user.
      if (waited > TERM_GRACE_MS + KILL_GRACE_MS) return asked.size;
      await sleep(pause);
    }
  }

  return { members, end };
}

async function signal(pid: number, name: NodeJS.Signals): Promise<void> {
  try {
    if (WINDOWS) await systemOutput("taskkill", ["/PID", String(pid), "/T", "/F"]);
    else process.kill(pid, name);
  } catch {
    // It has just ended.
  }
}
