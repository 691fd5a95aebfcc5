import { readHistory } from "../../report/runs.ts";
import { statusJson } from "../../report/status.ts";
import { print, printJson } from "../../report/terminal/printer.ts";
import { statusLines } from "../../report/terminal/status.ts";

export default async function status(options: { workspace?: string; json?: boolean }): Promise<number> {
  const history = await readHistory(options.workspace, process.env);
  const now = new Date().toISOString();
  if (options.json) printJson(statusJson(history, now));
  else print(statusLines(history, now));
  return 0;
}
