import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { programName, simpleCommands } from "../../../core/shell.ts";
import { singleQuoted } from "../../../core/text.ts";
import type { Tree } from "../project-files.ts";
import { type Invocation, invocationOf } from "./invocations.ts";
import { type Package, type Packages, parseConfig } from "./packages.ts";

export interface ScriptCall {
  owner: Package;
  script: string;
  /** `hook`: it runs only because its name is `pre…` or `post…`, or that of an install step. */
  role: "called" | "hook";
  /** Absent if the package has no such script. */
  body?: string;
}

export interface FileCall {
  words: string[];
  dir: string;
  /** The package scripts that lead to it. */
  via: string[];
}

/** Everything that a command line runs, in one version of the project. */
export interface Reach {
  scripts: Map<string, ScriptCall>;
  /** Project files that are run as programs. */
  files: Map<string, FileCall>;
  /** The commands that do the work themselves, and not through a package manager or a task runner. */
  calls: string[][];
  /** Programs that are looked up on PATH. */
  programs: Set<string>;
  dirs: Set<string>;
}

const INTERPRETERS = /^(node|tsx|ts-node|bun|deno|zx|sh|bash|zsh|python3?|source|\.)$/;
const SCRIPT_FILE = /\.([cm]?[jt]s|sh|bash|py)$/;
const tasksSchema = z.record(z.string(), z.object({ dependsOn: z.array(z.string()).default([]) })).catch({});
const turboSchema = z.object({ tasks: tasksSchema, pipeline: tasksSchema });

export function reachOf(commandLine: string, tree: Tree, packages: Packages): Reach {
  const reach: Reach = { scripts: new Map(), files: new Map(), calls: [], programs: new Set(), dirs: new Set() };

  function runLine(line: string, start: string, via: string[]): void {
    // The end of a subshell is not visible here, so after a `cd` both folders remain possible.
    let dirs = [start];
    for (const words of simpleCommands(line) ?? []) {
      if (words[0] !== "cd" && words[0] !== "pushd") {
        runCommand(words, dirs, via);
      } else {
        const target = words[1] ?? ".";
        const options = dirs.map((dir) => posix.join(dir, target).replace(/(?<=.)\/$/, ""));
        const moved = options.find((dir) => packages.owning(dir)?.dir === dir) ?? options[0] ?? start;
        dirs = line.includes("(") ? [moved, start] : [moved];
      }
    }
  }

  function runCommand(words: string[], dirs: string[], via: string[]): void {
    const [program = "", ...args] = words;
    const invocation = invocationOf(words);
    if (!program.includes("/")) reach.programs.add(program);
    if (!invocation) reach.calls.push(words);
    for (const dir of dirs) {
      reach.dirs.add(dir);
      if (invocation) invoke(invocation, dir, via, programName(program) === "turbo");
      const file = INTERPRETERS.test(programName(program)) ? args.find((arg) => SCRIPT_FILE.test(arg)) : undefined;
      if (file ?? program.includes("/")) runFile(posix.join(dir, file ?? program), { words, dir, via });
      if (program === "make") runFile(posix.join(dir, "Makefile"), { words, dir, via });
    }
  }

  function runFile(path: string, call: FileCall): void {
    if (reach.files.has(path) || path.includes("node_modules/")) return;
    reach.files.set(path, call);
    if (/\.(ba)?sh$/.test(path)) runLine(tree(path) ?? "", call.dir, call.via);
    // Every rule counts, whichever target is asked for.
    if (/(^|\/)Makefile$/.test(path))
      for (const [, line = ""] of (tree(path) ?? "").matchAll(/^\t[@+-]*(.+)/gm)) runLine(line, call.dir, call.via);
  }

  function invoke(invocation: Invocation, from: string, via: string[], isTurbo: boolean): void {
    const dir = posix.join(from, invocation.dir ?? ".").replace(/(?<=.)\/$/, "");
    const selected = invocation.workspaces.flatMap((selector) => packages.select(selector, dir));
    const own = invocation.workspaces.length === 0 || (isTurbo && selected.length === 0) ? [packages.owning(dir)] : [];
    const owners = [...own, ...selected, ...(invocation.installs ? packages.select("*", dir) : [])];
    const names = isTurbo ? withTurboDependencies(invocation.scripts, tree) : invocation.scripts;
    for (const line of invocation.lines) runLine(line, dir, via);
    for (const owner of owners.filter((found) => found !== undefined)) {
      const scripts = names.filter(Boolean).flatMap((name) => expand(name, owner));
      for (const script of scripts) {
        runScript(owner, `pre${script}`, "hook", via);
        runScript(owner, script, invocation.installs ? "hook" : "called", via);
        runScript(owner, `post${script}`, "hook", via);
      }
      const { orProgram } = invocation;
      if (orProgram && !scripts.some((script) => Object.hasOwn(owner.scripts, script))) {
        for (const words of simpleCommands(orProgram.map(singleQuoted).join(" ")) ?? [])
          runCommand(words, [owner.dir], via);
        // Yarn lets any workspace answer to a name that holds a colon.
        const elsewhere = packages.select("*", dir).filter((other) => other.scripts[names[0] ?? ""] !== undefined);
        if (names[0]?.includes(":") && elsewhere[0]) runScript(elsewhere[0], names[0], "called", via);
      }
    }
  }

  function runScript(owner: Package, script: string, role: ScriptCall["role"], via: string[]): void {
    const key = `${owner.dir}\0${script}`;
    if (reach.scripts.has(key)) return;
    const body = Object.hasOwn(owner.scripts, script) ? owner.scripts[script] : undefined;
    reach.scripts.set(key, { owner, script, role, body });
    if (body) runLine(body, owner.dir, [...via, script]);
  }

  runLine(commandLine, ".", []);
  return reach;
}

/** `lint:*` as npm-run-all reads it, with colons for slashes. */
function expand(name: string, owner: Package): string[] {
  if (!name.includes("*")) return [name];
  const matches = picomatch(name.replaceAll(":", "/"));
  return Object.keys(owner.scripts).filter((script) => matches(script.replaceAll(":", "/")));
}

function withTurboDependencies(names: string[], tree: Tree): string[] {
  const config = turboSchema.safeParse(parseConfig(tree("turbo.json"))).data;
  const tasks = new Map(Object.entries({ ...config?.pipeline, ...config?.tasks }));
  const all = new Set(names);
  for (const name of all) {
    for (const needed of tasks.get(name)?.dependsOn ?? []) all.add(needed.replace(/^\^|^[^#]*#/, ""));
  }
  return [...all];
}
