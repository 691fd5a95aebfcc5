import { simpleCommands } from "../../core/shell.ts";
import type { ProjectPaths } from "./folders.ts";
import { isChecker, purposeOf } from "./programs.ts";

/** Unquoted, these show a sentence that merely starts like a command: `make sure …`, `curl … returns 200`. */
const SENTENCE_WORD =
  /^(and|are|for|has|in|is|it|must|should|sure|that|the|to|with|without|works|(compile|complete|confirm|contain|display|exist|exit|fail|find|include|list|output|print|produce|report|return|run|show|succeed|validate|yield)s|(pass|match|verifi)es|-+|[-=]>|[→—–])[.,:]?$/;
const TAKES_FILES = /^([ef]?grep|rg|ls|cat|head|tail|wc|diff)$/;
const PLAIN_WORD = /^\p{L}+[.,:]?$/u;
const GRAMMAR = /^(for|while|until|if|then|else|elif|do|done|fi|case|echo|printf)$/;
/** A quoted string, an operator, or a bare word. */
const TOKEN = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[<>]&|[^\s"'|&;\\])+|[|&;]+/gs;

/** Where a line stops being a command and goes on as a sentence, if it does. */
export function sentenceStart(line: string, project: ProjectPaths): number | undefined {
  const tokens = [...line.matchAll(TOKEN)];
  const comment = tokens.findIndex(([text]) => text.startsWith("#"));
  const uncommented = comment < 0 ? tokens : tokens.slice(0, comment);
  // Words can only trail the last command, and a `for … in` before it is no sentence.
  const command = uncommented.slice(uncommented.findLastIndex(([text]) => /^[|&;]+$/.test(text)) + 1);
  const last = command.slice(command.findIndex(([text]) => !/^\w+=/.test(text)));
  const words = last.map(([text]) => text);
  const [program = ""] = words;
  if (GRAMMAR.test(program)) return undefined;

  const operands = words.flatMap((word, at) => (at > 0 && !/^-\w|^--\w|^\d+$/.test(word) ? [at] : []));
  const pattern = /grep$|^rg$/.test(program) ? operands[0] : undefined;
  const isStray = (at: number): boolean =>
    at !== pattern && PLAIN_WORD.test(words[at] ?? "") && !project.has(words[at] ?? "");
  const strays = words.findLastIndex((_, at) => at === 0 || !isStray(at)) + 1;
  const byWord = words.findIndex((word, at) => {
    if (at === 0 || at === pattern || !SENTENCE_WORD.test(word) || project.has(word)) return false;
    // `npm test -- reports` names a test, and `cat -` reads its input.
    if (words[at - 1] === "--" || (/^(run|-[a-zA-Z])$/.test(words[at - 1] ?? "") && at === words.length - 1))
      return false;
    if (word === "--")
      return !/^(npm|pnpm|yarn|git|cargo)$/.test(program) && words.length - strays > 1 && strays === at + 1;
    return word !== "-" || PLAIN_WORD.test(words[at + 1] ?? "");
  });
  if (byWord > 0) return last[byWord]?.index;
  // Whatever the words are: a program that reads files is not given several that do not exist, after one that does.
  const followsArgument = strays > 1 && !PLAIN_WORD.test(words[strays - 1] ?? "");
  // `npm --prefix web run build`
  if (words.slice(strays, strays + 2).some((word) => /^(run|exec|test|build)$/.test(word))) return undefined;
  const most = TAKES_FILES.test(program) || program === "test" ? 1 : followsArgument ? 2 : 4;
  return words.length - strays > most ? last[strays]?.index : undefined;
}

const FAILS = /^\W*((should|must|is expected to|will) )?fail(s|ing)?\b(?! (if|when|on|for)\b)|^\W*(is |are )?RED\b/i;
const HEDGED =
  /\b(fail\w*|red|only|except|expected|(pre-?)?existing|unrelated|if|once|after|may|might|or|new|related)\b/i;
const PLAINLY_PASSES = /\b(no|zero|0|without) failures|\b(new|existing) tests (should )?(still )?pass/gi;
const DENIES =
  /\d|n't|\b(no|not|none|nothing|zero|empty|absent|gone|removed|deleted|replaced|without|longer|one|two|three|once|twice)\b/i;

/** The command that stands for "`command` `claim`", where the claim is about its exit code. */
export function commandFor(command: string, claim: string): string | undefined {
  const words = simpleCommands(command)?.at(-1) ?? [];
  const purpose = purposeOf(words);
  if (purpose === "tests" && FAILS.test(claim)) return command.replace(/^((?:cd [^&]*&& *)?)/, "$1! ");
  if (HEDGED.test(claim.replace(PLAINLY_PASSES, ""))) return undefined;
  if (isChecker(purpose)) return command;
  const hasFile = words.slice(purpose === "search" ? 2 : 1).some((word) => /[./]/.test(word));
  return /^(\w*grep|rg|ls|test)$/.test(words[0] ?? "") && hasFile && !DENIES.test(claim) ? command : undefined;
}
