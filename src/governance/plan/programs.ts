import { programName } from "../../core/shell.ts";

/** What a simple command is for, which says what its exit code means. */
export type Purpose =
  /** Prints a text, or does nothing. */
  | "message"
  /** Prepares or tidies up, or prints something for a reader. Its exit code says nothing of the work. */
  | "chore"
  | "search"
  /** Looks at files, and runs none of the project's code. */
  | "inspect"
  | "tests"
  /** A compiler or a linter, which prints little when all is well. */
  | "lint"
  | "build"
  | "server"
  | "other";

const BY_PROGRAM: [Purpose, RegExp][] = [
  ["message", /^(echo|printf|true|:)$/],
  ["chore", /^(rm|mkdir|cp|mv|touch|chmod|kill|pkill|killall|sleep|wait|trap|export|source|\.|set|unset|pwd|date)$/],
  ["search", /^([ef]?grep|rg)$/],
  ["inspect", /^(test|\[|ls|cat|head|tail|wc|diff|cmp|stat|file|find|git|jq|sed|awk|cd|pushd|popd|exit|false|which)$/],
];
const BY_WORD: [Purpose, RegExp][] = [
  ["tests", /^((tests?)(:.*)?|vitest|jest|mocha|ava|pytest|unittest|rspec|phpunit|--test)$/],
  ["lint", /^((lint|type-?check|check)(:.*)?|tsc|vue-tsc|eslint|biome|mypy|pyright|ruff|analyze|vet|clippy|--check)$/],
  ["build", /^(build|compile)(:.*)?$/],
];
const STARTS_SERVER = /^((npm|yarn|pnpm|bun)( run)?( \S+)?|next|vite|astro|nuxt) (dev|start|serve)( |$)| --watch( |$)/;
const ONLY_LISTS = /^git (status|log|show|branch)\b|^git diff\b(?!.*--(exit-code|quiet|check))|^find (?!.*-exec)/;
const RUNS_NO_TESTS = /^(install|add|--collect-only|--co|--list|--listTests|--no-run)$/;

export const TEST_FILE = /(^|[/._-])(tests?|specs?|t)[/._-](.*\.)?[a-z]+$|Tests?\.\w+$/;

/** `words` is a command without its wrappers, such as `npx`. */
export function purposeOf([first = "", ...args]: readonly string[]): Purpose {
  const words = [programName(first), ...args];
  const [program = ""] = words;
  if (ONLY_LISTS.test(words.join(" "))) return "chore";
  const known = BY_PROGRAM.find(([, pattern]) => pattern.test(program));
  if (known) return known[0];
  if (STARTS_SERVER.test(words.join(" "))) return "server";
  if (args.some((arg) => RUNS_NO_TESTS.test(arg))) return "other";
  const named = words.map((word) => BY_WORD.find(([, pattern]) => pattern.test(word))).find(Boolean);
  return named?.[0] ?? ([first, ...args].some((word) => !/\s/.test(word) && TEST_FILE.test(word)) ? "tests" : "other");
}

/** A tool whose exit code is its verdict on the project. */
export const isChecker = (purpose: Purpose): boolean => ["tests", "lint", "build"].includes(purpose);
