import { stripVTControlCharacters } from "node:util";
import { withRegexDeadline } from "../../core/regex.ts";
import { oneLine } from "../../core/text.ts";
import type { Command } from "../../recipe/types.ts";

/** A deadline costs too much to set for each line. */
const BATCH_CHARS = 2 ** 18;

export interface AwaitedOutput {
  see(text: string): void;
  /** Call it once the command has ended. */
  problem(): string | undefined;
}

/** Looks for a command's `expectOutput` in what it prints. */
export function awaitedOutput({ expectOutput }: Command): AwaitedOutput {
  const pending = new Map<string, (texts: string[]) => boolean>();
  for (const needle of expectOutput?.contains ?? [])
    pending.set(JSON.stringify(needle), (texts) => texts.some((text) => text.includes(needle)));
  for (const pattern of expectOutput?.matches ?? []) {
    const regex = new RegExp(pattern, "m");
    pending.set(`a match for /${pattern}/`, (texts) =>
      withRegexDeadline(pattern, () => texts.some((text) => regex.test(text))),
    );
  }
  let batch = { texts: [] as string[], chars: 0 };
  let failure: unknown;
  const search = (): void => {
    const { texts } = batch;
    batch = { texts: [], chars: 0 };
    try {
      for (const [wanted, isIn] of pending) if (isIn(texts)) pending.delete(wanted);
    } catch (error) {
      // `see` is called from a stream, where nothing would catch it.
      failure = error;
      pending.clear();
    }
  };
  return {
    see(text) {
      if (pending.size === 0) return;
      batch.texts.push(stripVTControlCharacters(text).replaceAll("\r\n", "\n"));
      batch.chars += text.length + 1;
      if (batch.chars > BATCH_CHARS) search();
    },
    problem() {
      search();
      if (failure) throw failure;
      return pending.size > 0 ? `did not print ${oneLine([...pending.keys()].join(" or "), 400)}` : undefined;
    },
  };
}
