import { spellingsOf } from "./secrets.ts";

const MASK = "[REDACTED]";

export class Redactor {
  private readonly spellings = new Set<string>();
  private pattern: RegExp | undefined;
  private longest = 0;

  add(secret: string): void {
    const before = this.spellings.size;
    for (const spelling of spellingsOf(secret)) this.spellings.add(spelling);
    if (this.spellings.size === before) return;
    const longestFirst = [...this.spellings].sort((a, b) => b.length - a.length);
    this.longest = longestFirst[0]?.length ?? 0;
    this.pattern = new RegExp(longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "gi");
  }

  redact(text: string): string {
    return this.pattern ? text.replace(this.pattern, MASK) : text;
  }

  /** Redacts a stream. The end of an unfinished line is held back, since it may be the start of a secret. */
  stream(emit: (text: string) => void): { write(chunk: string): void; end(): void } {
    let held = "";
    return {
      write: (chunk) => {
        const text = held + chunk;
        let safe = Math.max(text.lastIndexOf("\n") + 1, text.length - this.longest);
        if (/[\uD800-\uDBFF]/.test(text.charAt(safe - 1))) safe--;
        let clean = "";
        let from = 0;
        for (const match of this.pattern ? text.matchAll(this.pattern) : []) {
          if (match.index >= safe) break;
          clean += text.slice(from, match.index) + MASK;
          from = match.index + match[0].length;
        }
        held = text.slice(Math.max(from, safe));
        emit(clean + text.slice(from, safe));
      },
      end: () => emit(this.redact(held)),
    };
  }
}
