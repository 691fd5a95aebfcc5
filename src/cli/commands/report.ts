import { resolve } from "node:path";
import { messageOf, Refusal } from "../../core/errors.ts";
import { writeArtifact } from "../../core/files.ts";
import { openInBrowser } from "../../process/open.ts";
import { currentMarkdown, ensureReport } from "../../report/rebuild.ts";
import { pickRun, readHistory } from "../../report/runs.ts";
import { print, write } from "../../report/terminal/printer.ts";

interface Options {
  workspace?: string;
  open?: boolean;
  markdown?: boolean;
  playwright?: string | true;
}

export default async function report(name: string | undefined, options: Options): Promise<number> {
  if ([options.open, options.markdown, options.playwright].filter(Boolean).length > 1) {
    throw new Refusal("Use only one of --open, --markdown and --playwright.");
  }
  if (options.playwright) return exportTests(resolve(options.workspace ?? "."), options.playwright);
  const run = pickRun(await readHistory(options.workspace, process.env), name);
  if (options.markdown) {
    write(await currentMarkdown(run.summary, run.workspace, process.env));
    return 0;
  }
  const html = await ensureReport(run, process.env);
  print([{ text: html }]);
  if (options.open) {
    await openInBrowser(html, process.env).catch((error) => {
      throw new Refusal(`No browser could be started (${messageOf(error)}). Set BROWSER, or open the file above.`);
    });
  }
  return 0;
}

/** Proofs are committed files, so this needs no run in this checkout. */
async function exportTests(workspace: string, file: string | true): Promise<number> {
  const { exportProofs } = await import("../../proofs/export.ts");
  const tests = await exportProofs(workspace);
  if (file === true) write(tests);
  else print([{ text: await writeArtifact(resolve(file), tests) }]);
  return 0;
}
