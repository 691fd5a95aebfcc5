import { join } from "node:path";
import { withHelperServers } from "../browser/helper-servers.ts";
import { FaultError, Refusal } from "../core/errors.ts";
import type { HarnessEvent, SandboxMode } from "../core/events.ts";
import type { Step } from "../core/step.ts";
import type { Ending } from "../engine/ports.ts";
import { harnessCommits } from "../git/commits.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { RunBranch } from "../git/run-branch.ts";
import { openGovernance } from "../governance/open.ts";
import { readProofs } from "../proofs/store.ts";
import { spentUsd } from "../report/cost.ts";
import { preflight } from "../setup/preflight/preflight.ts";
import { planSkills } from "../skills/resolve.ts";
import { skillSettings, tokenVariables } from "../skills/settings.ts";
import { journalOf, journalWriter, readJournal } from "../state/journal.ts";
import { type Lock, lockBranch, waitForLock } from "../state/lock.ts";
import { ignoreFolder, runDirOf, runStateDirOf } from "../state/paths.ts";
import { saveRecord } from "../state/run-record.ts";
import { AgentWorkspace } from "../workspace/agent-workspace.ts";
import { CheckWorkspace } from "../workspace/check-workspace.ts";
import { checkoutOf } from "../workspace/checkout.ts";
import { claimSlot, poolOf } from "../workspace/pool.ts";
import { openSandbox, wantedSandbox } from "../workspace/sandbox.ts";
import { listUserFiles } from "../workspace/user-files.ts";
import { type ChosenRun, chooseRun } from "./choose-run.ts";
import { EventStream } from "./event-stream.ts";
import type { HarnessResult } from "./harness-result.ts";
import { nextCommands, runCommand } from "./next-commands.ts";
import type { AgentExtras, RunOptions, Target } from "./options.ts";
import { concluded, createFinisher, sessionFacts } from "./result.ts";
import { createSession } from "./session.ts";
import { budgetOf } from "./settings.ts";
import { commitSetup, pendingSetup } from "./setup-commit.ts";
import { wireRun } from "./wire-run.ts";

/** Takes a brief to a verified branch. A refusal to start is thrown; every other ending is a result. */
export async function run(target: Target, extras: AgentExtras, options: RunOptions): Promise<HarnessResult> {
  const repo = await openRepo(target.workspace, target.env);
  const stream = new EventStream(options);
  // Runs that start together take turns at the checkout, each until it has read its files and has its branch.
  const starting = await waitForLock(join(repo.gitDir, "hedera-harness", "start-lock"), options.signal);
  let lock: Lock | undefined;
  try {
    const chosen = await chooseRun(repo, target, options, stream.emit);
    lock = await lockBranch(repo, chosen.record.branch, chosen.record.runId);
    return await runChosen({ repo, starting, stream, target, extras, options }, chosen);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal([error.message, ...stream.heldUndoings()].join("\n"), error.diagnostics);
  } finally {
    await Promise.all([starting.release(), lock?.release()]);
  }
}

interface Invocation {
  repo: Repo;
  starting: Lock;
  stream: EventStream;
  target: Target;
  extras: AgentExtras;
  options: RunOptions;
}

async function runChosen(invocation: Invocation, { recipe, record, from, setup }: ChosenRun): Promise<HarnessResult> {
  const { repo, stream, options, extras } = invocation;
  const { workspace, stateDir } = repo;
  const { env } = invocation.target;
  const { runId, baseBranch, baseSha } = record;
  const branch = new RunBranch(repo, record.branch, record.leftovers);
  const budget = budgetOf(options, env, recipe, stream.emit);
  // Each refuses a mistake now that would otherwise show once the agent has been paid.
  poolOf(repo, env);
  await Promise.all([planSkills(skillSettings(recipe, env, extras), env), readProofs(workspace)]);
  const [runDir, runStateDir] = [runDirOf(workspace, runId), runStateDirOf(stateDir, runId)];
  const records = new Map<string, string | null>();
  const session = createSession(
    {
      mode: "run",
      recipe,
      workspace,
      runDir,
      stateDir,
      runStateDir,
      env,
      record: (path, text) => void records.set(path, text),
    },
    stream,
    tokenVariables(extras, env),
  );
  wantedSandbox(session);
  const start = from ? baseSha : await branch.tip();
  const setupTree = await pendingSetup(session, repo, start, setup);
  const earlier = await readJournal(journalOf(runStateDir));
  const cycle = earlier.filter(({ type }) => type === "run.started").length;
  const history = (): HarnessEvent[] => [...earlier, ...stream.events];
  const finisher = createFinisher(session, earlier);

  let hasBranch = !from;
  let announced = false;
  const announce = (steps: readonly Step[], agentWorkspace?: string, sandbox?: SandboxMode): void => {
    if (announced) return;
    announced = true;
    const git = hasBranch ? { root: repo.root, branch: branch.name, baseBranch, baseSha } : undefined;
    const resume = `${runCommand(session)} --continue ${branch.name}`;
    const facts = { ...budget, ...sessionFacts(session, steps), runId, cycle, git, agentWorkspace, sandbox, resume };
    const started = { type: "run.started", ...facts, spentBeforeUsd: spentUsd(earlier) } as const;
    stream.open(started, journalWriter(journalOf(runStateDir)), finisher.onEvent);
  };

  const ending = await concluded(session, async (defer) => {
    const fault = await preflight(session, { generator: true, evaluator: !!recipe.evaluator, chain: !!recipe.chain });
    session.signal.throwIfAborted();
    if (fault) throw new FaultError(fault);
    const slot = await claimSlot(repo, env, branch.name);
    defer(slot.release);
    const sandbox = await openSandbox(session, repo, slot.folder);

    await Promise.all([saveRecord(stateDir, record), ignoreFolder(workspace, "runs")]);
    if (from) await createBranch(branch, baseSha, from);
    hasBranch = true;
    if (setupTree) await commitSetup(branch, record, start, setupTree);
    const governance = await openGovernance(session, { branch, baseBranch, ask: options.ask });
    const userFiles = await listUserFiles(checkoutOf(repo), recipe, await branch.tip());
    const parts = { session, repo, slot: slot.folder, branch: branch.name, userFiles, sandbox };
    const agent = new AgentWorkspace({ ...parts, session: await withHelperServers(session) });
    const check = new CheckWorkspace({ ...parts, session: await withHelperServers(session) }, agent.files.root);
    announce(governance.steps, agent.session.workspace, sandbox?.mode ?? "none");
    await invocation.starting.release();
    const { abort } = stream;
    return wireRun({
      session,
      branch,
      record,
      agent,
      check,
      governance,
      extras,
      budget,
      cycle,
      records,
      history,
      abort,
      defer,
    });
  });

  announce(recipe.increments);
  if (!hasBranch) return finisher.finish(ending, { next: nextCommands(session, ending, record) });
  const position = {
    isBehind: !(await branch.catchUp().catch(() => false)),
    isCheckedOut: (await repo.branch()) === branch.name,
  };
  if (position.isBehind) {
    const message = `${branch.name} is behind the run, whose commits are at ${branch.ownRef}: moving it would touch something of yours. Commit that or move it away, then use the merge command below.`;
    session.emit({ type: "notice", kind: "warning", message });
  }
  return finisher.finish(ending, {
    next: nextCommands(session, ending, record, { ...position, ownRef: branch.ownRef }),
    branch: branch.name,
    commit: await commitOfVerdict(branch, ending, history()),
  });
}

/** The checkout goes along, unless the user has taken it elsewhere in the meantime. */
async function createBranch(
  { repo, name }: RunBranch,
  commit: string,
  from: NonNullable<ChosenRun["from"]>,
): Promise<void> {
  const isUnmoved = (await repo.branch()) === from.branch && (await repo.head()) === from.head;
  const switched =
    isUnmoved &&
    (await repo.tryGit(["switch", "--quiet", "--no-track", "--no-overwrite-ignore", "--create", name, commit])).ok;
  if (!switched) await repo.git(["update-ref", `refs/heads/${name}`, commit]);
}

async function commitOfVerdict(branch: RunBranch, ending: Ending, events: HarnessEvent[]): Promise<string | undefined> {
  if (ending.result !== "passed")
    return ending.gate?.commit ?? events.findLast((event) => event.type === "attempt.finished")?.commit;
  // A pass is read from the branch, since folding a revision into its task gives the commit a new id.
  const tip = await branch.tip();
  const commits = await harnessCommits(branch.repo, tip);
  return commits.find(({ trailers }) => trailers.Verdict && trailers.Run === branch.name)?.sha ?? tip;
}
