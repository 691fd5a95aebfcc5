import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { Refusal } from "../../core/errors.ts";
import { DEFAULT_RECIPE } from "../../recipe/defaults.ts";
import { print } from "../../report/terminal/printer.ts";
import type { Question } from "../../setup/draft/answer.ts";
import { newFeature } from "../../setup/draft/new-feature.ts";
import { type DraftingFlags, drafting } from "../drafting.ts";

/** Ctrl-C and Ctrl-D stop the command, and the same command asks the same questions again. */
async function askQuestions(questions: readonly Question[], interrupted: AbortSignal): Promise<string[]> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new AbortController();
  terminal.on("close", () => closed.abort()).on("SIGINT", () => terminal.close());
  const signal = AbortSignal.any([closed.signal, interrupted]);
  try {
    const replies: string[] = [];
    for (const [at, { question, suggestion }] of questions.entries()) {
      print([
        { text: "" },
        { text: `${at + 1} of ${questions.length}: ${question}`, tone: "strong" },
        { text: `Enter for: ${suggestion}`, tone: "dim" },
      ]);
      replies.push((await terminal.question("> ", { signal })).trim() || suggestion);
    }
    return replies;
  } finally {
    terminal.close();
  }
}

export default async function newCommand(words: string[], flags: DraftingFlags): Promise<number> {
  const idea = words.join(" ").trim();
  if (!idea) throw new Refusal('Say what to build: hedera-harness new "a page that lists the latest transfers"');
  const workspace = await realpath(flags.workspace ?? ".").catch(() => {
    throw new Refusal(`There is no folder ${flags.workspace}.`);
  });
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI;
  return drafting(join(workspace, DEFAULT_RECIPE), flags, (session, forAgent) =>
    newFeature(session, forAgent, idea, hasTerminal ? (asked) => askQuestions(asked, session.signal) : undefined),
  );
}
