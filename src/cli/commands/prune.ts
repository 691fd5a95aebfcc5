import { Refusal } from "../../core/errors.ts";
import { removeFolder, sizeOf } from "../../core/files.ts";
import { count, formatBytes } from "../../core/text.ts";
import { findPrunable } from "../../report/prune.ts";
import { ensureReport } from "../../report/rebuild.ts";
import { readHistory } from "../../report/runs.ts";
import { print } from "../../report/terminal/printer.ts";
import { eachIdleSlot } from "../../workspace/pool.ts";

export default async function prune(options: { workspace?: string; keep: string; dryRun?: boolean }): Promise<number> {
  if (!/^\d+$/.test(options.keep)) throw new Refusal(`--keep takes a whole number, not "${options.keep}".`);
  const keep = Number(options.keep);
  const history = await readHistory(options.workspace, process.env);
  const prunable = await findPrunable(history, keep);
  const slots: number[] = [];
  if (history.repo) {
    await eachIdleSlot(history.repo, process.env, async (slot, folders) => {
      const bytes = folders.reduce((sum, folder) => sum + sizeOf(folder), 0);
      if (!options.dryRun) for (const folder of folders) await removeFolder(folder);
      slots.push(bytes);
      print([{ text: `  ${slot}  ${formatBytes(bytes)}` }]);
    });
  }
  if (prunable.length + slots.length === 0) {
    print([{ text: `Nothing to prune${keep > 0 ? ` beyond the newest ${count(keep, "run")}` : ""}.` }]);
    return 0;
  }
  for (const { runId, run, folders, bytes } of prunable) {
    if (!options.dryRun) {
      // A killed run has no report yet, and this is the last moment at which it can have its screenshots.
      if (run) await ensureReport(run, process.env);
      for (const folder of folders) await removeFolder(folder);
    }
    print([{ text: `  ${runId}  ${formatBytes(bytes)}` }]);
  }
  const total = formatBytes([...slots, ...prunable.map(({ bytes }) => bytes)].reduce((sum, bytes) => sum + bytes));
  const sources = `${count(prunable.length, "run")} and ${count(slots.length, "pair")} of workspaces`;
  const done = `${options.dryRun ? "Would free" : "Freed"} ${total} from ${sources}.`;
  print([{ text: `${done} Reports, saved-aside changes and unfinished work are kept.` }]);
  return 0;
}
