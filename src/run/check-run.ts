import { availableParallelism } from "node:os";
import { posix } from "node:path";
import type { Candidate, Check, WorkDiff } from "../core/check.ts";
import { outcomeOf } from "../core/outcome.ts";
import { listSome } from "../core/text.ts";
import type { Attempt, CheckRun } from "../engine/ports.ts";
import { isTestFile } from "../frameworks/tests.ts";
import { diffTrees, revertPaths, treeOf, workDiff } from "../git/trees.ts";
import { isOnHedera } from "../recipe/networks.ts";
import { noteLocalAddresses } from "../stages/deploy.ts";
import { explainByMissingFiles, exposedFiles, uncommittableWork } from "../stages/missing-files.ts";
import { readMissingRoutes } from "../stages/smoke/missing-routes.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";
import type { AgentWork, WorkView } from "./agent-work.ts";
import type { Blame } from "./blame.ts";
import { checkOutClean, type Experiments } from "./experiments.ts";

export interface CheckRunParts {
  attempt: Attempt;
  checks: Check[];
  agentWork: AgentWork;
  check: CheckWorkspace;
  candidate: WorkView;
  /** The tree that the work is compared with. */
  trusted: string;
  blame: Blame;
  experiments: Experiments;
  faulted: Candidate["faulted"];
  stopServer(): Promise<void>;
}

/** Binds checks to one git tree: between checks, the check workspace's tracked files are that tree and nothing else. */
export async function openCheckRun(parts: CheckRunParts): Promise<CheckRun & { tree(): string }> {
  const { attempt, agentWork, check, trusted, blame, faulted, stopServer } = parts;
  const { agent } = agentWork;
  const { repo } = check.files;
  const { emit } = check.session;
  const { base, ignored, sideEffects } = parts.candidate;
  const startedAt = Date.now();
  let { tree } = parts.candidate;
  let diff: WorkDiff = await workDiff(repo, trusted, tree, ignored);
  let beforeDeploy: string | undefined;
  let isRetry = false;
  /** Since a deploy to the local EVM, whatever a command writes may hold its addresses. */
  let hasLocalAddresses = false;
  /** `spoilt`: a build that ran beside a linter has generated files, which the linter may have seen out of order. */
  let overlap: "allowed" | "spoilt" | "off" = "allowed";
  const passed = new Set<Check>();

  const exposed = await exposedFiles(check, diff);
  const message = `Git no longer ignores your ${listSome(exposed, 10)}. The run commits none of that, but git add would.`;
  if (exposed.length > 0) emit({ type: "notice", kind: "review", message });
  const uncommittable = await uncommittableWork(agent, diff, sideEffects.behindLinks);
  const completeness: Check = {
    id: "submodules",
    stage: "assert",
    cost: "instant",
    run: async () => outcomeOf(uncommittable),
  };
  const explained = (each: Check): Check => ({
    ...each,
    // They only read the files, and have passed on these.
    ...(each.cost === "instant" && { applies: () => !isRetry }),
    ...(each.shares && { applies: () => !(isRetry && overlap === "allowed" && passed.has(each)) }),
    async run(candidate) {
      if (each.rewrites === "keep-once") beforeDeploy = await check.generatedFiles();
      const ignoredBefore = candidate.channel && !each.shares ? await check.ignoredPaths() : undefined;
      const outcome = await each.run(candidate);
      if (ignoredBefore && (await check.ignoredPaths()).some((path) => !ignoredBefore.includes(path)))
        overlap = outcome.kind === "pass" ? "spoilt" : "off";
      if (outcome.kind === "pass") passed.add(each);
      if (outcome.kind !== "findings" || each === completeness || each.onOtherTrees) return outcome;
      const ranCode = each.cost !== "instant" && !each.blocking;
      const findings = await explainByMissingFiles(outcome.findings, {
        agent,
        check,
        given: sideEffects.given,
        ranCode,
      });
      return { ...outcome, findings };
    },
  });

  // What is never committed is never reviewed, so a deploy must not be able to change the checks with it.
  const isAppFile = (path: string): boolean =>
    !agentWork.isCheckFile(path) && !isTestFile(path) && posix.basename(path) !== "package.json";

  /** Goes from the tree that a command left back to `wanted`. */
  async function revert(left: string, wanted: string, who?: string): Promise<void> {
    check.restoreCheckFiles();
    if (left === wanted) return;
    if (who) {
      const savedAt = agentWork.asideFolder();
      const paths = await check.saveDifferences(left, wanted, savedAt);
      const message = `${who} changed ${listSome(paths)}. The verdict is on the tree before that, so it was saved aside and undone.`;
      if (paths.length > 0) emit({ type: "notice", kind: "undone", message, savedAt });
    }
    await check.restore(wanted);
  }

  return {
    checks: [completeness, ...parts.checks].map(explained),
    cores: () => (overlap === "allowed" ? availableParallelism() : 1),
    tree: () => tree,
    candidate: (): Candidate => ({
      attempt: attempt.number,
      startedAt,
      open: attempt.open,
      faulted,
      diff,
      before: {
        tree: trusted,
        missingRoutes: () => readMissingRoutes(check.session),
        async withApp(use) {
          await stopServer();
          await parts.experiments.withApp(await treeOf(repo, trusted), use);
          await checkOutClean(check, tree, base);
        },
      },
      restoreFiles: async () => revert(await check.snapshot(tree), tree),
      watchEvaluator: () => agentWork.lendToEvaluator({ base, tree }),
    }),
    async keepOrRevert({ id, rewrites }, keep) {
      hasLocalAddresses ||= rewrites === "uncommitted";
      const isHidden = hasLocalAddresses && rewrites !== undefined;
      if (isHidden) noteLocalAddresses(check.session, await check.keepUncommitted(tree, isAppFile));
      const left = await check.snapshot(tree);
      const kept = keep && !isHidden ? await revertPaths(repo, left, tree, agentWork.isCheckFile) : tree;
      await revert(left, kept, `The ${id} check`);
      // A deploy may write its addresses to an ignored file that the build has already read.
      const redeployed = keep && rewrites === "keep-once" && beforeDeploy !== (await check.generatedFiles());
      const repeats = overlap === "spoilt";
      if (repeats) overlap = "off";
      if (kept === tree && !redeployed && !repeats) return false;

      const paths = (await diffTrees(repo, tree, kept)).map(({ path }) => repo.toWorkspacePath(path));
      const message = `The ${id} check rewrote ${listSome(paths) || "ignored files"}, so the checks start again on the result.`;
      emit({ type: "notice", kind: "note", message });
      [tree, isRetry, hasLocalAddresses] = [kept, false, false];
      passed.clear();
      diff = await workDiff(repo, trusted, tree, diff.ignored);
      await stopServer();
      // A deploy is not repeated, so what it wrote has to stay.
      await (beforeDeploy === undefined ? checkOutClean(check, tree, base) : check.commit(tree, base));
      return true;
    },
    async review(results) {
      // A journey on Hedera pays for what it does, and the mirror node would count it twice.
      const mayHavePaid = isOnHedera(check.session.recipe) && results.findings.some((each) => each.check === "smoke");
      const retries = blame.wantsRetry(results, diff, !mayHavePaid && beforeDeploy === undefined);
      await stopServer();
      if (!retries) return blame.compareWithBase(results.findings, diff);
      // What the failed round left behind could be all that makes the next one pass.
      await checkOutClean(check, tree, base);
      hasLocalAddresses = false;
      isRetry = results.findings.every(({ check: id }) => id === "smoke" || id.startsWith("command:"));
      return "again";
    },
    close: stopServer,
  };
}
