export interface Span {
  pos: number;
  end: number;
}

/** Changes to a shell line, by the parser's positions. What is not touched stays as its author wrote it. */
export class Edits {
  private readonly edits: (Span & { text: string })[] = [];

  constructor(readonly source: string) {}

  textOf({ pos, end }: Span): string {
    return this.source.slice(pos, end);
  }

  replace({ pos, end }: Span, text: string): void {
    this.edits.push({ pos, end, text });
  }

  insert(at: number, text: string): void {
    this.replace({ pos: at, end: at }, text);
  }

  result(): string {
    let [text, done] = ["", 0];
    for (const edit of this.edits.toSorted((a, b) => a.pos - b.pos || a.end - b.end)) {
      text += this.source.slice(done, edit.pos) + edit.text;
      done = Math.max(done, edit.end);
    }
    return text + this.source.slice(done);
  }
}
