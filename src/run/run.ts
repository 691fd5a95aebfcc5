import { FaultError, Refusal } from "../core/errors.ts";
import type { HarnessEvent } from "../core/events.ts";
import type { Step } from "../core/step.ts";
import { harnessCommits } from "../git/commits.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import { openGovernance } from "../governance/open.ts";
import { readProofs } from "../proofs/store.ts";
import { spentUsd } from "../report/cost.ts";
import { preflight } from "../setup/preflight/preflight.ts";
import { planSkills } from "../skills/resolve.ts";
import { skillSettings, tokenVariables } from "../skills/settings.ts";
import { journalOf, journalWriter, readJournal } from "../state/journal.ts";
import { acquireLock, type Lock } from "../state/lock.ts";
import { ignoreFolder, runDirOf, runStateDirOf } from "../state/paths.ts";
import { Custody } from "../workspace/custody.ts";
import { type ChosenRun, chooseRun } from "./choose-run.ts";
import { EventStream } from "./event-stream.ts";
import { learnSecrets } from "./known-secrets.ts";
import { nextCommands, runCommand } from "./next-commands.ts";
import type { Equipment, RunOptions, Target } from "./options.ts";
import { concluded, createFinisher, type HarnessResult, sessionFacts } from "./result.ts";
import { createSession } from "./session.ts";
import { budgetOf } from "./settings.ts";
import { commitSetup, pendingSetup } from "./setup-commit.ts";
import { conduct } from "./wire-run.ts";

/** Takes a brief to a verified branch. A refusal to start is thrown; every other ending is a result. */
export async function run(target: Target, equipment: Equipment, options: RunOptions): Promise<HarnessResult> {
  const repo = await openRepo(target.workspace, target.env);
  const lock = await acquireLock(repo.stateDir);
  const stream = new EventStream(options);
  try {
    const chosen = await chooseRun(repo, target, options, stream.emit);
    return await runChosen({ repo, lock, stream, target, equipment, options }, chosen);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal([error.message, ...stream.heldUndoings()].join("\n"), error.diagnostics);
  } finally {
    await lock.release();
  }
}

interface Invocation {
  repo: Repo;
  lock: Lock;
  stream: EventStream;
  target: Target;
  equipment: Equipment;
  options: RunOptions;
}

async function runChosen(invocation: Invocation, { recipe, record, isNew }: ChosenRun): Promise<HarnessResult> {
  const { repo, stream, options, equipment } = invocation;
  const { workspace, stateDir } = repo;
  const { env } = invocation.target;
  const { runId, branch, baseBranch, baseSha } = record;
  const budget = budgetOf(options, env, recipe, stream.emit);
  // Each refuses a mistake now that would otherwise show once the agent has been paid.
  await Promise.all([planSkills(skillSettings(recipe, env, equipment), env), readProofs(workspace)]);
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
    tokenVariables(equipment, env),
  );
  const custody = await Custody.open(repo, record, stream.emit);
  const setup = await pendingSetup(session, custody);
  const earlier = await readJournal(journalOf(runStateDir));
  const cycle = earlier.filter(({ type }) => type === "run.started").length;
  const history = (): HarnessEvent[] => [...earlier, ...stream.events];
  const finisher = createFinisher(session, earlier);
  await invocation.lock.describe({ runId, branch });

  let onBranch = !isNew;
  let announced = false;
  const announce = (steps: readonly Step[]): void => {
    if (announced) return;
    announced = true;
    const git = onBranch ? { root: repo.root, branch, baseBranch, baseSha } : undefined;
    const facts = {
      ...budget,
      ...sessionFacts(session, steps),
      runId,
      cycle,
      git,
      spentBeforeUsd: spentUsd(earlier),
      resume: `${runCommand(session)} --continue ${branch}`,
    };
    stream.open({ type: "run.started", ...facts }, journalWriter(journalOf(runStateDir)), finisher.onEvent);
  };

  const ending = await concluded(session, async (defer) => {
    const fault = await preflight(session, { generator: true, evaluator: !!recipe.evaluator, chain: !!recipe.chain });
    session.signal.throwIfAborted();
    if (fault) throw new FaultError(fault);

    await Promise.all([custody.save({ active: true }), ignoreFolder(workspace, "runs")]);
    defer(() => custody.release());
    if (isNew) await repo.git(["switch", "--quiet", "--no-track", "--create", branch]);
    onBranch = true;
    if (setup) await commitSetup(custody, setup);
    await learnSecrets(session, custody);
    const governance = await openGovernance(session, { repo, ask: options.ask });
    announce(governance.steps);
    return conduct({ session, custody, governance, equipment, budget, cycle, records, history, defer });
  });

  if (ending.result === "passed") await custody.ignored.forget();
  announce(recipe.increments);
  // A pass is read from the branch, since folding a revision into its task gives the commit a new id.
  const judged =
    ending.result === "passed"
      ? (await harnessCommits(repo)).find(({ trailers }) => trailers.Verdict && trailers.Run === branch)?.sha
      : history().findLast((event) => event.type === "attempt.finished")?.commit;
  const commit = ending.gate?.commit ?? judged ?? (ending.result === "passed" ? await repo.head() : undefined);
  return finisher.finish(ending, {
    next: nextCommands(session, ending, record),
    branch: onBranch ? branch : undefined,
    commit,
  });
}
