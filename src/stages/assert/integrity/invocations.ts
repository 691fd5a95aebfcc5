import { programName } from "../../../core/shell.ts";

/** What one command asks a package manager or a task runner to run. */
export interface Invocation {
  /** Script names, or globs of them. */
  scripts: string[];
  /** Command lines that it runs itself. */
  lines: string[];
  /** The folder that it moves to first. */
  dir?: string;
  /** The workspaces that it runs in. With none, it runs in the package that owns the folder. */
  workspaces: string[];
  /** `yarn tsc`: with no script of that name, a dependency's program runs instead, as this command. */
  orProgram?: string[];
  installs?: boolean;
}

const INSTALL_SCRIPTS = ["install", "prepare"];
const DIR_OPTIONS = ["--cwd", "--prefix", "-C", "--dir"];
const SELECT_OPTIONS = ["--workspace", "--filter", "-F", "--scope", "--include", "--from", "--projects"];
const ALL_OPTIONS = ["--workspaces", "-ws", "--ws", "-r", "--recursive"];
const OTHER_VALUED = [
  "--exclude",
  "--jobs",
  "-j",
  "--loglevel",
  "--reporter",
  "--concurrency",
  "--workspace-concurrency",
];
const NPM_ALIASES: Record<string, string> = { t: "test", tst: "test", test: "test", start: "start", stop: "stop" };

export function invocationOf([first = "", ...args]: string[]): Invocation | undefined {
  const program = programName(first).replace(/(?<=.)@.*/, "");
  const plain = args.filter((arg) => !arg.startsWith("-"));
  const here = { scripts: [], lines: [], workspaces: [] };
  if (/^(npm|yarn|yarnpkg|pnpm|bun)$/.test(program)) return packageManager(program, args);
  if (/^(turbo|lerna|nx)$/.test(program)) return taskRunner(program, args);
  if (/^(run-s|run-p|npm-run-all2?)$/.test(program)) return { ...here, scripts: plain.map(firstWord) };
  if (program === "node" && args[0] === "--run") return { ...here, scripts: plain.slice(0, 1) };
  if (/^(concurrently|conc|start-server-and-test|start-test)$/.test(program)) {
    const scripts = plain.map((arg) => firstWord(arg.replace(/^(npm|yarn|pnpm|bun|node):/, "")));
    return { ...here, scripts, lines: plain.filter((arg) => arg.includes(" ")) };
  }
  return undefined;
}

const firstWord = (text: string): string => text.split(" ")[0] ?? "";

/** Parts a command's options from its operands. `stopsAt` says where the rest belongs to the script. */
function readOptions(args: string[], selects: string[], stopsAt: (operands: string[]) => boolean) {
  const found = { operands: [] as string[], rest: [] as string[], workspaces: [] as string[], all: false };
  let dir: string | undefined;
  let at = 0;
  for (; at < args.length && args[at] !== "--" && !stopsAt(found.operands); at++) {
    const [option = "", ...attached] = (args[at] ?? "").split("=");
    const value = (): string => (attached.length > 0 ? attached.join("=") : (args[++at] ?? ""));
    if (!option.startsWith("-")) found.operands.push(args[at] ?? "");
    else if (DIR_OPTIONS.includes(option)) dir = value();
    else if (selects.includes(option)) found.workspaces.push(value());
    else if (ALL_OPTIONS.includes(option)) found.all = true;
    else if (OTHER_VALUED.includes(option)) value();
  }
  return { ...found, dir, rest: args.slice(args[at] === "--" ? at + 1 : at) };
}

function packageManager(manager: string, args: string[]): Invocation {
  // How many operands come before the script's name: `workspace <name>`, `workspaces foreach`, `run`.
  const scopeLength = ([first, second]: string[]): number =>
    first === "workspace" || (first === "workspaces" && second === "foreach") ? 2 : Number(first === "workspaces");
  const nameAt = (operands: string[]): number =>
    scopeLength(operands) + Number(/^(run|run-script|exec|dlx|x)$/.test(operands[scopeLength(operands)] ?? ""));
  const selects = manager === "npm" ? [...SELECT_OPTIONS, "-w"] : SELECT_OPTIONS;
  const read = readOptions(args, selects, (operands) => manager !== "npm" && operands.length > nameAt(operands));
  const { operands, rest, dir } = read;
  const all = read.all || operands[0] === "workspaces";
  const named = operands[0] === "workspace" ? operands.slice(1, 2) : read.workspaces;
  const scope = { dir, workspaces: named.length === 0 && all ? ["*"] : named, scripts: [], lines: [] };
  const [verb = manager.startsWith("yarn") ? "install" : "", name = ""] = [
    operands[scopeLength(operands)],
    operands[nameAt(operands)],
  ];
  const command = [...operands.slice(nameAt(operands)), ...rest];
  if (/^(install|i|ci|clean-install)$/.test(verb)) return { ...scope, scripts: INSTALL_SCRIPTS, installs: true };
  if (/^(exec|dlx|x)$/.test(verb)) return { ...scope, orProgram: command };
  if (manager !== "npm") return { ...scope, scripts: [name === "t" ? "test" : name], orProgram: command };
  return { ...scope, scripts: [verb.startsWith("run") ? name : (NPM_ALIASES[verb] ?? "")] };
}

function taskRunner(runner: string, args: string[]): Invocation {
  const { operands, workspaces, dir } = readOptions(args, runner === "nx" ? [] : SELECT_OPTIONS, () => false);
  const attached = args.flatMap((arg) => /^(?:--targets?|-t)=(.*)/.exec(arg)?.[1] ?? []);
  const tasks = [...operands, ...attached].flatMap((task) => task.split(",")).filter((task) => task !== "run");
  // `web#build` in Turborepo and `web:build` in Nx name one workspace's task.
  const scripts = tasks.flatMap((task) => [task, task.slice(task.indexOf(runner === "nx" ? ":" : "#") + 1)]);
  return { dir, workspaces: workspaces.length > 0 ? workspaces : ["*"], scripts, lines: [] };
}
