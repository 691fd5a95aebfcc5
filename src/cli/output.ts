import { accessSync, constants, existsSync, statSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf, Refusal } from "../core/errors.ts";
import type { HarnessEvent } from "../core/events.ts";
import { writeArtifact } from "../core/files.ts";
import { createFold } from "../report/fold.ts";
import type { RunSummary } from "../report/summary.ts";
import { print, printJson, write } from "../report/terminal/printer.ts";
import { createTerminalView, type View } from "../report/terminal/view.ts";

export interface Output {
  onEvent(event: HarnessEvent): void;
  /** Hands the terminal over to a gate's question. What a baseline has to say meanwhile waits for the answer. */
  whileAsking<Answer>(gate: string, ask: () => Promise<Answer>): Promise<Answer>;
  /** Call it on every way out: it stops the live view and writes the files that CI reads. */
  close(): Promise<void>;
}

/** Everything that one invocation shows to whoever started it. */
export function openOutput(options: { json?: boolean; junit?: string }): Output {
  const junit = options.junit && writablePath(resolve(options.junit));
  const fold = createFold();
  const view: View = options.json ? { show: printJson, pause() {} } : createTerminalView();
  let run: RunSummary | undefined;
  let held: HarnessEvent[] | undefined;
  const onEvent = (event: HarnessEvent): void => {
    if (held) return void held.push(event);
    run = fold(event);
    view.show(event, run);
  };
  return {
    onEvent,
    async whileAsking(gate, ask) {
      const waiting: HarnessEvent[] = [];
      view.pause(gate);
      held = waiting;
      try {
        return await ask();
      } finally {
        held = undefined;
        for (const event of waiting) onEvent(event);
      }
    },
    async close() {
      view.pause();
      if (!run) return;
      if (process.env.GITHUB_ACTIONS === "true") await tellGithub(run, options.json ? process.stderr : process.stdout);
      if (!junit) return;
      const { renderJunit } = await import("../report/junit.ts");
      await writeArtifact(junit, renderJunit(run));
    },
  };
}

async function tellGithub(run: RunSummary, stream: NodeJS.WriteStream): Promise<void> {
  const { GITHUB_WORKSPACE, GITHUB_STEP_SUMMARY, GITHUB_OUTPUT } = process.env;
  const { annotations, stepOutputs } = await import("../report/github.ts");
  const { currentMarkdown } = await import("../report/rebuild.ts");
  const checkout = GITHUB_WORKSPACE ?? run.start.git?.root ?? run.start.workspace;
  for (const annotation of annotations(run, checkout)) write(`${annotation}\n`, stream);
  const warn = (error: unknown): void => print([{ text: `Warning: ${messageOf(error)}` }], process.stderr);
  if (GITHUB_STEP_SUMMARY)
    await appendFile(GITHUB_STEP_SUMMARY, `${await currentMarkdown(run, run.start.workspace, process.env)}\n`).catch(
      warn,
    );
  if (GITHUB_OUTPUT) await appendFile(GITHUB_OUTPUT, stepOutputs(run)).catch(warn);
}

/** The file is written last, and a path that cannot work should not take a two-hour run to show. */
function writablePath(path: string): string {
  let existing = path;
  while (!existsSync(existing) && dirname(existing) !== existing) existing = dirname(existing);
  try {
    const isFolder = statSync(existing).isDirectory();
    if (isFolder === (existing === path)) throw new Error(`${existing} is ${isFolder ? "a folder" : "not a folder"}`);
    accessSync(existing, constants.W_OK);
    return path;
  } catch (error) {
    throw new Refusal(`Cannot write the JUnit file: ${messageOf(error)}. Give --junit another path.`);
  }
}
