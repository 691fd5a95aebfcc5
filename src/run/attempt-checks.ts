import type { BrowserHost } from "../browser/browser-host.ts";
import type { HarnessEvent } from "../core/events.ts";
import type { Attempt, CheckRun } from "../engine/ports.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { stepBase } from "../git/step-history.ts";
import { treeOf } from "../git/trees.ts";
import type { HeldEdits } from "../governance/gates/held-edits.ts";
import type { Governance } from "../governance/open.ts";
import type { Command } from "../recipe/types.ts";
import { commandsOf } from "../stages/assert/command-list.ts";
import { noticeOnce } from "../stages/assert/notice.ts";
import type { RunRecord } from "../state/run-record.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";
import type { AgentWork, WorkView } from "./agent-work.ts";
import { faultedChecks } from "./attempt-history.ts";
import { integrityOfAttempt } from "./attempt-integrity.ts";
import type { Baseline } from "./baseline.ts";
import { Blame } from "./blame.ts";
import { openCheckRun } from "./check-run.ts";
import { listChecks } from "./checks.ts";
import { checkOutClean, Experiments } from "./experiments.ts";
import type { KnownSecrets } from "./known-secrets.ts";
import { lostWork } from "./lost-work.ts";
import type { Services } from "./services.ts";
import type { Shortcuts } from "./shortcuts.ts";

export interface CheckParts {
  branch: RunBranch;
  record: RunRecord;
  agentWork: AgentWork;
  check: CheckWorkspace;
  baseline: Baseline;
  shortcuts?: Shortcuts;
  governance: Governance;
  browser: BrowserHost;
  /** The whole run's events so far. */
  history(): readonly HarnessEvent[];
  secrets: KnownSecrets;
  /** Opened when they are first needed. */
  services(): Promise<Services>;
}

/** The checks of one candidate, and what its checkpoint needs to know of them. */
export interface AttemptChecks {
  run: CheckRun & { tree(): string };
  candidate: WorkView;
  commands: Command[];
  held(): HeldEdits;
}

/** Puts the candidate in the check workspace, and lists its checks. `pause` is given while the agent is at work. */
export async function openAttemptChecks(
  parts: CheckParts,
  attempt: Attempt,
  candidate: WorkView,
  { isEmpty = false, pause }: { isEmpty?: boolean; pause?: CheckRun["pause"] },
): Promise<AttemptChecks> {
  const { branch, record, agentWork, check, baseline, governance, secrets, browser, history } = parts;
  const [services, { start, trusted }, heldBefore] = await Promise.all([
    parts.services(),
    stepBase(branch.repo, candidate.base, record.baseSha),
    governance.heldEdits(),
    secrets.learn(),
  ]);
  // With no change only the instant checks run. They only read, so they need not wait for the baseline's workspace.
  const workspace = isEmpty && baseline.isRunning ? agentWork.agent : check;
  await (workspace === check ? checkOutClean(check, candidate.tree, candidate.base) : agentWork.agent.refresh());

  const steps = governance.steps.slice(0, governance.steps.indexOf(attempt.step) + 1);
  const { session } = workspace;
  const isEarly = pause !== undefined;
  const commands = commandsOf(session, steps, baseline.setupCommands());
  const shortcuts = workspace === check ? parts.shortcuts?.checksFor(steps) : undefined;
  const experiments = new Experiments({ check, browser, commands, parent: candidate.base, attempt: attempt.number });
  const { integrity, held } = await integrityOfAttempt(
    { session, repo: branch.repo, commands, tree: () => run.tree(), experiments: async () => experiments },
    {
      attempt,
      isLastStep: attempt.step === governance.steps.at(-1),
      commits: { baseSha: record.baseSha, start, tip: candidate.base, trusted },
      heldBefore,
      history,
      isEarly,
    },
  );
  const blame = new Blame({
    experiments,
    trusted: await treeOf(branch.repo, trusted),
    open: attempt.open,
    passed: record.passed,
    isSlowApp: parts.shortcuts?.plan.devCompiler === "webpack",
  });
  const run: AttemptChecks["run"] = await openCheckRun({
    attempt,
    checks: await listChecks(session, steps, { governance, services, shortcuts, commands, integrity, isEarly }),
    agentWork,
    check,
    candidate,
    trusted,
    blame,
    experiments,
    faulted: faultedChecks(history()),
    stopServer: services.app.stopServer,
  });
  run.pause = (findings) => {
    const waiting = pause?.(findings);
    if (waiting) blame.noteCost();
    return waiting;
  };
  const versions = { run: record.baseSha, step: trusted, turn: record.unfinished?.startedFrom, now: candidate.tree };
  for (const remark of await lostWork(branch.repo, versions, attempt.open)) noticeOnce(check.session, "review", remark);
  return { run, candidate, commands, held };
}
