import { createAgent } from "../agents/create.ts";
import type { Agent } from "../agents/types.ts";
import { type BrowserHost, createBrowserHost } from "../browser/browser-host.ts";
import { type Fault, faultOf } from "../core/errors.ts";
import type { HarnessEvent } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import type { Ending } from "../engine/ports.ts";
import { runSteps } from "../engine/steps.ts";
import { findNextShortcuts } from "../frameworks/next.ts";
import type { RunBranch } from "../git/run-branch.ts";
import { workDiff } from "../git/trees.ts";
import type { Governance } from "../governance/open.ts";
import { readProofs } from "../proofs/store.ts";
import { spentUsd } from "../report/cost.ts";
import { resolveForRun } from "../skills/stage.ts";
import { scanForSecrets } from "../stages/assert/secrets.ts";
import { Generator } from "../stages/generate/generator.ts";
import type { RunRecord } from "../state/run-record.ts";
import type { AgentWorkspace } from "../workspace/agent-workspace.ts";
import type { CheckWorkspace } from "../workspace/check-workspace.ts";
import { installForAgent } from "./agent-install.ts";
import { AgentWork } from "./agent-work.ts";
import { AttemptRunner } from "./attempt.ts";
import { Baseline } from "./baseline.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { metered } from "./metered-agent.ts";
import type { AgentExtras } from "./options.ts";
import { identifyRecipe, RunProgress } from "./progress.ts";
import { openServices, type Services } from "./services.ts";
import type { Budget } from "./settings.ts";
import { Shortcuts } from "./shortcuts.ts";
import { generalChecksOnly, warnOfWeakChecks } from "./weak-checks.ts";

/** A wait longer than this is worth one tiny request, to learn early that the agent cannot work. */
const PROBE_AFTER_MS = 5000;

export interface RunParts {
  /** The session of the user's checkout. */
  session: Session;
  branch: RunBranch;
  record: RunRecord;
  agent: AgentWorkspace;
  check: CheckWorkspace;
  governance: Governance;
  extras: AgentExtras;
  budget: Budget;
  cycle: number;
  records: Map<string, string | null>;
  history(): readonly HarnessEvent[];
  /** Stops the run, whatever it is doing. */
  abort(fault: Fault): void;
  /** Registers what must be done on every way out. The last to be registered is done first. */
  defer(cleanUp: () => Promise<void>): void;
}

/** Builds the engine's ports and starts it, once the run has its branch and its workspaces. */
export async function wireRun(parts: RunParts): Promise<Ending> {
  const { session, branch, record, agent, check, governance, extras, budget, history, abort, defer } = parts;
  const { recipe } = session;
  const { steps } = governance;
  const agentFor = (role: "generator" | "evaluator"): Agent =>
    metered(createAgent(agent.session, role), budget.maxCostUsd, () => spentUsd(history()) ?? 0);
  const generating = agentFor("generator");
  const progress = new RunProgress(branch, record, await identifyRecipe(branch, recipe), steps, history);
  const secrets = new KnownSecrets(session, branch.repo, agent.userFiles);
  const [{ hasWork, nextAttempt }, agentWork] = await Promise.all([
    progress.overview(),
    AgentWork.open(agent, branch, record),
    secrets.learn(),
  ]);
  defer(() => agentWork.close());
  const browser = createBrowserHost(session);
  defer(browser.close);
  const plan =
    hasWork && session.env.HARNESS_NO_STANDBY !== "1" ? await findNextShortcuts(recipe, session.workspace) : undefined;
  const shortcuts = plan && new Shortcuts(plan, check, browser);
  const baseline = new Baseline({ check, branch, record, browser, shortcuts, abort });
  defer(() => baseline.stop());

  const left = agentWork.current();
  // A secret that was kept out of the last checkpoint is still in the work, where the agent will come across it.
  if (left) await scanForSecrets(agent.session, await workDiff(branch.repo, left.base, left.tree));

  // Skills in the user's checkout are read now, since the user may soon be on another branch.
  const skills = once(() =>
    resolveForRun(session, { ...extras, skills: [...(extras.skills ?? []), ...governance.skills] }),
  );
  const services = once(async (): Promise<Services> => {
    await agentWork.update();
    // A recipe's own evaluator may be among the project's packages.
    if (recipe.evaluator?.command) await agent.copyPackages(branch.repo.root);
    const evaluator = recipe.evaluator && agentFor("evaluator");
    const needs = { evaluator, chain: !!recipe.chain, proofs: await readProofs(agent.session.workspace) };
    const opened = await openServices(check.session, needs, browser);
    defer(opened.close);
    return opened;
  });
  if (hasWork) {
    await stopEarlyIfDoomed({ session, agent: generating, browser, abort }, async () => {
      const starting = baseline.start();
      const installing = installForAgent(agentWork, { root: check.files.root, installed: baseline.installed });
      await Promise.all(
        [starting, installing, skills()].map((job) =>
          job.catch((error: unknown) => session.signal.aborted || abort(faultOf(error))),
        ),
      );
    });
  }

  const generator = new Generator({ ...parts, workspace: agent, agent: generating, steps, skills });
  const attempts = new AttemptRunner({
    ...parts,
    progress,
    agentWork,
    baseline,
    shortcuts,
    generator,
    secrets,
    services,
    browser,
  });
  const ending = await runSteps({
    ...attempts,
    emit: session.emit,
    signal: session.signal,
    steps,
    maxAttempts: budget.maxAttempts,
    firstAttempt: nextAttempt,
    models: generating.models,
    consult: (moment) => governance.consult(moment),
    async resumePoint(step) {
      const point = await progress.resumePoint(step);
      if (point.next === "first" && record.unfinished?.step !== step.id) {
        await agentWork.update();
        await agent.refresh();
        await warnOfWeakChecks(agent.session, step, branch);
      }
      return point;
    },
  }).finally(() => attempts.close());
  if (ending.result !== "passed") return ending;
  return { ...ending, reason: await generalChecksOnly(session, steps, branch, history()) };
}

/** Stops slow preparations as soon as it turns out that the agent or the browser could not do its part. */
async function stopEarlyIfDoomed(
  { session, agent, browser, abort }: Pick<RunParts, "session" | "abort"> & { agent: Agent; browser: BrowserHost },
  prepare: () => Promise<void>,
): Promise<void> {
  const prepared = new AbortController();
  if (session.recipe.server) browser.launch().catch((error: unknown) => abort(faultOf(error)));
  const timer = setTimeout(async () => {
    const fault = await agent.probe(AbortSignal.any([session.signal, prepared.signal])).catch(() => undefined);
    if (fault) abort(fault);
  }, PROBE_AFTER_MS);
  await prepare();
  clearTimeout(timer);
  prepared.abort();
  session.signal.throwIfAborted();
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
