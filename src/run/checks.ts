import type { Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { Governance } from "../governance/open.ts";
import { withRoutesOf } from "../recipe/routes.ts";
import { listScripts } from "../recipe/scripts.ts";
import { findServers } from "../recipe/server.ts";
import type { Command } from "../recipe/types.ts";
import { assertChecks } from "../stages/assert/checks.ts";
import { deployCheck } from "../stages/deploy.ts";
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
  const asserts = [
    ...(step ? governance.checks(step, session.workspace) : []),
    ...assertChecks(session, steps, commands, integrity && [integrity.first]),
  ];
  const build = asserts.findIndex(({ id }) => id === `command:${shortcuts?.before}`);
  if (shortcuts && build >= 0) asserts.splice(build, 0, ...shortcuts.checks);
  const recipe = withRoutesOf(session.recipe, steps);
  const onlyEvaluates = session.mode === "validate-semantic";
  return [
    ...(onlyEvaluates ? await buildOnly(session, asserts) : asserts),
    chain?.deployCommands.length ? deployCheck(session, chain.deployCommands, chain.deployEnv) : undefined,
    recipe.smoke?.routes.length && !onlyEvaluates ? smokeCheck({ ...session, recipe }, app, chain?.access) : undefined,
    ...(await evaluation.checks(step)),
    chain?.mirrorCheck(steps),
    integrity?.last,
  ].filter((check) => check !== undefined);
}

/** A production server shows the last build, which may be older than the code that is to be judged. */
async function buildOnly({ recipe, workspace }: Session, asserts: Check[]): Promise<Check[]> {
  const { built } = findServers(await listScripts(workspace, recipe.project));
  return built?.command === recipe.server?.command ? asserts.filter(({ id }) => id === "command:build") : [];
}
