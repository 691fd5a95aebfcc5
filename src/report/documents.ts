import { writeArtifact } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { findRepo } from "../git/repo.ts";
import type { FileDiff } from "./diffs.ts";
import { renderPage } from "./html/page.ts";
import { renderMarkdown } from "./markdown.ts";
import { reportPaths } from "./paths.ts";
import { readScreenshots } from "./screenshots.ts";
import { finishedAttempts, type RunSummary } from "./summary.ts";

export interface ReportAccess {
  env: Environment;
  /** Events come redacted already. This is for the diffs, which come from git. */
  redact(text: string): string;
}

/** Where the run's files are now, which is not where its events say if the project was moved. */
export interface RunPlace {
  workspace: string;
  runDir: string;
}

/** Writes the two reports that people read. */
export async function writeDocuments(run: RunSummary, place: RunPlace, access: ReportAccess): Promise<void> {
  const paths = reportPaths(place.runDir);
  const [diffs, images] = await Promise.all([diffsOf(run, place, access), readScreenshots(run, place.runDir)]);
  await writeArtifact(paths.markdown, renderMarkdown(run));
  await writeArtifact(paths.html, renderPage(run, { diffs, images }));
}

async function diffsOf(run: RunSummary, place: RunPlace, access: ReportAccess): Promise<Map<string, FileDiff[]>> {
  const checkpoints = finishedAttempts(run).flatMap(({ end: { commit, parent } }) =>
    commit && parent && commit !== parent ? { commit, parent } : [],
  );
  const repo = checkpoints.length > 0 && (await findRepo(place.workspace, access.env));
  if (!repo) return new Map();
  const { readDiffs } = await import("./diffs.ts");
  return readDiffs(repo, checkpoints, access.redact);
}
