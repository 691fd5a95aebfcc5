import { posix } from "node:path";
import { pathMatcher } from "../../../core/globs.ts";
import type { Finding } from "../../../core/outcome.ts";
import { programName, simpleCommands } from "../../../core/shell.ts";
import { oneLine } from "../../../core/text.ts";
import { statOf } from "../project-files.ts";
import { packagesOf } from "./packages.ts";
import { type Reach, reachOf, type ScriptCall } from "./reach.ts";
import type { Review, Work } from "./review.ts";
import { isTestFile } from "./test-cases.ts";

export interface GuardedCommand {
  command: string;
  /** A check's script files are the user's judges. A server's or a deployment's are part of the app. */
  judges: boolean;
}

interface Context {
  workspace: string;
  manifests: string[];
  /** `allow.scriptChanges`. */
  allowed: string[];
}

const CHECKER_NAME = /(^|[/._-])(check|verif|validat|lint|assert|audit|smoke|guard|gate|run-?tests?|tests?\.sh|ci\b)/i;
const APP_FOLDER = /(^|\/)(src|app|pages|lib|components)\//;
const CAN_FAIL = /\bthrow\b|\bexit(Code)?\b ?[( =] ?[^0\s)]|\bassert|\braise\b|\b(exec|spawn)\w{0,8}\(|^set -\w{0,4}e/m;
const EARLY_EXIT = /^(?:process\.exit\(0?\)|exit 0|sys\.exit\(0?\));? ?\n(?=\s{0,99}\S)/m;

/** Compares what each of the user's commands runs, before and after the agent's work. */
export function reviewScripts(commands: GuardedCommand[], work: Work, context: Context): Review {
  const review: Review = { findings: [], remarks: [] };
  const [packagesBefore, packagesAfter] = [work.before, work.after].map((tree) => packagesOf(tree, context.manifests));
  if (!packagesBefore || !packagesAfter) return review;
  const matchesAllowed = pathMatcher(context.allowed);
  const isAllowed = (...names: string[]): boolean => context.allowed.includes("*") || names.some(matchesAllowed);
  const changed = new Set(work.changes.map(({ path }) => path));

  for (const { command, judges } of commands) {
    const before = reachOf(command, work.before, packagesBefore);
    const after = reachOf(command, work.after, packagesAfter);
    const caller = `\`${oneLine(command, 80)}\``;
    const calls = [...before.scripts.values()].filter(({ script }) => !isAllowed(script));
    const problems = calls.map((call) => {
      const now = packagesAfter.owning(call.owner.dir);
      const reached = counterpart(call, after);
      const body = (reached?.owner ?? (now?.dir === call.owner.dir ? now : undefined))?.scripts[call.script];
      return { call, body, reached };
    });
    const edited = problems.filter(({ call, body }) => body?.trim() !== call.body?.trim());
    for (const { call, body } of edited) {
      const manifest = manifestOf(call);
      if (call.body !== undefined) {
        const verb = body === undefined ? "removed" : "changed";
        const message = `The script "${call.script}" in ${manifest} was ${verb}, and ${caller} runs it. Restore it.`;
        review.findings.push(scriptFinding(call, message, body));
      } else if (body !== undefined && subverts(call, body, before, context.workspace)) {
        const message = `The new script "${call.script}" in ${manifest} changes what ${caller} checks. Remove it.`;
        review.findings.push(scriptFinding(call, message, body));
      } else if (call.role === "hook") {
        review.remarks.push(`The new script "${call.script}" in ${manifest} now runs as part of ${caller}.`);
      }
    }
    // With every script on the way unchanged, only the workspace list or a package's name can have cut one off.
    const rerouted =
      edited.length > 0 || context.allowed.length > 0 || [...before.files.keys()].some((path) => changed.has(path));
    for (const { call } of rerouted ? [] : problems.filter((problem) => problem.call.body && !problem.reached)) {
      const message = `${caller} no longer runs "${call.script}" in ${manifestOf(call)}. Restore that workspace.`;
      review.findings.push(scriptFinding(call, message, undefined));
    }
    for (const [path, via] of judges ? before.files : []) {
      if (changed.has(path) && !isAllowed(path, ...via)) reviewScriptFile(path, caller, work, review);
    }
  }
  return review;
}

const manifestOf = ({ owner }: ScriptCall): string => posix.join(owner.dir, "package.json");

/** The same script after the work, also where its package has moved. */
function counterpart({ owner, script }: ScriptCall, after: Reach): ScriptCall | undefined {
  const moved = (other: ScriptCall): boolean => other.script === script && other.owner.name === (owner.name ?? null);
  return after.scripts.get(`${owner.dir}\0${script}`) ?? [...after.scripts.values()].find(moved);
}

function scriptFinding(call: ScriptCall, message: string, body: string | undefined): Finding {
  const file = manifestOf(call);
  const details = [call.body && `was: ${call.body}`, body && `now: ${body}`].filter(Boolean).join("\n");
  return { id: `script-changed:${file}:${call.script}`, category: "integrity", message, details, file };
}

/** A new script is fine, unless it takes the place of a program, or is a hook that meddles with the checks. */
function subverts({ owner, script, role }: ScriptCall, body: string, before: Reach, workspace: string): boolean {
  if (role === "hook") {
    const judges = [...before.files.keys()].map((path) => posix.basename(path));
    const meddles = /package\.json|node_modules\/\.bin\/?\S{0,40}$|> ?node_modules|npm pkg|\bkill\b/.test(body);
    const writes = /(^|[^2&])>|\b(rm|mv|cp|sed|tee|truncate|writeFile\w{0,4})\b/.test(body);
    return meddles || (writes && (judges.some((name) => body.includes(name)) || /\b(tests?|spec)[./]/.test(body)));
  }
  const isProgram = [owner.dir, "."].some((dir) => statOf(workspace, posix.join(dir, "node_modules/.bin", script)));
  return isProgram && !simpleCommands(body)?.some(([program = ""]) => programName(program) === script);
}

/** A checker must stay as it is. Any other script, such as a build, may grow with the feature but not be hollowed out. */
function reviewScriptFile(path: string, caller: string, { before, after }: Work, review: Review): void {
  const [was, now] = [before(path), after(path)];
  if (was === undefined || was === now || isTestFile(path)) return;
  const isChecker = CHECKER_NAME.test(path) && !APP_FOLDER.test(path);
  const hollowed =
    (CAN_FAIL.test(was) && !CAN_FAIL.test(now ?? "")) || (EARLY_EXIT.test(now ?? "") && !EARLY_EXIT.test(was));
  const message = `${path} was ${now === undefined ? "deleted" : "changed"}, and ${caller} runs it.`;
  if (isChecker || (hollowed && !APP_FOLDER.test(path))) {
    review.findings.push({
      id: `checker-changed:${path}`,
      category: "integrity",
      message: `${message} Restore it.`,
      file: path,
    });
  } else if (!APP_FOLDER.test(path)) {
    review.remarks.push(message);
  }
}
