import { rm } from "node:fs/promises";
import { Refusal } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { findPrunable } from "../../report/prune.ts";
import { ensureReport } from "../../report/rebuild.ts";
import { readHistory } from "../../report/runs.ts";
import { print } from "../../report/terminal/printer.ts";

export default async function prune(options: { workspace?: string; keep: string; dryRun?: boolean }): Promise<number> {
  if (!/^\d+$/.test(options.keep)) throw new Refusal(`--keep takes a whole number, not "${options.keep}".`);
  const keep = Number(options.keep);
  const prunable = await findPrunable(await readHistory(options.workspace, process.env), keep);
  if (prunable.length === 0) {
    print([{ text: `Nothing to prune${keep > 0 ? ` beyond the newest ${count(keep, "run")}` : ""}.` }]);
    return 0;
  }
  for (const { runId, run, folders, bytes } of prunable) {
    if (!options.dryRun) {
      // A killed run has no report yet, and this is the last moment at which it can have its screenshots.
      if (run) await ensureReport(run, process.env);
      for (const folder of folders) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
    print([{ text: `  ${runId}  ${formatBytes(bytes)}` }]);
  }
  const total = formatBytes(prunable.reduce((sum, { bytes }) => sum + bytes, 0));
  const done = `${options.dryRun ? "Would free" : "Freed"} ${total} from ${count(prunable.length, "run")}.`;
  print([{ text: `${done} Reports and saved-aside changes are kept.` }]);
  return 0;
}

function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
