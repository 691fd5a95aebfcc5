import { writeArtifact } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import { readBranchFacts } from "./branch-facts.ts";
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
  const repo = run.start.git && (await findRepo(place.workspace, access.env));
  const [diffs, images, branch] = await Promise.all([
    diffsOf(run, repo, access),
    readScreenshots(run, place.runDir),
    readBranchFacts(repo, run, access.redact),
  ]);
  await writeArtifact(paths.markdown, renderMarkdown(run, branch));
  await writeArtifact(paths.html, renderPage(run, { diffs, images }));
}

async function diffsOf(
  run: RunSummary,
  repo: Repo | undefined,
  access: ReportAccess,
): Promise<Map<string, FileDiff[]>> {
  const checkpoints = finishedAttempts(run).flatMap(({ end: { commit, parent } }) =>
    commit && parent && commit !== parent ? { commit, parent } : [],
  );
  if (!repo || checkpoints.length === 0) return new Map();
  const { readDiffs } = await import("./diffs.ts");
  return readDiffs(repo, checkpoints, access.redact);
}
