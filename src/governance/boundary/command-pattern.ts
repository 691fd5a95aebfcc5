import { programName } from "../../core/shell.ts";

export const PACKAGE_MANAGERS = new Set(["npm", "yarn", "pnpm", "bun"]);
const SUBCOMMAND_ALIASES = new Map(Object.entries({ i: "install", "run-script": "run" }));
const TAKES_VALUE = /^(--prefix|--cwd|--dir|-C|--filter|-F|--workspace|--registry)$/;

const isOption = (word: string): boolean => word.startsWith("-");

function wildcardMatch(pattern: string, word: string): boolean {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  if (tail === undefined) return word === pattern;
  let at = word.startsWith(head) ? head.length : -1;
  for (const part of parts) {
    const found = at < 0 ? -1 : word.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && word.slice(at).endsWith(tail);
}

/** The pattern's operands must begin the command's, and its options may stand anywhere. `*` is any text. */
export function wordsMatch(pattern: string[], words: string[]): boolean {
  const wanted = pattern.filter((word) => !isOption(word));
  if (wanted.at(-1) === "*") wanted.pop();
  const operands = words.filter((word) => !isOption(word));
  return (
    wanted.every((part, at) => at < operands.length && wildcardMatch(part, operands[at] ?? "")) &&
    pattern.filter(isOption).every((option) => words.some((word) => wildcardMatch(option, word)))
  );
}

/** The ways to say the same to a package manager: `npm i` is `npm install`, and `yarn run x` is `yarn x`. */
function spellings(program: string, args: string[]): string[][] {
  if (!PACKAGE_MANAGERS.has(program)) return [args];
  const takesValue = (word = ""): boolean => TAKES_VALUE.test(word) || (program === "npm" && word === "-w");
  const options = args.filter(isOption);
  const operands = args.filter((word, at) => !isOption(word) && !takesValue(args[at - 1]));
  const installs = program === "yarn" && !options.some((option) => /^(-v|-h|--version|--help)$/.test(option));
  const [first = installs ? "install" : "", ...rest] = operands[0] === "workspace" ? operands.slice(2) : operands;
  const subcommand = SUBCOMMAND_ALIASES.get(first) ?? first;
  return [args, [subcommand, ...rest, ...options], ...(subcommand === "run" ? [[...rest, ...options]] : [])];
}

/** Whether a command is one that `npm install`, `yarn hardhat:*` or `docker *` stands for. */
export function commandMatches(pattern: string, [first = "", ...args]: string[]): boolean {
  const [wanted = "", ...rest] = pattern.trim().split(/\s+/);
  const program = programName(first);
  return (
    wildcardMatch(programName(wanted), program) && spellings(program, args).some((words) => wordsMatch(rest, words))
  );
}
