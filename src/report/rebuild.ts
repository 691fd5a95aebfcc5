import { stat } from "node:fs/promises";
import { operatorSecretNames } from "../chain/secret-names.ts";
import { ifMissing } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { createSupervisor } from "../process/supervisor.ts";
import { ignoreFolder } from "../state/paths.ts";
import { reportPaths } from "./paths.ts";
import type { PastRun } from "./runs.ts";

/**
 * The path of a run's HTML report, built from the journal if it is missing or behind.
 * One that is up to date is left alone: it may hold screenshots that have since been pruned.
 */
export async function ensureReport(run: PastRun, env: Environment): Promise<string> {
  const { html } = reportPaths(run.runDir);
  const [built, journal] = await Promise.all([stat(html).catch(ifMissing), stat(run.journal)]);
  if (built && built.mtimeMs >= journal.mtimeMs) return html;
  const { redact } = createSupervisor({ env, secretNames: operatorSecretNames(undefined) });
  const { writeDocuments } = await import("./documents.ts");
  await ignoreFolder(run.workspace, "runs");
  await writeDocuments(run.summary, run, { env, redact });
  return html;
}
