import { simpleCommands } from "../../core/shell.ts";
import { elementsIn, plainText, textOf } from "./markup.ts";

/** A task's `<verify>`, split into what the harness can run and what only a reader can judge. */
export interface Verification {
  commands: string[];
  prose?: string;
}

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const PROGRAMS = wordSet(`! [ [[ bash bun bundle bunx cargo cat cd cmp curl dart deno diff docker dotnet echo eslint
  exit false find flutter forge git go gradle grep head jest jq ls make mvn node npm npx php pnpm poetry pytest python
  python3 rg ruby ruff sh swift test true tsc uv vitest wc yarn`);
/** Unquoted, these show a sentence that merely starts like a command: `make sure …`, `curl … returns 200`. */
const SENTENCE_WORDS = wordSet(`and are compiles contains displays exists exits fails for has in is it must outputs
  passes prints reports returns runs should shows succeeds sure that the to with without works - -> => → — –`);
/** All that may stand beside a quoted command if its exit code is to be the whole verdict. */
const SUCCESS_WORDS = wordSet(`0 all and both build builds clean cleanly code compile compiles complete completes error
  errors exit exits green must no pass passes run should succeed succeeds successfully tests with without`);
const SUCCESS_ENDING = / (passes|succeeds|should pass|exits (with )?(code )?0)\.?$/;
const NEVER_ENDS =
  /^(npm|yarn|pnpm|bun|npx)( run)? (\S+ )?(dev|start|serve)\b(?![:/.-])| --watch(\s|$)|^go run |[^&]&$/;
const SETS_STATE = /^(cd|export|source|set|\.)\s|^\w+=\S*$|^\w+=["$]/;

function isCommand(line: string): boolean {
  const bare = line.replace(/"[^"]*"|'[^']*'/g, "''").replace(/\s#.*/, "");
  const words = bare.split(/\s+/).filter((word) => !/^\w+=/.test(word));
  const [first = "", second = ""] = words;
  const starts =
    PROGRAMS.has(first) || /^\.\.?\//.test(first) || (/^[a-z][\w-]*$/.test(first) && /^--?\w/.test(second));
  const isSearchTerm = (at: number): boolean => words[at - 2] === "grep" && /^-\w/.test(words[at - 1] ?? "");
  const isSentence = words.some((word, at) => SENTENCE_WORDS.has(word.replace(/[.,]$/, "")) && !isSearchTerm(at));
  return starts && !isSentence && simpleCommands(line) !== undefined;
}

/** The commands of a line such as "Run `npm test` - should pass". */
function quotedCommands(line: string): string[] {
  const parts = line.split("`");
  const quoted = parts.filter((_, at) => at % 2 === 1);
  const beside = parts.filter((_, at) => at % 2 === 0).join(" ");
  const words = beside.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const runs = (command: string): boolean => isCommand(command) && !NEVER_ENDS.test(command);
  return words.every((word) => SUCCESS_WORDS.has(word)) && quoted.every(runs) ? quoted : [];
}

/** Each line is its own command, so that an early failure counts, unless the lines only make sense together. */
function scriptCommands(script: string): string[] {
  const lines = script.split("\n").map((line) => line.trim());
  const commands = lines.filter((line) => line && !line.startsWith("#"));
  if (commands.length < 2) return commands;
  const standsAlone = (line: string): boolean =>
    !SETS_STATE.test(line) && !/\\$|<</.test(line) && !!simpleCommands(line);
  return commands.every(standsAlone) ? commands : [`set -e\n${script}`];
}

const unfenced = (text: string): string => text.replace(/^[ \t]*```\w*[ \t]*$/gm, "").trim();

/** In doubt a line is prose: running a sentence, or a server, would fail honest work. */
export function readVerify(inner: string): Verification {
  const parts = elementsIn(inner);
  const marked = parts.filter(({ name }) => name === "automated" || name === "command");
  if (marked.length > 0) {
    const scripts = marked.map((part) => unfenced(plainText(part.inner)).replace(/^`([^`]*)`$/, "$1"));
    const isScript = (script: string): boolean => !/^(MISSING|N\/A|none|manual)\b/i.test(script);
    const others = parts.filter((part) => !marked.includes(part)).map(({ name }) => textOf(parts, name));
    const prose = [...scripts.filter((script) => !isScript(script)), ...others].join("\n").trim();
    return { commands: scripts.filter(isScript).flatMap(scriptCommands), prose: prose || undefined };
  }
  const text = plainText(inner);
  const lines = unfenced(text)
    .split("\n")
    .map((line) => line.trim().replace(/^([-*$]|\d+\.) +/, ""))
    .filter((line) => line && !line.startsWith("#"));
  const bare = lines.map((line) => line.replace(SUCCESS_ENDING, ""));
  if (bare.every((line) => isCommand(line) && !NEVER_ENDS.test(line)))
    return { commands: scriptCommands(bare.join("\n")) };
  const quoted = lines.map(quotedCommands);
  return { commands: quoted.flat(), prose: quoted.some((commands) => commands.length === 0) ? text : undefined };
}
