import { forEachChild, parse, type SyntaxNode } from "unbash";

const SHELLS = new Set(["sh", "bash", "dash", "zsh", "ksh"]);
const MAX_NESTING = 16;

/** Programs that run the rest of their line: the options that take a value, and the operands before the command. */
const WRAPPERS = new Map<string, { valued?: string[]; operands?: number }>(
  Object.entries({
    builtin: {},
    bunx: { valued: ["-p", "--package"] },
    c8: { valued: ["-r", "--reporter"] },
    command: {},
    corepack: {},
    "cross-env": {},
    doas: { valued: ["-u"] },
    dotenv: { valued: ["-e", "-v", "-c"] },
    env: { valued: ["-u", "--unset", "-C", "--chdir"] },
    exec: { valued: ["-a"] },
    nice: { valued: ["-n", "--adjustment"] },
    nohup: {},
    npx: { valued: ["-p", "--package", "-w", "--workspace", "--prefix"] },
    nyc: { valued: ["-r", "--reporter"] },
    setsid: {},
    stdbuf: { valued: ["-i", "-o", "-e"] },
    sudo: { valued: ["-u", "--user", "-g", "--group", "-D", "--chdir", "-p"] },
    time: { valued: ["-f", "-o"] },
    timeout: { valued: ["-s", "--signal", "-k", "--kill-after"], operands: 1 },
    xargs: { valued: ["-I", "-n", "-P", "-L", "-d", "-a", "-E", "-s"] },
  }),
);

/** `git` for `/usr/bin/git` and for `C:\Git\git.exe`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.replace(/\.(exe|cmd|bat)$/i, "");
}

/** Words are unquoted, and variables stay as written. */
export interface ShellLine {
  /** Every command that the line would run, in order. */
  commands: string[][];
  /** The commands that only run another: `sudo git push` is here, and `git push` is in `commands`. */
  wrappers: string[][];
  /** The files that output is redirected to. */
  writes: string[];
}

export function simpleCommands(commandLine: string): string[][] | undefined {
  return parseShell(commandLine)?.commands;
}

/** What a line would do, or `undefined` if it cannot be parsed. */
export function parseShell(commandLine: string): ShellLine | undefined {
  const line: ShellLine = { commands: [], wrappers: [], writes: [] };
  let readable = true;

  function visit(node: SyntaxNode, depth: number): void {
    if (node.type === "Script" && node.errors?.length) readable = false;
    forEachChild(node, (child) => visit(child, depth));
    if (node.type === "Redirect" && node.target && node.operator.includes(">")) {
      const duplicatesStream = node.operator === ">&" && /^(\d+-?|-)$/.test(node.target.value);
      if (!duplicatesStream) line.writes.push(node.target.value);
    }
    if (node.type !== "Command" || !node.name) return;
    const input = node.redirects.map((redirect) => {
      if (redirect.type === "HereDoc") return redirect.body.text;
      return redirect.type === "HereString" ? redirect.target?.value : undefined;
    });
    const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    add([node.name.value, ...args], depth, input.find(Boolean));
  }

  function add(words: string[], depth: number, input?: string): void {
    if (depth > MAX_NESTING) readable = false;
    if (!readable || words.length === 0) return;
    const script = inlineScript(words, input);
    const wrapped = wrappedCommand(words);
    const wraps = script !== undefined || (wrapped.length > 0 && programName(words[0] ?? "") !== "find");
    (wraps ? line.wrappers : line.commands).push(words);
    if (script === undefined) add(wrapped, depth + 1, input);
    else visit(parse(script), depth + 1);
  }

  visit(parse(commandLine), 0);
  return readable ? line : undefined;
}

/** The shell text that a command is given to run. */
function inlineScript([first = "", ...args]: string[], input: string | undefined): string | undefined {
  const program = programName(first);
  const after = (option: RegExp): string[] | undefined => {
    const at = args.findIndex((arg) => option.test(arg));
    return at < 0 ? undefined : args.slice(at + 1);
  };
  if (program === "eval" || program === "cross-env-shell") return args.join(" ");
  if (SHELLS.has(program)) {
    const operand = (words: string[]): string | undefined => words.find((word) => !word.startsWith("-"));
    return operand(after(/^-[a-z]{0,8}c[a-z]{0,8}$/) ?? []) ?? (operand(args) === undefined ? input : undefined);
  }
  if (program === "env" && /^(-S|--split-string)$/.test(args[0] ?? "")) return args.slice(1).join(" ");
  if (program === "npx" && /^(-c|--call)$/.test(args[0] ?? "")) return args[1];
  return program === "cmd" ? after(/^\/c$/i)?.join(" ") : undefined;
}

function wrappedCommand([first = "", ...args]: string[]): string[] {
  const program = programName(first);
  if (program === "find") {
    const start = args.findIndex((arg) => /^-(exec|ok)(dir)?$/.test(arg));
    const end = args.findIndex((arg, at) => at > start && (arg === ";" || arg === "+"));
    return start < 0 ? [] : args.slice(start + 1, end < 0 ? undefined : end);
  }
  const wrapper = WRAPPERS.get(program);
  const onlyLooksUp = program === "command" && /^-[vV]$/.test(args[0] ?? "");
  if (!wrapper || onlyLooksUp) return [];
  let at = 0;
  while (/^(-|\w+=)/.test(args[at] ?? "")) {
    at += wrapper.valued?.includes(args[at] ?? "") && args[at + 1] !== "--" ? 2 : 1;
  }
  return args.slice(at + (wrapper.operands ?? 0));
}
