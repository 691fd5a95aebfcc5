import type { Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { Governance } from "../governance/open.ts";
import { withRoutesOf } from "../recipe/routes.ts";
import { listScripts } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command } from "../recipe/types.ts";
import { fileChecks } from "../stages/assert/checks.ts";
import { isInstall } from "../stages/assert/install.ts";
import { commandChecks, withChainFaults } from "../stages/deploy.ts";
import { smokeCheck } from "../stages/smoke.ts";
import type { Integrity } from "./integrity.ts";
import type { Services } from "./services.ts";

export interface RunChecks {
  commands: Command[];
  /** Absent where there is no version of the user's to compare with. */
  integrity?: Integrity;
  /** Checks that can only fail sooner what the named command would. They go just before it. */
  shortcuts?: { before: string; checks: Check[] };
}

/** Every check of the last of `steps`, in the order in which `run` and `validate` make them. */
export async function listChecks(
  session: Session,
  steps: Step[],
  { governance, services, commands, integrity, shortcuts }: { governance: Governance; services: Services } & RunChecks,
): Promise<Check[]> {
  const { app, chain, evaluation } = services;
  const step = steps.at(-1);
  const onlyEvaluates = session.mode === "validate-semantic";
  const ofCommands = commandChecks(session, onlyEvaluates ? await forServer(session, commands) : commands, chain);
  const build = ofCommands.findIndex(({ id }) => id === `command:${shortcuts?.before}`);
  if (shortcuts && build >= 0) ofCommands.splice(build, 0, ...shortcuts.checks);
  const ofFiles = [...(step ? governance.checks(step, session.workspace) : []), ...fileChecks(session, steps)];
  const recipe = withRoutesOf(session.recipe, steps);
  const ofApp = [
    recipe.smoke?.routes.length && !onlyEvaluates ? smokeCheck({ ...session, recipe }, app, chain?.access) : undefined,
    ...(await evaluation.checks(step)),
    chain?.mirrorCheck(steps),
  ];
  return [
    ...(onlyEvaluates ? [] : [...ofFiles, integrity?.first]),
    ...ofCommands,
    ...ofApp.map((check) => (check && chain ? withChainFaults(chain, check) : check)),
    integrity?.last,
  ].filter((check) => check !== undefined);
}

/** A production server shows the last build, which may be older than the code that is to be judged. */
async function forServer({ recipe, workspace }: Session, commands: Command[]): Promise<Command[]> {
  const { built } = findServers(await listScripts(workspace, recipe.project));
  const builds = built?.command === recipe.server?.command;
  // On the local EVM the app is served from a check workspace, which may have no packages yet.
  const installs = recipe.chain?.network === "evm";
  return commands.filter((command) => (isInstall(command) ? installs : builds && command.name === "build"));
}
