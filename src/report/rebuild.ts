import { stat } from "node:fs/promises";
import { ifMissing } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { findRepo } from "../git/repo.ts";
import { ignoreFolder } from "../state/paths.ts";
import { readBranchFacts } from "./branch-facts.ts";
import { renderMarkdown } from "./markdown.ts";
import { reportPaths } from "./paths.ts";
import { redactorOf } from "./redactor.ts";
import type { PastRun } from "./runs.ts";
import type { RunSummary } from "./summary.ts";

/**
 * The path of a run's HTML report, built from the journal if it is missing or behind.
 * One that is up to date is left alone: it may hold screenshots that have since been pruned.
 */
export async function ensureReport(run: PastRun, env: Environment): Promise<string> {
  const { html } = reportPaths(run.runDir);
  const [built, journal] = await Promise.all([stat(html).catch(ifMissing), stat(run.journal)]);
  if (built && built.mtimeMs >= journal.mtimeMs) return html;
  const redact = await redactorOf(await findRepo(run.workspace, env), env);
  const { writeDocuments } = await import("./documents.ts");
  await ignoreFolder(run.workspace, "runs");
  await writeDocuments(run.summary, run, { env, redact });
  return html;
}

/** Made afresh, since the branch may have moved on without a run. */
export async function currentMarkdown(run: RunSummary, workspace: string, env: Environment): Promise<string> {
  const repo = run.start.git && (await findRepo(workspace, env));
  const redact = await redactorOf(repo, env);
  return renderMarkdown(run, await readBranchFacts(repo, run, redact));
}
