// A plan names folders as they were on its author's machine. The checks must look at the candidate, and nowhere else.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode, type Word } from "unbash";
import { programName } from "../../core/shell.ts";
import { singleQuoted } from "../../core/text.ts";
import { Edits } from "./edits.ts";

/** A verify line that must not run. The message completes "this task's verify line …". */
export class UnusableLine extends Error {}

const ABSOLUTE = /^(\/|~\/|\$\{?HOME\}?\/|[a-z]:\/)/i;
const SOMEONES_FOLDER = /^(\/(Users|home)\/[^/]+|\/mnt\/[a-z]|\/[a-z]|[a-z]:|\/root|\/workspaces?)\/[^.]/i;
const HOME = /^(~|\$\{?HOME\}?)\/[^.]/;
const SYSTEM = /^\/((dev|proc|sys|etc|usr|s?bin|lib)(\/|$)|(tmp|var\/tmp)?\/?$)/;

const slashed = (path: string): string => path.replaceAll("\\", "/").replace(/(?<=.)\/+$/, "");
const quote = (path: string): string => (/^[\w@%+=:,./*?-]+$/.test(path) ? path : singleQuoted(path));
const below = (root: string, path: string): string | undefined =>
  `${path}/`.startsWith(`${root}/`) ? path.slice(root.length + 1) || "." : undefined;

function checkoutOf(path: string): string | undefined {
  if (existsSync(join(path, ".git"))) return path;
  return dirname(path) === path ? undefined : checkoutOf(dirname(path));
}

/** The project's files as they are, and as the plan says that they will be. */
export class ProjectPaths {
  /** The names that the project's folder goes by, here and in this plan. */
  readonly roots = new Set<string>();
  /** The folder in which the plan says that its own `.planning` is. */
  private readonly home: string | undefined;
  private readonly planned = new Set<string>();

  constructor(
    readonly workspace: string,
    planned: readonly string[],
    planText = "",
  ) {
    this.roots.add(slashed(workspace));
    this.home = /^@((?:\/|[a-z]:\/).{1,300}?)\/\.planning\//im.exec(planText)?.[1];
    if (this.home) this.roots.add(this.home);
    for (const file of planned.filter((path) => !ABSOLUTE.test(path))) {
      for (let path = posix.normalize(file); path !== "."; path = posix.dirname(path)) this.planned.add(path);
    }
  }

  has(path: string): boolean {
    return this.planned.has(path) || existsSync(join(this.workspace, path));
  }

  /** The project's own path for an absolute one. `nearby` are relative paths that should be found from there. */
  locate(written: string, nearby: readonly string[] = []): string | undefined {
    const path = existsSync(written) ? slashed(realpathSync(written)) : written;
    for (const root of this.roots) {
      const inside = below(root, path) ?? below(root, written);
      if (inside) return inside;
    }
    const parts = written.split("/");
    const endings = parts.slice(2).map((_, at) => parts.slice(at + 2).join("/"));
    const named = parts.lastIndexOf(basename(this.workspace));
    const byName = named > 0 ? [parts.slice(named + 1).join("/") || "."] : [];
    const known = endings.filter((ending) => this.has(ending.replace(/\/[^/]*\*.*/, "")));
    const score = (folder: string): number => nearby.filter((word) => this.has(posix.join(folder, word))).length;
    const ranked = [...known.filter((ending) => ending.includes("/")), ...byName, ...known];
    const [best] = [...ranked, ...(nearby.length > 0 ? ["."] : [])].sort((a, b) => score(b) - score(a));
    if (best) this.roots.add(best === "." ? written : written.slice(0, -best.length - 1));
    return best;
  }

  isNeighbour(path: string): boolean {
    const isOurs = [...this.roots].some((root) => below(root, path));
    return !!this.home && !isOurs && posix.dirname(path) === posix.dirname(this.home);
  }

  /** Whether a relative path leads out of the repository. */
  isOutside(path: string): boolean {
    return !below(slashed(checkoutOf(this.workspace) ?? this.workspace), slashed(join(this.workspace, path)));
  }
}

/** The line, with every path of its author's checkout turned into one of the project's. */
export function inProject(line: string, project: ProjectPaths): string {
  const edits = new Edits(line);
  const commands: Command[] = [];
  const collect = (node: SyntaxNode): void => {
    if (node.type === "Command") commands.push(node);
    forEachChild(node, collect);
  };
  const script = parse(line);
  collect(script);
  // Backslashes in a Windows path are no escapes.
  const pathOf = ({ text, value }: Word): string =>
    slashed(/^["']?[a-z]:\\/i.test(text) ? text.replace(/["']/g, "") : value);
  const words = commands.flatMap(({ args }) => args).filter((arg) => arg.type === "Word");
  const nearby = words.map(pathOf).filter((word) => /^[\w.@-]+[./][\w./@-]+$/.test(word) && !word.startsWith(".."));

  /** The folder that the line has moved to, while that can be told. */
  let here: string | undefined = ".";
  let usesRoot = false;
  const from = (path: string, isUsedLater = false): string => {
    if (here === "." && !isUsedLater) return quote(path);
    usesRoot = true;
    return `"$project"/${quote(path)}`;
  };

  function move(command: Command, target: Word): void {
    const path = pathOf(target);
    const isMadeHere = words.some((word) => word.pos < target.pos && pathOf(word) === path) && path.includes("tmp");
    if (!ABSOLUTE.test(path) || SYSTEM.test(path) || isMadeHere) {
      here = here && !ABSOLUTE.test(path) && !/[$`~]|^-$/.test(path) ? posix.join(here, path) : undefined;
      if (here?.startsWith("..") && project.isOutside(here))
        throw new UnusableLine(`leaves the repository (cd ${path})`);
      return;
    }
    if (project.isNeighbour(path)) throw new UnusableLine(`goes to ${path}, which is another project`);
    const folder = project.locate(path, nearby) ?? ".";
    if (folder === ".") project.roots.add(path);
    const lead = /^\s*(&&|;|\n)\s*(?=\S)/.exec(line.slice(command.end));
    if (folder === "." && command.pos === 0 && lead) edits.replace({ pos: 0, end: command.end + lead[0].length }, "");
    else edits.replace(target, from(folder));
    here = folder;
  }

  function relocate(word: Word, isUsedLater = false): void {
    const [, option = "", path = ""] = /^(--?[\w-]+=)?(.*)$/s.exec(pathOf(word)) ?? [];
    if (!ABSOLUTE.test(path) || SYSTEM.test(path)) return;
    const isOurs = [...project.roots].some((root) => below(root, path));
    const checkout = path.startsWith("/") ? checkoutOf(path) : undefined;
    const isForeign =
      (checkout && checkout !== "/" && !/\/\./.test(checkout)) || (SOMEONES_FOLDER.test(path) && !existsSync(path));
    if (!isOurs && !isForeign && !HOME.test(path)) return;
    const inside = project.locate(path) ?? (checkout && below(slashed(checkout), path));
    if (inside) edits.replace(word, option + from(inside, isUsedLater));
    else if (isForeign) throw new UnusableLine(`looks at ${path}, which is not in this project`);
  }

  function visit(node: SyntaxNode): void {
    const before = here;
    if (node.type === "Command" && node.name) {
      const program = programName(node.name.value);
      const args = node.args.filter((arg) => arg.type === "Word");
      const [operand] = args.filter(({ value }) => !/^-.|^\/d$/.test(value));
      const moves = operand && /^(cd|pushd)$/.test(program);
      if (moves) move(node, operand);
      if (program === "popd") here = undefined;
      const texts =
        moves || /^(echo|printf)$/.test(program) ? args : /grep$|^(rg|sed|awk)$/.test(program) ? [operand] : [];
      // An installed program may lie in a checkout of its own, as Homebrew's do.
      if (!(existsSync(node.name.value) && node.name.value.includes("/bin/"))) relocate(node.name);
      for (const word of args) if (!texts.includes(word)) relocate(word);
    } else if (node.type === "Assignment" && node.value.type === "Word") {
      if (!node.value.value.includes(":/")) relocate(node.value, true);
    } else if (node.type === "TestUnary") {
      relocate(node.operand);
    } else if (node.type === "Redirect" && node.target) {
      relocate(node.target);
    }
    forEachChild(node, visit);
    if (node.type === "Subshell" || node.type === "CommandExpansion") here = before;
  }

  visit(script);
  let result = edits.result();
  // What is left stands inside a program's text, as in `node -e "require('/home/ada/app/x.js')"`.
  for (const root of project.roots) {
    // A short one, such as /app, is also a part of many a relative path.
    if (root.split("/").length < 3) continue;
    if (!result.includes(`${root}/`) && !result.includes(`${root} `)) continue;
    if (here !== ".") throw new UnusableLine(`names ${root}, which is not where the checks run`);
    result = result.replaceAll(`${root}/`, "./").replaceAll(`${root} `, ". ");
  }
  return usesRoot ? `project=$PWD; ${result}` : result;
}
