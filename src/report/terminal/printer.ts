import picocolors from "picocolors";
import { plain, unicodeEscape } from "../../core/plain.ts";

export type Tone = "good" | "bad" | "warn" | "strong" | "dim";

/** Colour belongs to a whole line, so that its text can be cleaned first, whoever wrote it. */
export interface Line {
  text: string;
  tone?: Tone;
}

const ansi = picocolors.createColors(true);
const TONES: Record<Tone, (text: string) => string> = {
  good: ansi.green,
  bad: ansi.red,
  warn: ansi.yellow,
  strong: ansi.bold,
  dim: ansi.dim,
};

export function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return !/^(0|false)$/.test(FORCE_COLOR);
  return process.stdout.isTTY && TERM !== "dumb";
}

/** GitHub's runner obeys a line that starts with `::` or holds `##[`. */
export function paint({ text, tone }: Line): string {
  const line = plain(text)
    .replaceAll("\n", " ")
    .replaceAll("##[", "## [")
    .replace(/^(\s*)::/, "$1: :");
  return tone && usesColour() ? TONES[tone](line) : line;
}

/** A reader that has gone away, as in `run | head`, must not take the run with it. */
export function write(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  if (!stream.listeners("error").includes(ignore)) stream.on("error", ignore);
  if (text && stream.writable) stream.write(text);
}

function ignore(): void {}

export function print(lines: readonly Line[], stream?: NodeJS.WriteStream): void {
  write(lines.map((line) => `${paint(line)}\n`).join(""), stream);
}

/** One line of JSON. What a terminal or GitHub's runner would act on is escaped, which changes no value. */
export function printJson(value: unknown): void {
  write(`${JSON.stringify(value).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g, unicodeEscape)}\n`);
}

/** Someone else's output, set off by a bar so that none of its lines can pass for one of ours. */
export function quoted(text: string, most: number, indent = "    "): Line[] {
  const lines = plain(text)
    .split("\n")
    .filter((line) => line.trim());
  const shown = lines.slice(0, most).map((line) => (line.length > 400 ? `${line.slice(0, 399)}…` : line));
  if (lines.length > most) shown.push(`… ${lines.length - most} more`);
  return shown.map((line) => ({ text: `${indent}│ ${line}`, tone: "dim" }));
}

/** An agent's message. What matters tends to come last, so a long line is broken up and not cut. */
export function quotedWhole(text: string): Line[] {
  return quoted(text.replace(/.{200,380} (?=.)|.{380}/g, "$&\n"), Infinity);
}
