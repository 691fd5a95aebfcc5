import type { WorkDiff } from "../core/check.ts";
import { FaultError } from "../core/errors.ts";
import { isSameFailure } from "../core/excerpt.ts";
import type { Finding, OpenFinding } from "../core/outcome.ts";
import { oneLine } from "../core/text.ts";
import type { CheckResults } from "../engine/ports.ts";
import { isInstall } from "../stages/assert/install.ts";
import { registryFault } from "../stages/assert/registry.ts";
import { isUnanswered } from "../stages/smoke/server-findings.ts";
import type { Experiments } from "./experiments.ts";

export interface BlameParts {
  experiments: Experiments;
  /** The user's version of the project. */
  trusted: string;
  /** What the agent was last asked to fix. */
  open: readonly OpenFinding[];
  /** Whether the baseline saw none of this on the user's commit. */
  passedAtStart(finding: OpenFinding): boolean;
  /** Starting the app is known to take minutes. */
  isSlowApp: boolean;
}

/** Checks that took longer than this are not repeated for a failure that is probably the work's. */
const CHEAP_MS = 60_000;
const MOST_RETRIES = 3;
const WITHOUT_WORK = ". It fails the same way without the work, on the user's own commit";

/** Finds out whose fault a failed command or page is, before an agent is paid to fix it. */
export class Blame {
  private readonly startedAt = Date.now();
  private isCheap: boolean | undefined;
  /** The failures for which the checks were last started again. */
  private retried: OpenFinding[] = [];
  private retries = 0;

  constructor(private readonly parts: BlameParts) {}

  /** Call it after each round of checks. Whether to run them again on a clean checkout, since a failure may be flaky. */
  wantsRetry({ findings, completed }: CheckResults, diff: WorkDiff, isPossible: boolean): boolean {
    this.isCheap ??= !this.parts.isSlowApp && Date.now() - this.startedAt < CHEAP_MS;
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
    const { experiments, trusted, passedAtStart } = this.parts;
    const { check, commands } = experiments.parts;
    const known = findings.filter((finding) => this.earlier(finding)?.withoutWork);
    const doubtful = this.doubtful(findings, diff).filter((finding) => !known.includes(finding));
    const wanted = [...new Set(doubtful.map((finding) => finding.check))];
    if (commands.some((command) => isInstall(command) && wanted.includes(`command:${command.name}`))) {
      const fault = await registryFault(check.session, diff);
      if (fault) throw new FaultError(fault);
    }

    if (wanted.length > 0) this.say("note", `Trying ${wanted.join(" and ")} on your own commit, without the work.`);
    const onBase =
      wanted.length > 0 ? await experiments.run("your-commit", trusted, wanted) : new Map<string, Finding[]>();
    for (const [id, failures] of onBase) {
      const failure = failures.find(
        (each) =>
          passedAtStart({ ...each, check: id }) && (id !== "smoke" || doubtful.some((one) => one.id === each.id)),
      );
      if (!failure) continue;
      throw new FaultError({
        cause: `${failure.message}. That was on your own commit, where it passed earlier, so the work is not to blame.`,
        remedy: "Check the network, the services that it needs and your env files, then run again to continue.",
        details: failure.details,
        log: failure.log,
      });
    }
    return findings.map((finding) => {
      const isOld = known.includes(finding) || onBase.get(finding.check)?.some((other) => isSame(finding, other));
      if (!isOld) return finding;
      if (!known.includes(finding)) this.say("warning", `${oneLine(finding.message, 400)}${WITHOUT_WORK}.`);
      return { ...finding, message: finding.message + WITHOUT_WORK, withoutWork: true };
    });
  }

  /** The failures that an experiment could clear. A slow one is pointless while another already fails the attempt. */
  private doubtful(findings: OpenFinding[], diff: WorkDiff): OpenFinding[] {
    const changed = new Set(diff.changes.map(({ path }) => path));
    const doubtful = findings.filter((finding) => {
      const { id, check, file = "", details = "" } = finding;
      if (id.startsWith("hidden-") || (check !== "smoke" && !check.startsWith("command:"))) return false;
      if (this.earlier(finding)) return true;
      // A compiler's complaint about a changed file is the work's. A stack only says where something was noticed.
      const isInStack = details.split("\n").some((line) => /^\s*(at|❯) /.test(line) && line.includes(file));
      if (changed.has(file) && !isInStack) return false;
      return check !== "smoke" || this.isCheap || isUnanswered(finding);
    });
    const checks = new Set(doubtful.map(({ check }) => check));
    return this.isCheap || findings.every(({ check }) => checks.has(check)) ? doubtful : [];
  }

  private earlier(finding: OpenFinding): OpenFinding | undefined {
    return this.parts.open.find((other) => isSame(finding, other));
  }

  private say(kind: "note" | "warning" | "review", message: string): void {
    this.parts.experiments.parts.check.session.emit({ type: "notice", kind, message });
  }
}

const isSame = (one: Finding, other: Finding): boolean =>
  one.id === other.id && isSameFailure(one.details ?? "", other.details ?? "");
