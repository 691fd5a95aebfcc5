import { lstat } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Toolbox } from "../../browser/mcp-host.ts";
import { ifMissing } from "../../core/files.ts";
import { listSome } from "../../core/text.ts";
import { replay } from "../../proofs/replay.ts";
import { actionsOf, type TrailEntry } from "../../proofs/trail.ts";
import type { Grading } from "./types.ts";

/** File times come from a coarser clock, which may be this far behind. */
const CLOCK_LAG_MS = 15;
const REHEARSAL_STEP_MS = 3000;
const LATE_WRITE_MS = 2000;

/** The Cursor adapter borrows these while the evaluator runs, and restores them itself. */
const ADAPTER_FILES = /^\.cursor\/(mcp|cli|hooks)\.json$/;

/** Tells the evaluator's edits from files that the app writes as it runs. */
export interface EditWatch {
  /** The same tools, noting when they are at work. */
  whileDriving(tools: Toolbox): Toolbox;
  /** Reverts every change to the tree, and lists those that were the evaluator's. */
  undo(trails: readonly (readonly TrailEntry[])[]): Promise<string[]>;
}

/** A deleted file has left its time on the folder that held it. */
async function changedAt(path: string): Promise<number> {
  return (await lstat(path).catch(ifMissing))?.ctimeMs ?? changedAt(dirname(path));
}

/**
 * No system tells who wrote a file. A change is taken for the app's if it came before the evaluator started, or while
 * the evaluator was waiting on the browser, or if it comes again when the harness repeats the actions by itself.
 */
export function watchEdits({ session, candidate, app }: Grading): EditWatch {
  const waits = [{ from: 0, to: Date.now() + CLOCK_LAG_MS }];

  const suspected = new Set<string>();
  const inTurn = pLimit(1);

  /** Lists what has changed so far, and notes which of it the times do not explain. */
  const inspect = (): Promise<string[]> =>
    inTurn(async () => {
      const changed = await candidate.edits();
      for (const path of changed.filter((each) => !ADAPTER_FILES.test(each))) {
        const time = await changedAt(join(session.workspace, path));
        if (!waits.some(({ from, to }) => from <= time && time < to - CLOCK_LAG_MS)) suspected.add(path);
      }
      return changed;
    });

  async function rehearse(trails: readonly (readonly TrailEntry[])[]): Promise<string[]> {
    if (!app?.alive()) return [];
    for (const steps of trails.flatMap(actionsOf)) {
      await replay({ session, app }, { steps, signer: false }, { timeoutMs: REHEARSAL_STEP_MS });
    }
    await sleep(LATE_WRITE_MS, undefined, { signal: session.signal });
    return candidate.undoEdits({ quiet: true });
  }

  return {
    whileDriving: (tools) => ({
      list: tools.list,
      async call(name, input, signal) {
        // An edit has to be loaded to be seen, and may be gone again by the end.
        if (name === "browser_navigate") await inspect();
        const wait = { from: Date.now(), to: Infinity };
        waits.push(wait);
        return tools.call(name, input, signal).finally(() => {
          wait.to = Date.now();
        });
      },
    }),
    async undo(trails) {
      const changed = await inspect();
      const suspects = [...suspected];
      if (changed.length > 0) await candidate.undoEdits({ quiet: suspects.length === 0 });
      if (suspects.length === 0) {
        const message = `${listSome(changed)} changed while the app was in use, and went back to the version being judged.`;
        if (changed.length > 0) session.emit({ type: "notice", kind: "note", message });
        return [];
      }
      // An app may make up a new name each time.
      const kindOf = (path: string): string => (/\d/.test(path) ? `${dirname(path)}/*${extname(path)}` : path);
      const written = new Set((await rehearse(trails)).map(kindOf));
      return suspects.filter((path) => !written.has(kindOf(path)));
    },
  };
}
