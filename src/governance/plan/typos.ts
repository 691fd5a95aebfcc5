import { parse } from "unbash";
import { simpleCommands } from "../../core/shell.ts";
import { Edits } from "./edits.ts";

/** No command starts with an option, a quoted pattern or a source file, and none ends in these words. */
const IS_ARGUMENT = /^(-|["'](?!\$)|(?!\.\/)[\w./@-]+\.(tsx?|jsx?|py|md|json|css|ya?ml|rs|go)(\s|$))/;
const LACKS_ARGUMENT = /(^|\s)(npx|(npm|uv) run|cd|grep( -\w+)*|test -[a-z]|-m)$/;
const QUOTED_OR_ROUTE_GROUP = /"[^"]*"|'[^']*'|(?<=\/)\((\w[\w-]*)\)(?=\/)/g;

/** Mends what an agent reads past and a shell does not: a command that a formatter has wrapped, or `app/(auth)/page.tsx`. */
export function withoutTypos(written: string): string {
  const script = simpleCommands(written)
    ? written
    : written
        .replace(/\n[ \t]*(?=&&|\|)/g, " ")
        .replace(QUOTED_OR_ROUTE_GROUP, (text, group?: string) => (group ? `\\(${group}\\)` : text));
  const edits = new Edits(script);
  const { commands } = parse(script);
  for (const [at, next] of commands.slice(1).entries()) {
    const previous = commands[at] ?? next;
    const gap = { pos: previous.end, end: next.pos };
    const isWrapped = IS_ARGUMENT.test(edits.textOf(next)) || LACKS_ARGUMENT.test(edits.textOf(previous));
    if (isWrapped && /^[ \t]*\n[ \t]*$/.test(edits.textOf(gap))) edits.replace(gap, " ");
  }
  return edits.result();
}
