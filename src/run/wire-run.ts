import { createAgent } from "../agents/create.ts";
import { createBrowserHost } from "../browser/browser-host.ts";
import type { HarnessEvent } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { Ending } from "../engine/ports.ts";
import { runSteps } from "../engine/steps.ts";
import { harnessCommits } from "../git/commits.ts";
import { stepBase } from "../git/step-history.ts";
import type { Governance } from "../governance/open.ts";
import { spentUsd } from "../report/cost.ts";
import { stageSkills } from "../skills/stage.ts";
import { assertChecks } from "../stages/assert/checks.ts";
import { Generator } from "../stages/generate/generator.ts";
import { planStandby } from "../standby/plan.ts";
import { Standby } from "../standby/standby.ts";
import { ignoreFolder } from "../state/paths.ts";
import type { Custody } from "../workspace/custody.ts";
import { Attempts } from "./attempts.ts";
import { Baseline } from "./baseline.ts";
import { metered } from "./metered-agent.ts";
import type { Equipment } from "./options.ts";
import { RunProgress } from "./progress.ts";
import { openServices, type Services } from "./services.ts";
import type { Budget } from "./settings.ts";
import { warnOfWeakChecks } from "./weak-checks.ts";

export interface ConductParts {
  session: Session;
  custody: Custody;
  governance: Governance;
  equipment: Equipment;
  budget: Budget;
  cycle: number;
  records: Map<string, string | null>;
  history(): readonly HarnessEvent[];
  /** Registers what must be done on every way out. */
  defer(cleanUp: () => Promise<void>): void;
}

/** Gives the engine its ports, once the run is on its branch. */
export async function conduct(parts: ConductParts): Promise<Ending> {
  const { session, custody, governance, equipment, budget, history, defer } = parts;
  const { repo, record } = custody;
  const { steps } = governance;
  const spent = (): number => spentUsd(history()) ?? 0;
  const hire = (role: "generator" | "evaluator") => metered(createAgent(session, role), budget.maxCostUsd, spent);
  const agent = hire("generator");
  const progress = new RunProgress(custody, session.recipe, steps, history);
  const commits = await harnessCommits(repo);

  const hasWork = steps.some((step) => !progress.delivery(commits, step));
  const browser = createBrowserHost(session);
  defer(browser.close);
  const plan = hasWork ? await planStandby(session) : undefined;
  const standby = once(async () => {
    const opened =
      plan && (await Standby.open({ session, custody, browser, plan }, (await stepBase(repo, record.baseSha)).trusted));
    if (opened) defer(() => opened.close());
    return opened;
  });
  const baseline = new Baseline({ session, custody, agent, browser, build: plan?.build, standby });
  if (hasWork && !record.baselinePassed) await baseline.start();

  const services = once(async (): Promise<Services> => {
    const evaluator = session.recipe.evaluator && hire("evaluator");
    const opened = await openServices(session, { evaluator, chain: !!session.recipe.chain, smoke: true }, browser);
    defer(opened.close);
    return opened;
  });
  const skills = once(async () => {
    const staged = await stageSkills(session, {
      ...equipment,
      skills: [...(equipment.skills ?? []), ...governance.skills],
    });
    defer(staged.remove);
    custody.worktree.staged = staged.paths;
    return staged;
  });
  const upTo = (step: Step): Step[] => steps.slice(0, steps.indexOf(step) + 1);

  const generator = new Generator({
    ...parts,
    agent,
    steps,
    async kitFor(step) {
      const [staged, governed] = await Promise.all([skills(), governance.forAgent(step)]);
      // The signer is made before the agent is paid, since a run that cannot have one is doomed.
      await services();
      await (await standby())?.agentStarts(await custody.worktree.latest());
      await Promise.all([staged.ensure(), ignoreFolder(session.workspace, "runtime")]);
      return {
        ...governed,
        skills: staged.skills,
        putAway: staged.remove,
        system: equipment.system,
        tools: { ...equipment.tools, ...governed.tools },
      };
    },
  });
  const attempts = new Attempts({
    ...parts,
    generator,
    stopServer: async () => (await services()).app.stopServer(),
    async checksFor(step) {
      await ignoreFolder(session.workspace, "runs");
      const live = await (await services()).liveChecks(upTo(step));
      const checks = [...governance.checks(step), ...assertChecks(session, upTo(step)), ...live];
      const beforeBuild = (await standby())?.previews(await custody.worktree.latest(), baseline.pendingCheck()) ?? [];
      return checks.flatMap((check) =>
        plan && check.id === `command:${plan.build.name}` ? [...beforeBuild, check] : check,
      );
    },
  });

  return runSteps({
    ...attempts,
    emit: session.emit,
    signal: session.signal,
    steps,
    maxAttempts: budget.maxAttempts,
    firstAttempt: progress.nextAttempt(commits),
    models: agent.models,
    consult: (moment) => governance.consult(moment),
    async standing(step) {
      const standing = await progress.standing(step);
      if (standing.next === "first" && !record.unfinished) await warnOfWeakChecks(session, repo, step);
      return standing;
    },
  });
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
