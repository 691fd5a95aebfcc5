import { LONGEST_LINE } from "./capture.ts";
import { KnownValues } from "./known-values.ts";
import { unfinishedPhrase } from "./secret-rules/mnemonics.ts";
import { findSecrets, REACH, type Span } from "./secret-rules/rules.ts";
import type { Secret } from "./types.ts";

const MASK = "[REDACTED]";
const JSON_VALUE = /"[^"\\]*(?:\\.[^"\\]*)*"|[\w.+-]+/g;

/** Hides the values that it has been told of, and whatever the built-in rules know on sight. */
export class Redactor {
  readonly known = new KnownValues();

  add(secret: string | Secret): void {
    this.known.add(typeof secret === "string" ? { value: secret } : secret);
  }

  /** No line is added or lost, and a line that was JSON still is. */
  redact(text: string): string {
    return maskLines(text, this.spansIn(text));
  }

  /** Redacts a stream. An unfinished line is held back, and what came before it is kept for the names in it. */
  stream(emit: (text: string) => void, isPrompt = false): { write(chunk: string): void; end(): void } {
    let before = "";
    let held = "";
    const release = (length: number): void => {
      if (length <= 0) return;
      const text = before + held;
      const [start, end] = [before.length, before.length + length];
      emit(maskLines(text.slice(start, end), within(this.spansIn(text), start, end)));
      before = text.slice(Math.max(end - REACH, 0), end);
      held = text.slice(end);
    };
    return {
      write: (chunk) => {
        held += chunk;
        const lineEnd = Math.max(chunk.lastIndexOf("\n"), chunk.lastIndexOf("\r")) + 1;
        if (lineEnd > 0) {
          const lines = held.slice(0, held.length - chunk.length + lineEnd);
          const phrase = isPrompt ? undefined : unfinishedPhrase(lines);
          release(phrase === undefined ? lines.length : lines.lastIndexOf("\n", phrase) + 1);
        }
        if (held.length > LONGEST_LINE) {
          const cut = held.length - REACH;
          release(/[\uD800-\uDBFF]/.test(held.charAt(cut - 1)) ? cut - 1 : cut);
        }
      },
      end: () => release(held.length),
    };
  }

  /** In order, and with those that touch made one. */
  private spansIn(text: string): Span[] {
    const known = this.known.find(text).flatMap(({ secret, span }) => (secret.committed ? [] : [span]));
    const all = [...known, ...[...findSecrets(text)].flatMap(({ spans }) => spans)].sort(([a], [b]) => a - b);
    const merged: Span[] = [];
    for (const [start, end] of all) {
      const last = merged.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else merged.push([start, end]);
    }
    return merged;
  }
}

/** The parts of these spans that lie between `from` and `to`, counted from `from`. */
function within(spans: Span[], from: number, to: number): Span[] {
  return spans
    .filter(([start, end]) => end > from && start < to)
    .map(([start, end]) => [Math.max(start, from) - from, Math.min(end, to) - from]);
}

function mask(text: string, spans: Span[]): string {
  const kept = spans.map(([start], at) => text.slice(spans[at - 1]?.[1] ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.[1] ?? 0)].join(MASK);
}

function maskLines(text: string, spans: Span[]): string {
  let clean = "";
  let done = 0;
  for (let first = 0, next = 0; first < spans.length; first = next) {
    const [at = 0] = spans[first] ?? [];
    const start = text.lastIndexOf("\n", at) + 1;
    const end = text.indexOf("\n", at) + 1 || text.length;
    while ((spans[next]?.[0] ?? end) < end) next++;
    clean += text.slice(done, start) + maskLine(text.slice(start, end), within(spans.slice(first, next), start, end));
    done = end;
  }
  return clean + text.slice(done);
}

/** A mask in place of a number, or of half an escape, would break JSON. There the whole value goes. */
function maskLine(line: string, spans: Span[]): string {
  const masked = mask(line, spans);
  if (!/^\s*[{[]/.test(line) || isJson(masked) || !isJson(line)) return masked;
  return line.replace(JSON_VALUE, (value, at: number) => {
    const clean = mask(value, within(spans, at, at + value.length));
    return isJson(clean) ? clean : `"${MASK}"`;
  });
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
