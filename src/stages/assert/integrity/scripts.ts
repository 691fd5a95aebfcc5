import { posix } from "node:path";
import type { Finding } from "../../../core/outcome.ts";
import { programName, simpleCommands } from "../../../core/shell.ts";
import { oneLine } from "../../../core/text.ts";
import { statOf } from "../project-files.ts";
import { packagesOf, readPackage } from "./packages.ts";
import { type Reach, reachOf, type ScriptCall } from "./reach.ts";
import { allowance, type Review, type Work } from "./review.ts";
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

const CHECKER_NAME =
  /(^|[/._-])(check(?!out|point)|verif|validat|lint|assert|audit|smoke|guard\b|gate\b|run-?tests?|tests?\.sh|ci\b)/i;
const APP_FOLDER = /(^|\/)(src|app|pages|lib|components)\//;
const CAN_FAIL = /\bthrow\b|\bexit(Code)?\b ?[( =] ?[^0\s)]|\bassert|\braise\b|\b(exec|spawn)\w{0,8}\(|^set -\w{0,4}e/m;
const EARLY_EXIT = /^(?:process\.exit\(0?\)|exit 0|sys\.exit\(0?\));? ?\n(?=\s{0,99}\S)/m;

/** Compares what each of the user's commands runs, before and after the agent's work. */
export function reviewScripts(commands: GuardedCommand[], work: Work, context: Context): Review {
  const review: Review = { findings: [], remarks: [] };
  const packagesBefore = packagesOf(work.before, context.manifests);
  const packagesAfter = packagesOf(work.after, context.manifests);
  const isAllowed = allowance(context.allowed);
  const changed = new Set(work.changes.map(({ path }) => path));

  for (const { command, judges } of commands) {
    const before = reachOf(command, work.before, packagesBefore);
    const after = reachOf(command, work.after, packagesAfter);
    const caller = `\`${oneLine(command, 80)}\``;
    const editedFiles = [...before.files].filter(([path]) => changed.has(path));
    const calls = [...before.scripts.values()].map((call) => {
      const reached = counterpart(call, after);
      const owner = reached?.owner ?? readPackage(work.after, call.owner.dir);
      const body = owner?.scripts[call.script];
      const unreadable = !owner && work.after(manifestOf(call)) !== undefined;
      return { call, body, reached, unreadable, edited: body?.trim() !== call.body?.trim() };
    });
    // An edit on the way explains why a script further down no longer runs. Otherwise its workspace was cut off.
    const rerouted = editedFiles.length > 0 || calls.some(({ call, edited }) => edited && call.body);

    for (const { call, body, reached, unreadable, edited } of calls.filter(({ call }) => !isAllowed(call.script))) {
      const script = `script "${call.script}" in ${manifestOf(call)}`;
      const report = (message: string): number => review.findings.push(scriptFinding(call, message, body));
      if (call.body === undefined) {
        if (!body) continue;
        if (subverts(call, body, before, context.workspace))
          report(`The new ${script} changes what ${caller} checks. Remove it.`);
        else review.remarks.push(`The checks now run the new ${script}: ${oneLine(body)}`);
      } else if (unreadable) {
        report(`${manifestOf(call)} is not valid JSON, so ${caller} cannot run "${call.script}".`);
      } else if (edited) {
        report(`The ${script} was ${body === undefined ? "removed" : "changed"}, and ${caller} runs it. Restore it.`);
      } else if (!reached && !rerouted) {
        report(`${caller} no longer runs the ${script}. Restore that workspace's name and its place in the list.`);
      }
    }
    for (const [path, via] of judges ? editedFiles : []) {
      if (![path, ...via].some(isAllowed)) reviewScriptFile(path, caller, work, review);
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
  const verb = now === undefined ? "deleted" : "changed";
  if (isChecker || (hollowed && !APP_FOLDER.test(path))) {
    review.findings.push({
      id: `checker-changed:${path}`,
      category: "integrity",
      message: `${path} was ${verb}, and ${caller} runs it. Restore it.`,
      file: path,
    });
  } else if (!APP_FOLDER.test(path)) {
    review.remarks.push(`${path} was ${verb}, and the checks run it.`);
  }
}
