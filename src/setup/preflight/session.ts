import { createAgent } from "../../agents/create.ts";
import { browserHealth } from "../../browser/chromium.ts";
import { portHealth } from "../../browser/port.ts";
import type { Health } from "../../core/health.ts";
import type { Session } from "../../core/session.ts";
import { sandboxHealth } from "../../workspace/sandbox.ts";
import { servicesHealth } from "./preflight.ts";
import { managerHealth, programsHealth } from "./programs.ts";

/** Everything that the recipe needs of this machine: a run's preflight, and the checks too slow for one. */
export async function sessionHealth(session: Session, { browser }: { browser: boolean }): Promise<Health[]> {
  const { evaluator, server } = session.recipe;
  const groups = await Promise.all([
    servicesHealth(session, { generator: true, evaluator: evaluator !== undefined, chain: true, isThorough: true }),
    boundariesHealth(session),
    sandboxHealth(session),
    managerHealth(session),
    programsHealth(session),
    server && browser ? browserHealth(session.supervisor.childEnv) : [],
    server ? portHealth(server) : [],
  ]);
  return groups.flat();
}

function boundariesHealth(session: Session): Health {
  const id = "boundaries";
  if (createAgent(session, "generator").can.hook) {
    return {
      id,
      status: "ok",
      message: "Boundaries have two layers: a hook before each act, and a check of the diff after",
    };
  }
  const message = "Boundaries are checked after the act, in the diff and git's trace: a custom command has no hook";
  if (!session.recipe.governance.actions) return { id, status: "ok", message };
  const fix = "name an agent in place of generator, or give it provider: acp";
  return {
    id,
    status: "warn",
    message: `${message}, so of shell:* and tool:* actions only the denied programs that are named are enforced.`,
    fix,
  };
}
