import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Tail } from "./capture.ts";

const MB = 1024 * 1024;
const LOG_START = 6 * MB;
const LOG_END = 2 * MB;

export interface Log {
  write(bytes: Buffer): void;
  close(): void;
}

/** Appends the start of the output as it comes, and its end on closing. Writes are synchronous, so nothing queues up. */
export function openLog(path: string): Log {
  const tail = new Tail(LOG_END);
  let room = LOG_START;
  let file: number | undefined;
  bestEffort(() => {
    mkdirSync(dirname(path), { recursive: true });
    file = openSync(path, "a+");
  });
  return {
    write(bytes) {
      const fits = Math.min(room, bytes.length);
      room -= fits;
      tail.write(bytes.subarray(fits));
      if (fits > 0) bestEffort(() => file === undefined || writeFileSync(file, bytes.subarray(0, fits)));
    },
    close() {
      const open = file;
      file = undefined;
      if (open === undefined) return;
      bestEffort(() => {
        writeFileSync(open, tail.read());
        restoreIfDeleted(open, path);
      });
      bestEffort(() => closeSync(open));
    },
  };
}

/** `git clean -fdx` takes the log's folder away, but the open file can still be read. */
function restoreIfDeleted(file: number, path: string): void {
  const { nlink, size } = fstatSync(file);
  if (nlink > 0) return;
  const content = Buffer.alloc(size);
  readSync(file, content, 0, size, 0);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** A log that cannot be written must not change a command's result. The journal is what reports a full disk. */
function bestEffort(action: () => unknown): void {
  try {
    action();
  } catch {}
}
