import { basename, join } from "node:path";
import { parseShell, programName } from "../../core/shell.ts";
import type { Action } from "./action.ts";
import { gitAction } from "./git-action.ts";
import type { Place } from "./place.ts";

/** Some agents read only through the shell, so `file:read` has to cover these. */
const READERS = new Set(
  `: [ basename cat cd cmp cut date diff dirname du echo false file find grep head jq ls nl printf pwd realpath rg sed
   sort stat tail test tr tree true uniq wc which`.split(/\s+/),
);
const WRITING_OPTION = new Map([
  ["find", /^-(delete|fprint.*|fls)$/],
  ["sed", /^(-[a-zA-Z]*i|--in-place)/],
  ["sort", /^(-o|--output)/],
]);
/** What these do to files is judged file by file. */
const FILE_TOOLS = new Set(["apply_patch", "cp", "mkdir", "mv", "rm", "rmdir", "tee", "touch"]);
const ANY_FILE_ACTION = ["file:create", "file:modify", "file:delete"];

/** Only the shell knows what such a word will become, so the check of the diff has to judge it. */
const isLiteral = (word: string): boolean => !/^~|[$`*?{]/.test(word);
const isDevice = (path: string): boolean => /^(\/dev\/|nul$)/i.test(path);

function fileEffects(program: string, args: string[], place: Place): Action[] {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const named = operands.filter((path) => isLiteral(path) && !isDevice(path));
  if (program === "rm") return named.map((path) => place.delete(path));
  const files = named.filter((path) => !place.isFolder(path));
  if (program === "tee" || program === "touch") return files.map((path) => place.write(path));
  const target = operands.at(-1) ?? "";
  if (!/^(cp|mv)$/.test(program) || !isLiteral(target) || isDevice(target)) return [];
  if (args.some((arg) => /^(-[a-zA-Z]*t|--target)/.test(arg))) return [];
  return files
    .filter((source) => source !== target)
    .flatMap((source) => [
      place.write(place.isFolder(target) ? join(target, basename(source)) : target),
      ...(program === "mv" ? [place.delete(source)] : []),
    ]);
}

export function commandAction(program: string, args: string[]): Action {
  if (program === "git") return gitAction(args);
  const reads = READERS.has(program) && !args.some((arg) => WRITING_OPTION.get(program)?.test(arg));
  const coveredBy = reads ? ["file:read"] : FILE_TOOLS.has(program) ? ANY_FILE_ACTION : undefined;
  return { kind: "shell", words: [program, ...args], coveredBy };
}

/** The commands in a line, and the files that they plainly write or remove. It throws on a line that it cannot parse. */
export function shellActions(commandLine: string, start: Place): Action[] {
  const line = parseShell(commandLine);
  if (!line) throw new Error("the shell command could not be parsed. Write it more simply");
  const actions = line.wrappers.map(([first = "", ...args]): Action => {
    return { kind: "shell", words: [programName(first), ...args], coveredBy: ["file:read"] };
  });
  // The parse does not say which commands a `cd` reaches, so only one at the very start is followed.
  const [, folder] = /^\s*cd\s+(\S+)\s*(?:&&|;|\n)/.exec(commandLine) ?? [];
  const moves = line.commands.filter(([first = ""]) => /^(cd|pushd|popd)$/.test(first));
  const followed = moves.length === 0 || (moves.length === 1 && folder !== undefined && isLiteral(folder));
  const place = followed ? start.in(moves[0]?.[1] ?? ".") : undefined;
  for (const [first = "", ...args] of line.commands) {
    const program = programName(first);
    actions.push(commandAction(program, args), ...(place ? fileEffects(program, args, place) : []));
  }
  const redirected = line.writes.filter((path) => isLiteral(path) && !isDevice(path));
  return [...actions, ...(place ? redirected.map((path) => place.write(path)) : [])];
}
