import { closeSync, openSync, readSync } from "node:fs";

/** A stretch of a file's text, and the number of the line on which it starts. */
export interface Window {
  text: string;
  firstLine: number;
}

const WINDOW_BYTES = 2 ** 19;
/** More than the longest secret with its context, so that each lies whole in some window. */
const OVERLAP_BYTES = 16 * 2 ** 10;

let scratch: Buffer | undefined;

/** A file of any size, in bounded memory. */
export function* fileWindows(path: string): Generator<Window> {
  const buffer = scratch ?? Buffer.allocUnsafe(WINDOW_BYTES);
  scratch = buffer;
  const file = openSync(path, "r");
  try {
    yield* windows((offset) => buffer.subarray(0, readSync(file, buffer, 0, WINDOW_BYTES, offset)));
  } finally {
    closeSync(file);
  }
}

export function bufferWindows(bytes: Buffer): Generator<Window> {
  return windows((offset) => bytes.subarray(offset, offset + WINDOW_BYTES));
}

function* windows(read: (offset: number) => Buffer): Generator<Window> {
  const step = WINDOW_BYTES - OVERLAP_BYTES;
  for (let offset = 0, firstLine = 1; ; offset += step) {
    const bytes = read(offset);
    // Without its NULs, UTF-16 text reads as the ASCII that secrets are written in.
    const text = bytes.toString().replace(/\0+/g, "");
    const next = bytes.length < WINDOW_BYTES ? undefined : lineAt({ text: bytes.toString("latin1"), firstLine }, step);
    yield { text, firstLine };
    if (next === undefined) return;
    firstLine = next;
  }
}

export function lineAt({ text, firstLine }: Window, index: number): number {
  let line = firstLine;
  for (let at = text.indexOf("\n"); at >= 0 && at < index; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
