import type { Invocation } from "./invoke.ts";

const MOST_CHARACTERS = 2000;
/** Warnings on stderr must not push a question on stdout out of the excerpt. */
const STDERR_SHARE = 500;

/** The end of a text, from the start of a line where there is one. */
function endOf(text: string, most: number): string {
  const whole = text.trim();
  if (whole.length <= most) return whole;
  const end = whole.slice(1 - most);
  return `…${end.slice(Math.max(end.indexOf("\n"), 0))}`;
}

/** The agent's closing message, or else the end of each stream of a command that prints no events. */
export function closingTexts({ process, transcript }: Invocation): string[] {
  const message = transcript.problem?.message ?? transcript.lastMessage;
  if (message?.trim()) return [endOf(message, MOST_CHARACTERS)];
  const printed = transcript.isStream ? (transcript.lastPlainLine ?? "") : process.stdout;
  const stdout = endOf(printed, MOST_CHARACTERS - 1 - Math.min(process.stderr.trim().length, STDERR_SHARE));
  return [stdout, endOf(process.stderr, MOST_CHARACTERS - 1 - stdout.length)].filter(Boolean);
}

export function lastWordsOf(invocation: Invocation): string | undefined {
  return closingTexts(invocation).join("\n") || undefined;
}
