import { dirname, join } from "node:path";
import { messageOf } from "../core/errors.ts";
import type { HarnessEvent } from "../core/events.ts";
import { writeArtifact } from "../core/files.ts";
import type { ReportAccess } from "./documents.ts";
import { createFold } from "./fold.ts";
import { reportPaths } from "./paths.ts";
import { reportFile, sessionFile, statusFile } from "./state-files.ts";
import type { RunSummary } from "./summary.ts";

const THROTTLE_MS = 500;
/** A watcher can tell a quiet run from a dead one by the age of status.json. */
const HEARTBEAT_MS = 15_000;

export interface RunFiles {
  onEvent(event: HarnessEvent): void;
  /** Writes the reports, once the last event is in. It never rejects: a report that failed changes no verdict. */
  flush(): Promise<void>;
}

/** Keeps the files in the run's folder in step with its events. `earlier` holds those of past invocations. */
export function createRunFiles(earlier: readonly HarnessEvent[], access: ReportAccess): RunFiles {
  const fold = createFold();
  for (const event of earlier) fold(event);
  let run: RunSummary | undefined;
  let writing: Promise<unknown> = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let stale = false;

  const writeAfter = (ms: number, current: RunSummary): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      stale = false;
      // The agent may be deleting the folder at this moment, and the next write makes up for it.
      writing = writing.then(() => writeProgress(current)).catch(() => {});
      writeAfter(HEARTBEAT_MS, current);
    }, ms).unref();
  };

  return {
    onEvent(event) {
      const summary = fold(event);
      if (event.type === "run.started") run = summary;
      if (run?.start.mode !== "run" || stale) return;
      stale = true;
      writeAfter(event.type === "run.started" ? 0 : THROTTLE_MS, run);
    },
    async flush() {
      clearTimeout(timer);
      await writing;
      if (!run) return;
      await writeResults(run, access).catch((error) =>
        process.emitWarning(`The reports were not written: ${messageOf(error)}. Try: hedera-harness report`),
      );
    },
  };
}

function writeJson(path: string, value: object): Promise<string> {
  return writeArtifact(path, `${JSON.stringify(value, null, 2)}\n`);
}

async function writeProgress(run: RunSummary): Promise<void> {
  const paths = reportPaths(run.start.runDir);
  await writeJson(paths.session, sessionFile(run));
  await writeJson(paths.status, statusFile(run, new Date().toISOString()));
}

async function writeResults(run: RunSummary, access: ReportAccess): Promise<void> {
  const { mode, runDir, workspace, cycle } = run.start;
  if (mode === "run") {
    const { json } = reportPaths(runDir);
    const report = reportFile(run);
    await writeJson(json, report);
    if (cycle > 0) await writeJson(join(dirname(json), `cycle-${cycle}.json`), report);
    await writeJson(join(runDir, "layout.json"), { schemaVersion: 1, mode: "in-place-run", workspacePath: workspace });
    await writeProgress(run);
  }
  const { writeDocuments } = await import("./documents.ts");
  await writeDocuments(run, run.start, access);
}
