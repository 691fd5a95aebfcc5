import { posix } from "node:path";
import { programName, simpleCommands } from "../../../core/shell.ts";
import { oneLine, singleQuoted } from "../../../core/text.ts";
import { isTestFile } from "../../../frameworks/tests.ts";
import { allowance } from "../../../recipe/allow.ts";
import { statOf } from "../project-files.ts";
import { isManifest, type Packages, packagesOf, readPackage } from "./packages.ts";
import { type Reach, reachOf, type ScriptCall } from "./reach.ts";
import type { CheckEdit, Review, Work } from "./review.ts";
import { compareScripts } from "./script-steps.ts";

export interface GuardedCommand {
  command: string;
  /** A check's script files are the user's. A server's are part of the app. */
  isServer?: boolean;
  /** Present for a plan's verify line, which often runs the very program that the plan builds. */
  written?: string;
}

interface Context {
  workspace: string;
  manifests: string[];
  /** `allow.scriptChanges`. */
  allowed: string[];
}

const APP_FOLDER = /^(src|app|pages|lib|components)\//;
const CHECKER_NAME = /(^|[/._-])(scripts?\/|tools\/|check(?!out|point)|verif|validat|lint|assert|audit|smoke)/i;
const REPLACES_PROGRAMS = /package\.json|node_modules\/\.bin\/?\S{0,40}$|> ?node_modules|npm pkg|\bkill\b/;

/** Compares what each of the user's commands runs, before and after the work. */
export function reviewScripts(commands: GuardedCommand[], work: Work, context: Context): Review {
  const [packagesBefore, packagesAfter] = [
    packagesOf(work.before, context.manifests),
    packagesOf(work.after, context.manifests),
  ];
  const isAllowed = allowance(context.allowed);
  const edits = new Map<string, CheckEdit>();
  const remarks: string[] = [];
  for (const { command, isServer, written } of commands) {
    const before = reachOf(command, work.before, packagesBefore);
    const after = reachOf(command, work.after, packagesAfter);
    const isProduct = ({ file }: CheckEdit): boolean =>
      isAppFile(file, packagesBefore) ||
      (!!written && before.files.get(file)?.via.length === 0 && !CHECKER_NAME.test(file));
    const files = isServer ? [] : fileEdits(before, work).filter((edit) => !isProduct(edit));
    const scripts = scriptEdits(before, after, work, { ...context, isRerouted: files.length > 0 });
    remarks.push(...scripts.remarks);
    for (const edit of [...scripts.edits, ...files]) {
      if ([edit.allowValue, ...(before.files.get(edit.file)?.via ?? [])].some(isAllowed)) continue;
      const affects = [...(edits.get(edit.id)?.affects ?? []), command];
      // A server never ends by itself, so it cannot be tried on an empty project.
      edits.set(edit.id, { ...edit, affects, versions: isServer ? undefined : edit.versions });
    }
  }
  return { edits: [...edits.values()], remarks };
}

function isAppFile(path: string, packages: Packages): boolean {
  const { dir = ".", main, bin = {} } = packages.owning(posix.dirname(path)) ?? {};
  if (APP_FOLDER.test(posix.relative(dir, path))) return true;
  return [main, ...Object.values(bin)].some((entry) => entry && posix.join(dir, entry) === path);
}

function fileEdits(before: Reach, { changes }: Work): CheckEdit[] {
  return changes.flatMap(({ path, status }): CheckEdit[] => {
    const call = before.files.get(path);
    if (!call || status === "added" || isTestFile(path)) return [];
    const line = call.words.map(singleQuoted).join(" ");
    const what = `${path} was ${status === "deleted" ? "deleted" : "changed"}`;
    const versions = status === "deleted" ? undefined : { dir: call.dir, was: line, now: line };
    const named = { id: `checker-changed:${path}`, file: path, allowKey: "scriptChanges", allowValue: path } as const;
    return [{ ...named, what, affects: [], versions }];
  });
}

function scriptEdits(before: Reach, after: Reach, work: Work, context: Context & { isRerouted: boolean }): Review {
  const review: Review = { edits: [], remarks: [] };
  const unreached: CheckEdit[] = [];
  for (const call of before.scripts.values()) {
    const reached = counterpart(call, after);
    const owner = reached?.owner ?? readPackage(work.after, call.owner.dir);
    const { script, body: was } = call;
    const now = owner?.scripts[script];
    const dir = owner?.dir ?? call.owner.dir;
    const file = posix.join(dir, "package.json");
    // The command will say that it is not valid JSON.
    if (!owner && work.after(file) !== undefined) continue;

    const name = `script "${script}" in ${file}`;
    const edit = (verb: string, more: Partial<CheckEdit>): CheckEdit => ({
      id: `script-changed:${file}:${script}`,
      file,
      what: `The ${name} was ${verb}`,
      details: [was && `was: ${was}`, now && `now: ${now}`].filter(Boolean).join("\n"),
      allowKey: "scriptChanges",
      allowValue: script,
      affects: [],
      restore: { script, value: was },
      ...more,
    });
    if (was === undefined) {
      if (!now) continue;
      if (call.role === "hook" && REPLACES_PROGRAMS.test(now))
        review.edits.push(edit("added", { weakens: "it changes the programs that the checks run" }));
      else if (call.role === "called" && hidesProgram(call, now, context.workspace))
        review.edits.push(edit("added", { weakens: "it takes the place of the program of that name" }));
      else review.remarks.push(`The checks now run the new ${name}: ${oneLine(now)}`);
      continue;
    }
    if (now === undefined) {
      (reached ? review.edits : unreached).push(edit("removed", { weakens: "the checks no longer run it" }));
      continue;
    }
    const { kind, usersVersion } = compareScripts(was, now);
    if (kind === "reduced") {
      review.edits.push(edit("changed", { weakens: "it has lost a step" }));
    } else if (kind === "rewritten") {
      const restore = { script, value: usersVersion };
      review.edits.push(edit("changed", { restore, versions: { dir, was, now } }));
    } else if (!reached) {
      const list = work.changes.find(({ path }) => isManifest(path) || path === "pnpm-workspace.yaml")?.path;
      unreached.push(edit("cut off", { file: list ?? file, weakens: "its workspace has lost its name or its place" }));
    } else if (now.trim() !== was.trim()) {
      review.remarks.push(`The ${name} has a new step: ${oneLine(now)}`);
    }
  }
  // An edit on the way explains why a script further down no longer runs, and the user's version needs it back.
  const isRerouted = context.isRerouted || review.edits.length > 0;
  review.edits.push(...unreached.map((edit) => (isRerouted ? { ...edit, weakens: undefined } : edit)));
  return review;
}

/** The same script after the work, also where its package has moved. */
function counterpart({ owner, script }: ScriptCall, after: Reach): ScriptCall | undefined {
  const moved = (other: ScriptCall): boolean => other.script === script && other.owner.name === (owner.name ?? null);
  return after.scripts.get(`${owner.dir}\0${script}`) ?? [...after.scripts.values()].find(moved);
}

/** `yarn tsc` runs a script of that name, if there is one. */
function hidesProgram({ owner, script }: ScriptCall, body: string, workspace: string): boolean {
  const isProgram = [owner.dir, "."].some((dir) => statOf(workspace, posix.join(dir, "node_modules/.bin", script)));
  return isProgram && !simpleCommands(body)?.some(([program = ""]) => programName(program) === script);
}
