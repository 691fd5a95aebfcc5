import { posix } from "node:path";
import type { WorkDiff } from "../core/check.ts";
import { FaultError } from "../core/errors.ts";
import { isSameFailure } from "../core/excerpt.ts";
import type { Finding, OpenFinding } from "../core/outcome.ts";
import { oneLine } from "../core/text.ts";
import type { CheckResults } from "../engine/ports.ts";
import { resolveRevision } from "../git/repo.ts";
import { treeOf } from "../git/trees.ts";
import type { Command, Smoke } from "../recipe/types.ts";
import { isInstall } from "../stages/assert/install.ts";
import { statOf, workingTree } from "../stages/assert/project-files.ts";
import { registryFault } from "../stages/assert/registry.ts";
import { DEPLOY } from "../stages/deploy.ts";
import { readMissingRoutes } from "../stages/smoke/missing-routes.ts";
import { isUnanswered } from "../stages/smoke/server-findings.ts";
import type { PassedChecks } from "../state/run-record.ts";
import type { Experiments } from "./experiments.ts";

export interface BlameParts {
  experiments: Experiments;
  /** The user's version of the project. */
  trusted: string;
  /** What the agent was last asked to fix. */
  open: readonly OpenFinding[];
  passed?: PassedChecks;
  /** Starting the app is known to take minutes. */
  isSlowApp: boolean;
}

/** Checks that took longer than this are not repeated for a failure that is probably the work's. */
const CHEAP_MS = 60_000;
const MOST_RETRIES = 3;
const MOST_SEARCHED = 200;
const WITHOUT_WORK = ". It fails the same way without the work, on the user's own commit";

/** Finds out whose fault a failed command or page is, before an agent is paid to fix it. */
export class Blame {
  private readonly startedAt = Date.now();
  private isCheap: boolean | undefined;
  /** The failures for which the checks were last started again. */
  private retried: OpenFinding[] = [];
  private retries = 0;

  constructor(private readonly parts: BlameParts) {}

  /** Call it once the first round of checks has stopped, for good or to wait for the agent. */
  noteCost(): void {
    this.isCheap ??= !this.parts.isSlowApp && Date.now() - this.startedAt < CHEAP_MS;
  }

  /** Call it after each round of checks. Whether to run them again on a clean checkout, since a failure may be flaky. */
  wantsRetry({ findings, completed }: CheckResults, diff: WorkDiff, isPossible: boolean): boolean {
    this.noteCost();
    const failed = new Set(findings.map(({ check }) => check));
    for (const { check, message } of new Map(this.retried.map((finding) => [finding.check, finding])).values()) {
      if (failed.has(check) || !completed.has(check)) continue;
      this.say("review", `The ${check} check is flaky: it failed, and then passed on the same files. ${message}`);
    }
    const isNew = (finding: OpenFinding): boolean =>
      !this.earlier(finding) && !this.retried.some(({ check }) => check === finding.check);
    this.retried = this.doubtful(findings, diff).filter(isNew);
    if (!isPossible || this.retried.length === 0 || this.retries++ === MOST_RETRIES) return false;
    this.say("note", `Checking again, to see whether ${this.retried[0]?.check} fails every time.`);
    return true;
  }

  /** Marks the findings that the user's commit has too. If it did not at the start, the machine has changed: a fault. */
  async compareWithBase(findings: OpenFinding[], diff: WorkDiff): Promise<OpenFinding[]> {
    const { experiments, trusted } = this.parts;
    const { check, commands } = experiments.parts;
    const known = findings.filter((finding) => this.earlier(finding)?.withoutWork);
    // One that has changed since the agent was told of it is getting somewhere.
    const wasTold = ({ id }: Finding): boolean => this.parts.open.some((each) => each.id === id && each.withoutWork);
    const doubtful = this.doubtful(findings, diff).filter((finding) => !wasTold(finding));
    // A page that is new cannot be wrong without the work, unless the server gives no page at all.
    const newRoutes = doubtful.some(({ route }) => route) ? await readMissingRoutes(check.session) : [];
    const isOfNewPage = (finding: Finding): boolean =>
      newRoutes.includes(finding.route ?? "") && !finding.id.endsWith(":status") && !isUnanswered(finding);
    const wanted = [...new Set(doubtful.filter((finding) => !isOfNewPage(finding)).map((finding) => finding.check))];
    if (commands.some((command) => isInstall(command) && wanted.includes(`command:${command.name}`))) {
      const fault = await registryFault(check.session, diff);
      if (fault) throw new FaultError(fault);
    }

    if (wanted.length > 0) this.say("note", `Trying ${wanted.join(" and ")} on your own commit, without the work.`);
    const onBase =
      wanted.length > 0 ? await experiments.run("your-commit", trusted, wanted) : new Map<string, Finding[]>();
    const passed = onBase.size > 0 ? await this.passedOnBase() : undefined;
    for (const [id, failures] of onBase) {
      const line = commands.find(({ name }) => id === `command:${name}`)?.command;
      const failure = failures.find((each) => {
        if (line !== undefined) return passed?.commands.includes(line);
        const hadAnswered = passed?.routes && (!each.route || passed.routes.includes(each.route));
        return hadAnswered && isUnanswered(each) && doubtful.some((one) => one.id === each.id);
      });
      if (!failure) continue;
      throw new FaultError({
        cause: `${failure.message}. That was without the work, on files where it passed earlier, so the work is not to blame.`,
        remedy: "Check the network, the services that it needs and your env files, then run again to continue.",
        details: failure.details,
        log: failure.log,
      });
    }
    return findings.map((finding) => {
      const isOld =
        known.includes(finding) ||
        (!wasTold(finding) && onBase.get(finding.check)?.some((other) => isSame(finding, other, "errors")));
      if (!isOld) return finding;
      if (!known.includes(finding)) this.say("warning", `${oneLine(finding.message, 400)}${WITHOUT_WORK}.`);
      return { ...finding, message: finding.message + WITHOUT_WORK, withoutWork: true };
    });
  }

  /** What has passed on the user's version as it is now. Their own commit since may well have broken a check. */
  private async passedOnBase(): Promise<PassedChecks | undefined> {
    const { passed, trusted, experiments } = this.parts;
    const { repo } = experiments.parts.check.files;
    if (!passed || !(await resolveRevision(repo, passed.revision))) return undefined;
    return (await treeOf(repo, passed.revision)) === trusted ? passed : undefined;
  }

  /** The failures that an experiment could clear. A slow one is pointless while another already fails the attempt. */
  private doubtful(findings: OpenFinding[], diff: WorkDiff): OpenFinding[] {
    const changed = new Set(diff.changes.map(({ path }) => path));
    const isLocalEvm = this.parts.experiments.parts.check.session.recipe.chain?.network === "evm";
    const doubtful = findings.filter((finding) => {
      const { id, check, file = "", details = "" } = finding;
      const isRepeatable = check === "smoke" || check.startsWith("command:") || (check === DEPLOY && isLocalEvm);
      if (id.startsWith("hidden-") || !isRepeatable) return false;
      if (this.earlier(finding)) return true;
      if (changed.has(file) && isDiagnostic(details, posix.basename(file))) return false;
      if (check === "smoke" && this.hasWrittenForbiddenText(finding, diff)) return false;
      return check !== "smoke" || this.isCheap || isUnanswered(finding);
    });
    const checks = new Set(doubtful.map(({ check }) => check));
    return this.isCheap || findings.every(({ check }) => checks.has(check)) ? doubtful : [];
  }

  /** Text that the work itself has written is no flake. */
  private hasWrittenForbiddenText({ message }: Finding, { changes }: WorkDiff): boolean {
    const phrase = / shows the forbidden text "(.+)"$/.exec(message)?.[1];
    if (!phrase) return false;
    const { workspace } = this.parts.experiments.parts.check.session;
    const files = workingTree(workspace);
    const small = changes.slice(0, MOST_SEARCHED).filter(({ path }) => (statOf(workspace, path)?.size ?? 0) < 2 ** 20);
    return small.some(({ path }) => files(path)?.includes(phrase));
  }

  private earlier(finding: OpenFinding): OpenFinding | undefined {
    return this.parts.open.find((other) => isSame(finding, other, "all"));
  }

  private say(kind: "note" | "warning" | "review", message: string): void {
    this.parts.experiments.parts.check.session.emit({ type: "notice", kind, message });
  }
}

const isSame = (one: Finding, other: Finding, lines: "all" | "errors"): boolean =>
  one.id === other.id && isSameFailure(one.details ?? "", other.details ?? "", lines);

/** A compiler or a linter gives a line and a column. A stack or a traceback only says where something was noticed. */
function isDiagnostic(details: string, name: string): boolean {
  const lines = details.split("\n");
  const naming = lines.flatMap((line, at) => (line.includes(name) ? [{ line, next: lines[at + 1] ?? "" }] : []));
  if (naming.some(({ line }) => /^\s*(at|❯) /.test(line))) return false;
  return naming.some(({ line, next }) => /:\d+:\d+|\(\d+,\d+\)/.test(line) || /^\s*\d+:\d+\s/.test(next));
}

/** What a passed checkpoint shows of the commit `revision`. */
export function passedChecks(revision: string, commands: Command[], smoke: Smoke | undefined): PassedChecks {
  const passed = commands.filter(({ deferred, mustFail }) => !deferred && !mustFail?.length);
  return { revision, commands: passed.map(({ command }) => command), routes: smoke?.routes.map(({ path }) => path) };
}
