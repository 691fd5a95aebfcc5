import type { Invocation } from "./invoke.ts";
import { type Problem, problemOf } from "./problem.ts";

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

/** How Claude Code and its wrappers report a failed request, at times as if it were the model's answer. */
const API_ERROR = /^\W{0,4}API Error ?[:(]/;
const ERROR_LINE = /^\W{0,4}(\w+ )?error\b\W*(:|$|during\b)/i;
/** A report of an outage is one short line. An agent that discusses one writes more, asks, or speaks of itself. */
const isDiscussion = (text: string): boolean => text.length > 200 || /[?？](\s|$)|\bI\b/.test(text);

/** The failure behind a turn that claims to have ended well. `hasChanged` is slow, so it is asked last. */
export async function hiddenProblem(
  invocation: Invocation,
  hasChanged: (() => Promise<boolean>) | undefined,
): Promise<Problem | undefined> {
  const { process, transcript } = invocation;
  if (!hasChanged || !(process.ok || transcript.concluded)) return undefined;
  const texts = closingTexts(invocation);
  const lastLines = texts.map((text) => text.slice(text.lastIndexOf("\n") + 1));
  const reported = [...texts, ...lastLines].find((text) => API_ERROR.test(text) && !/[?？]$/.test(text));
  if (reported) return problemOf(reported);

  const [words] = texts;
  const cameFromNoModel = transcript.usage.outputTokens === 0 && !transcript.usedTools;
  const isError = (text: string): boolean =>
    !isDiscussion(text) && (ERROR_LINE.test(text) || problemOf(text).kind !== "other");
  const said = cameFromNoModel ? words : (transcript.isStream ? texts : lastLines).find(isError);
  return said && !(await hasChanged()) ? problemOf(said) : undefined;
}
