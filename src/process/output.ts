import type { Readable } from "node:stream";
import { Capture, splitLines } from "./capture.ts";
import type { Log } from "./log.ts";
import type { Redactor } from "./redactor.ts";

interface Sinks {
  log?: Log;
  /** No whole line is held back to see what follows it. */
  isPrompt?: boolean;
  onLine?(line: string): void;
  onData(): void;
}

export interface Output {
  /** Settles when every process has let go of the stream. */
  closed: Promise<unknown>;
  /** Stops reading, and gives the start and the end of what was read. */
  finish(): string;
}

/** Reads one stream of a child. Nothing reaches a sink before it has been redacted. */
export function readOutput(stream: Readable, redactor: Redactor, { log, isPrompt, onLine, onData }: Sinks): Output {
  const capture = new Capture();
  const lines = onLine && splitLines(onLine);
  const redacted = redactor.stream((text) => {
    const bytes = Buffer.from(text);
    capture.write(bytes);
    log?.write(bytes);
    lines?.write(text);
  }, isPrompt);
  const read = (chunk: string): void => {
    onData();
    redacted.write(chunk);
  };
  stream.setEncoding("utf8").on("data", read);
  return {
    closed: new Promise((resolve) => stream.once("close", resolve)),
    finish() {
      stream.off("data", read).destroy();
      redacted.end();
      lines?.end();
      return capture.text();
    },
  };
}
