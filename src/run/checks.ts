import type { Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { BOUNDARY_CHECK } from "../governance/boundary/check.ts";
import type { Governance } from "../governance/open.ts";
import { withRoutesOf } from "../recipe/routes.ts";
import { listScripts } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command } from "../recipe/types.ts";
import { fileChecks } from "../stages/assert/checks.ts";
import { withOverlaps } from "../stages/assert/linters.ts";
import { commandChecks, withChainFaults } from "../stages/deploy.ts";
import { smokeCheck } from "../stages/smoke.ts";
import { withoutJudges } from "./app-commands.ts";
import type { Integrity } from "./integrity.ts";
import type { Services } from "./services.ts";

export interface RunChecks {
  commands: Command[];
  /** Absent where there is no version of the user's to compare with. */
  integrity?: Integrity;
  /** The agent is still at work. */
  isEarly?: boolean;
  /** Checks that can only fail sooner what the command named `build`, or SMOKE, would. */
  shortcuts?: { build: string; beforeBuild: Check[]; beforeSmoke: Check[] };
}

/** Every check of the last of `steps`, in the order in which `run` and `validate` make them. */
export async function listChecks(
  session: Session,
  steps: Step[],
  {
    governance,
    services,
    commands,
    integrity,
    shortcuts,
    isEarly,
  }: { governance: Governance; services: Services } & RunChecks,
): Promise<Check[]> {
  const { app, chain, evaluation } = services;
  const step = steps.at(-1);
  const onlyEvaluates = session.mode === "validate-semantic";
  const wanted = onlyEvaluates ? await forServer(session, commands) : commands;
  const ofCommands = await withOverlaps(session, wanted, commandChecks(session, wanted, chain));
  const build = ofCommands.findIndex(({ id }) => id === `command:${shortcuts?.build}`);
  if (shortcuts && build >= 0) ofCommands.splice(build, 0, ...shortcuts.beforeBuild);
  ofCommands.push(...(shortcuts?.beforeSmoke ?? []));
  const ofRules = step ? governance.checks(step, session.workspace) : [];
  // The boundary is about the whole turn, so checks that begin during the turn come to it later.
  const late = ofRules.filter(({ id }) => isEarly && id === BOUNDARY_CHECK);
  const ofFiles = [...ofRules.filter((check) => !late.includes(check)), ...fileChecks(session, steps)];
  const recipe = withRoutesOf(session.recipe, steps);
  const ofApp = [
    recipe.smoke?.routes.length && !onlyEvaluates ? smokeCheck({ ...session, recipe }, app, chain?.access) : undefined,
    ...(await evaluation.checks(step)),
    chain?.mirrorCheck(steps),
  ];
  const spends = chain !== undefined && chain.access.network !== "evm";
  const checks = [
    ...(onlyEvaluates ? [] : [...ofFiles, integrity?.first]),
    ...ofCommands,
    ...ofApp.map((check) =>
      check && chain
        ? { ...withChainFaults(chain, check), ...(spends && { waitsForAgent: true, runAhead: undefined }) }
        : check,
    ),
    integrity?.last,
  ].filter((check) => check !== undefined);
  const firstToWait = checks.findIndex(({ waitsForAgent }) => waitsForAgent);
  const waiting = late.map((check) => ({ ...check, waitsForAgent: true }));
  return checks.toSpliced(firstToWait < 0 ? checks.length : firstToWait, 0, ...waiting);
}

/** A production server shows the last build, which may be older than the code that is to be judged. */
async function forServer(session: Session, commands: Command[]): Promise<Command[]> {
  const { recipe, workspace } = session;
  // On the local EVM the app is served from a clean checkout.
  if (recipe.chain?.network === "evm") return withoutJudges(session, commands);
  const { built } = findServers(await listScripts(workspace, recipe.project));
  return built?.command === recipe.server?.command ? commands.filter(({ name }) => name === "build") : [];
}
