const KB = 1024;
const KEPT_START = 256 * KB;
const KEPT_END = 768 * KB;
export const LONGEST_LINE = 4096 * KB;

/** The last bytes of a stream, in a ring of fixed size. */
export class Tail {
  private ring: Buffer | undefined;
  private total = 0;

  constructor(private readonly size: number) {}

  write(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.ring ??= Buffer.allocUnsafe(this.size);
    for (let done = 0; done < bytes.length;) {
      const copied = bytes.copy(this.ring, this.total % this.size, done);
      done += copied;
      this.total += copied;
    }
  }

  /** What is kept, after a line that says how much is not. */
  read(): Buffer {
    if (!this.ring || this.total <= this.size) return this.ring?.subarray(0, this.total) ?? Buffer.alloc(0);
    const oldest = this.total % this.size;
    const marker = `\n[hedera-harness: output truncated, ${this.total - this.size} bytes left out here]\n`;
    return Buffer.concat([Buffer.from(marker), this.ring.subarray(oldest), this.ring.subarray(0, oldest)]);
  }
}

/** The start and the end of a stream. */
export class Capture {
  private readonly start: Buffer[] = [];
  private room = KEPT_START;
  private readonly tail = new Tail(KEPT_END);

  write(bytes: Buffer): void {
    const fits = Math.min(this.room, bytes.length);
    if (fits > 0) this.start.push(bytes.subarray(0, fits));
    this.room -= fits;
    this.tail.write(bytes.subarray(fits));
  }

  text(): string {
    return Buffer.concat([...this.start, this.tail.read()]).toString();
  }
}

export function splitLines(onLine: (line: string) => void): { write(text: string): void; end(): void } {
  let line = "";
  const extend = (text: string): void => {
    if (line.length < LONGEST_LINE) line += text;
  };
  const finish = (): void => {
    onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
    line = "";
  };
  return {
    write(text) {
      let from = 0;
      for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", from)) {
        extend(text.slice(from, end));
        finish();
        from = end + 1;
      }
      extend(text.slice(from));
    },
    end() {
      if (line) finish();
    },
  };
}
