import { stripVTControlCharacters } from "node:util";
import { isLoopback } from "./port.ts";

const KEPT_LINES = 300;
const KEPT_ADDRESSES = 50;
const LINE_CHARS = 2000;

const ADDRESS = /https?:\/\/(?:\[[\da-f:]+\]|[\w.-]+)(?::\d+)?/i;
/** Next.js and webpack build a route when it is first asked for. */
const COMPILING = /^\W*compiling\b/i;
/** Vite, too, reloads open pages when it meets a dependency that it has not bundled yet. */
const REBUILT = /^\W*compiled\b|optimized dependencies changed/i;
/** These end a build only if one has begun: an error, and the line that Next.js 16 prints for every request. */
const MOVED_ON = /\bcompiled\b|failed to compile|⨯|\((compile|next\.js): /i;

/** What a server has said about itself. */
export class ServerOutput {
  /** Local addresses that it printed. `announced` ones were on a `Local:` line. */
  readonly addresses: { url: URL; announced: boolean }[] = [];
  private rebuiltAt = 0;
  private compilingSince: number | undefined;
  private readonly lines: string[] = [];

  constructor(private readonly longestCompileMs: number) {}

  add(raw: string): void {
    const line = stripVTControlCharacters(raw.slice(0, LINE_CHARS));
    if (this.lines.push(line) > KEPT_LINES * 2) this.lines.splice(0, KEPT_LINES);
    if (COMPILING.test(line)) this.compilingSince = Date.now();
    else if (REBUILT.test(line) || (MOVED_ON.test(line) && this.compilingSince)) this.finishBuild();
    this.noteAddress(line);
  }

  finishBuild(): void {
    this.compilingSince = undefined;
    this.rebuiltAt = Date.now();
  }

  /** When it was last at work on a build, which is now if it still is. */
  busyAt(): number {
    return this.compilingSince ? Math.min(Date.now(), this.compilingSince + this.longestCompileMs) : this.rebuiltAt;
  }

  tail(): string {
    return this.lines.slice(-KEPT_LINES).join("\n");
  }

  private noteAddress(line: string): void {
    const printed = ADDRESS.exec(line)?.[0].replace(/\/\/(0\.0\.0\.0|\[::\])/, "//localhost");
    const announced = /\bLocal:/i.test(line);
    if (!printed || !URL.canParse(printed) || this.addresses.length >= KEPT_ADDRESSES * (announced ? 2 : 1)) return;
    const url = new URL(printed);
    if (isLoopback(url)) this.addresses.push({ url, announced });
  }
}
