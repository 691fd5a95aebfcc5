import { join } from "node:path";
import type { BrowserHost } from "../browser/browser-host.ts";
import type { Check, WorkDiff } from "../core/check.ts";
import { type Finding, outcomeOf } from "../core/outcome.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { listSome } from "../core/text.ts";
import { type Commit, readLog } from "../git/commits.ts";
import { replayEdits } from "../git/merge.ts";
import { type Repo, resolveRevision } from "../git/repo.ts";
import { diffTrees, treeOf, workDiff } from "../git/trees.ts";
import { editsHeldBy, heldEditsIn } from "../governance/gates/held-edits.ts";
import { allowLines } from "../recipe/allow.ts";
import { commandsOf } from "../stages/assert/command-list.ts";
import type { CheckEdit } from "../stages/assert/integrity/review.ts";
import { noticeOnce } from "../stages/assert/notice.ts";
import { smokeCheck } from "../stages/smoke.ts";
import { snapshotCheckout } from "../workspace/checkout.ts";
import { Experiments } from "./experiments.ts";
import { Integrity } from "./integrity.ts";
import type { Services } from "./services.ts";
import { openCheckWorkspace } from "./spare-workspace.ts";

export interface ComparisonParts {
  session: Session;
  repo: Repo;
  head: string;
  /** Absent if it could not be found. */
  base?: string;
  steps: Step[];
  services: Services;
  browser: BrowserHost;
  defer(cleanUp: () => Promise<void>): void;
}

/** Lets `validate` judge a branch as `run` did: by what has changed since its base. */
export class BaseComparison {
  integrity: Integrity | undefined;
  private sinceBase: WorkDiff | undefined;
  private unaccepted: Finding[] = [];
  private opening: Promise<Experiments> | undefined;

  private constructor(private readonly parts: ComparisonParts) {}

  static async open(parts: ComparisonParts): Promise<BaseComparison> {
    const { session, base, head } = parts;
    const comparison = new BaseComparison(parts);
    if (base === undefined) await comparison.readLastCommit();
    else if (base !== head) await comparison.readBranch(base);
    if (base && base !== head)
      session.emit({ type: "notice", kind: "note", message: `Comparing with the branch's base, ${base.slice(0, 7)}.` });
    return comparison;
  }

  /** The checks of `validate`, with what a run would know. */
  adapt(checks: Check[]): Check[] {
    const approval: Check = {
      id: "approval",
      stage: "assert",
      cost: "instant",
      run: async () => outcomeOf(this.unaccepted),
    };
    const adapted = checks.map((check): Check => {
      if (check.id === "smoke") return this.withOldErrors(check);
      return check.id === "secrets" ? { ...check, run: (work) => check.run({ ...work, diff: this.sinceBase }) } : check;
    });
    return this.unaccepted.length > 0 ? [approval, ...adapted] : adapted;
  }

  private async readLastCommit(): Promise<void> {
    const { session, repo, head } = this.parts;
    const message =
      "The branch's base was not found, so its commits were not checked for secrets or weakened checks. Name it with --base.";
    session.emit({ type: "notice", kind: "skipped", message });
    const commits = await readLog(repo, ["--max-count=1", head]);
    this.findUnapproved(commits);
    if (commits[0]?.trailers.Tampered) {
      const problem = "The run failed this commit for weakening the checks.";
      this.unaccepted.push({ id: "checks-weakened", category: "integrity", message: problem });
    }
  }

  private async readBranch(base: string): Promise<void> {
    const { session, repo, head, steps } = this.parts;
    const [commits, tree] = await Promise.all([
      readLog(repo, [`${base}..${head}`]),
      snapshotCheckout(repo, join(session.runStateDir, "index")),
    ]);
    this.sinceBase = await workDiff(repo, base, tree);
    this.findUnapproved(commits);

    // A pass vouches for all before it, unless its commit has been rewritten.
    const passed = commits.findIndex(({ trailers }) => trailers.Verdict === "passed");
    const lastPass = commits[passed];
    const isIntact = lastPass !== undefined && lastPass.tree === lastPass.trailers.Tree;
    const trusted = isIntact ? await withBaseMerged(repo, lastPass.sha, base) : base;
    const failed = commits.slice(0, passed < 0 ? undefined : passed).filter(({ trailers }) => trailers.Verdict);
    const changes = await Promise.all(failed.map(({ sha, parent = sha }) => diffTrees(repo, parent, sha)));
    const byAgent = new Set(changes.flat().map(({ path }) => repo.toWorkspacePath(path)));
    const held = new Set(isIntact ? [] : commits.flatMap(editsHeldBy).map(({ id }) => id));
    const isPersonsTest = ({ allowKey, file }: CheckEdit): boolean => allowKey === "testRemovals" && !byAgent.has(file);

    const select = (edits: CheckEdit[]): CheckEdit[] => {
      const open = edits.filter(({ id, file }) => !held.has(id) || byAgent.has(file));
      const names = open.filter(isPersonsTest).map(({ what }) => what);
      if (names.length > 0) noticeOnce(session, "review", `${listSome(names, 10)}, outside any run.`);
      return open.filter((edit) => !isPersonsTest(edit));
    };
    this.integrity = new Integrity({
      session,
      repo,
      commands: commandsOf({ ...session, mode: "run" }, steps, []),
      versions: [{ trusted, select, since: () => base, isTold: false }],
      tree: () => tree,
      experiments: () => this.experiments(),
    });
  }

  private findUnapproved(commits: Commit[]): void {
    const { edits } = heldEditsIn(commits, this.parts.session.recipe) ?? {};
    if (!edits) return;
    const names = edits.map(({ what }) => what);
    const message = `Nobody has approved this: ${listSome(names, 10)}. hedera-harness run says where the run stands, and ${allowLines(edits)} in the recipe allows it.`;
    this.unaccepted.push({ id: "unapproved-check-changes", category: "integrity", message, file: edits[0]?.file });
  }

  /** The base is only started if a page logs an error, and then only such pages are visited again. */
  private withOldErrors(check: Check): Check {
    const { session, repo, base, head, services } = this.parts;
    const run: Check["run"] = async (candidate) => {
      const outcome = await check.run(candidate);
      const { smoke } = session.recipe;
      if (outcome.kind !== "findings" || outcome.partial || !smoke) return outcome;
      const logging = outcome.findings.filter(({ id }) => id.endsWith(":console")).map(({ route }) => route);
      const before = logging.length > 0 && (base && base !== head ? base : await baseOfLastPass(repo));
      if (!before) return outcome;

      session.emit({
        type: "notice",
        kind: "note",
        message: `Looking for the same console errors at ${before.slice(0, 7)}.`,
      });
      await (await this.experiments()).recordConsoleErrors(await treeOf(repo, before));
      const routes = smoke.routes.filter(({ path }) => logging.includes(path));
      const narrowed = { ...session, recipe: { ...session.recipe, smoke: { ...smoke, routes } } };
      const again = await smokeCheck(narrowed, services.app, services.chain?.access).run(candidate);
      const others = outcome.findings.filter(({ route }) => !logging.includes(route));
      return again.kind === "fault"
        ? again
        : outcomeOf([...others, ...(again.kind === "findings" ? again.findings : [])]);
    };
    return { ...check, run };
  }

  private async experiments(): Promise<Experiments> {
    await this.parts.services.app.stopServer();
    this.opening ??= this.openWorkspace();
    return this.opening;
  }

  private async openWorkspace(): Promise<Experiments> {
    const { session, repo, head, steps, browser, defer } = this.parts;
    const check = await openCheckWorkspace(session, repo, head, defer);
    const commands = commandsOf({ ...session, mode: "run" }, steps, []);
    return new Experiments({ check, browser, commands, parent: head, attempt: 0 });
  }
}

/** What the base has changed since the pass is not the branch's doing. */
async function withBaseMerged(repo: Repo, pass: string, base: string): Promise<string> {
  const fork = (await repo.tryGit(["merge-base", pass, base])).stdout.toString().trim();
  return fork && fork !== base ? replayEdits(repo, pass, fork, base) : pass;
}

/** Once a run's branch is merged, the errors that it was excused are those of the commit that it began on. */
async function baseOfLastPass(repo: Repo): Promise<string | undefined> {
  const [pass] = await readLog(repo, ["--max-count=1", "--grep=^Harness-Verdict: passed", "HEAD"]);
  const sha = pass?.trailers.Base?.split(" ")[0];
  return sha && resolveRevision(repo, sha);
}
