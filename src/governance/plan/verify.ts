import { simpleCommands } from "../../core/shell.ts";
import { type RedTask, type Verdict, withVerdict } from "./exit-code.ts";
import { inProject, type ProjectPaths } from "./folders.ts";
import { elementsIn, shellText, textOf } from "./markup.ts";
import { isChecker, purposeOf } from "./programs.ts";
import { commandFor, sentenceStart } from "./sentence.ts";
import { withoutTypos } from "./typos.ts";

export interface VerifyCommand extends Verdict {
  /** The line as the plan has it. */
  written: string;
}

/** A task's `<verify>`, split into what the harness can run and what only a reader can judge. */
export interface Verification {
  commands: VerifyCommand[];
  prose?: string;
}

/** Scripts that have yet to be read for their meaning. */
interface Parts {
  scripts: string[];
  prose: (string | undefined)[];
}

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const PROGRAMS = wordSet(`! [ [[ bash bun bundle bunx cargo cat cd cmp curl dart deno diff docker dotnet echo eslint
  exit false find flutter forge git go gradle grep head jest jq ls make mvn node npm npx php pnpm poetry pytest python
  python3 rg ruby ruff sh source swift test true tsc uv vitest wc yarn`);
/** All that may stand beside a quoted command if its exit code is to be the whole verdict. */
const SUCCESS_WORDS = wordSet(`0 all and both build builds clean cleanly code compile compiles complete completes error
  errors exit exits green must no pass passes run should succeed succeeds successfully tests with without`);
const SUCCESS_ENDING = / (passes|succeeds|should pass|exits (with )?(code )?0)\.?$/;
const NEVER_ENDS = /^go run |[^&]&$/;
const SETS_STATE = /^(cd|export|source|set|\.)\s|^\w+=\S*$|^\w+=["$]|\$\?|[^&]&$/;
const NO_SCRIPT = /^(MISSING|N\/A|none|manual)\b|^\p{Lu}\p{Ll}+([ ,:]|-\p{Lu})/u;

function startsLikeCommand(line: string): boolean {
  const [first = "", second = ""] = line.split(/\s+/).filter((word) => !/^\w+=/.test(word));
  const isCompound =
    /^(if .*; then .*fi|for \w+ in .*; do .*done|\(\w.*\).*)$/.test(line) && !/^\((?!cd |np[mx] )/.test(line);
  return (
    isCompound ||
    PROGRAMS.has(first) ||
    /^\.\.?\//.test(first) ||
    (/^[a-z][\w-]*$/.test(first) && /^--?\w/.test(second))
  );
}

/** A line's command, and whether words follow it that the exit code does not settle. */
function readLine(whole: string, project: ProjectPaths): { command?: string; hasProse: boolean } {
  const line = withoutTypos(whole).replace(SUCCESS_ENDING, "");
  const remark = / \((?=\p{L})[^()]*\)\.?$/u.exec(line);
  const end =
    sentenceStart(line.slice(0, remark?.index), project) ?? (simpleCommands(line) ? undefined : remark?.index);
  if (end === undefined) return simpleCommands(line) ? { command: line, hasProse: false } : { hasProse: true };
  return { command: commandFor(line.slice(0, end).trim(), line.slice(end)), hasProse: true };
}

/** A line of free text: a command, a sentence that starts with one, or "Run `npm test` - should pass". */
function readFreeLine(line: string, project: ProjectPaths): { commands: string[]; hasProse: boolean; isBare: boolean } {
  const isCommand = (text: string): boolean => startsLikeCommand(text) && !NEVER_ENDS.test(text);
  if (isCommand(line)) {
    const { command, hasProse } = readLine(line, project);
    return { commands: command ? [command] : [], hasProse, isBare: true };
  }
  const parts = line.split("`");
  const quoted = parts.filter((_, at) => at % 2 === 1);
  const beside = parts.filter((_, at) => at % 2 === 0).join(" ");
  const words = beside.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const runs = (text: string): boolean => isCommand(text) && !readLine(text, project).hasProse;
  if (quoted.length > 0 && words.every((word) => SUCCESS_WORDS.has(word)) && quoted.every(runs)) {
    return { commands: quoted, hasProse: false, isBare: false };
  }
  const [before = "", first = "", ...after] = parts;
  const opens =
    /^(run( tests)?:? *|.*\b(pass(es)?|succeeds|compiles): *)?$/i.test(before) && runs(first) && runsChecker(first);
  const command = opens ? commandFor(first, [...after, before].join(" ")) : undefined;
  return { commands: command ? [command] : [], hasProse: true, isBare: false };
}

const runsChecker = (line: string): boolean => !!simpleCommands(line)?.some((words) => isChecker(purposeOf(words)));

/** Each line is its own command, with its own finding, unless the lines only make sense together. */
function scriptsOf(script: string): string[] {
  const lines = script.split("\n").map((line) => line.trim());
  const commands = lines.filter((line) => line && !line.startsWith("#"));
  const standsAlone = (line: string): boolean =>
    !SETS_STATE.test(line) && !/\\$|<</.test(line) && !!simpleCommands(line);
  return commands.length < 2 || commands.every(standsAlone) ? commands : [script];
}

const unfenced = (text: string): string => text.replace(/^[ \t]*```\w*[ \t]*$/gm, "").trim();

function readMarked(text: string, project: ProjectPaths): Parts {
  const script = unfenced(text).replace(/^`([^`]*)`$/, "$1");
  if (/^(MISSING|N\/A|none|manual)\b/i.test(script)) return { scripts: [], prose: [script] };
  if (NO_SCRIPT.test(script) || /^([-*]|\d+\.) |^`/.test(script)) return readFree(script, project);
  const parts: Parts = { scripts: [], prose: [] };
  for (const each of scriptsOf(withoutTypos(script))) {
    const isWhole = each.includes("\n") && simpleCommands(each);
    const { command, hasProse } = isWhole
      ? { command: each, hasProse: false }
      : NO_SCRIPT.test(each)
        ? { command: undefined, hasProse: true }
        : readLine(each, project);
    if (command) parts.scripts.push(command);
    if (hasProse) parts.prose.push(each);
  }
  return parts;
}

function readFree(text: string, project: ProjectPaths): Parts {
  const lines = unfenced(text)
    .split("\n")
    .map((line) => line.trim().replace(/^([-*$]|\d+\.) +(\[[ x]\] +)?/, ""))
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => readFreeLine(line, project));
  const prose = lines.some(({ hasProse }) => hasProse) ? [text] : [];
  if (lines.every(({ isBare, commands }) => isBare && commands.length > 0)) {
    return { scripts: scriptsOf(lines.flatMap(({ commands }) => commands).join("\n")), prose };
  }
  // The prose around a bare line may say "expect no match", or where to run it. Around a test run it seldom does.
  const isSafe = (command: string): boolean => runsChecker(command) && !/^\s*cd [^&]*$|\bfail|\bRED\b/im.test(text);
  return { scripts: lines.flatMap(({ commands, isBare }) => (isBare ? commands.filter(isSafe) : commands)), prose };
}

/** In doubt a line is prose: running a sentence or a server would fail honest work, and a line with no verdict would pass any. */
export function readVerify(inner: string, project: ProjectPaths, red?: RedTask): Verification {
  const elements = elementsIn(inner);
  const marked = elements.filter(({ name }) => name === "automated" || name === "command");
  const others = elements.filter((element) => !marked.includes(element)).map(({ name }) => textOf(elements, name));
  const parts =
    marked.length > 0
      ? [...marked.map((element) => readMarked(shellText(element.inner), project)), { scripts: [], prose: others }]
      : [readFree(shellText(inner), project)];

  const prose = parts.flatMap((part) => part.prose);
  const commands: VerifyCommand[] = [];
  for (const written of new Set(parts.flatMap(({ scripts }) => scripts))) {
    const verdict = withVerdict(inProject(written, project), red);
    if (verdict) commands.push({ written, ...verdict });
    else if (!prose.some((text) => text?.includes(written))) prose.push(written);
  }
  return { commands, prose: prose.filter(Boolean).join("\n") || undefined };
}
