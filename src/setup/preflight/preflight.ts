import { createAgent } from "../../agents/create.ts";
import { settingsHealth } from "../../agents/settings.ts";
import type { Fault } from "../../core/errors.ts";
import type { Health } from "../../core/health.ts";
import type { Environment, Session } from "../../core/session.ts";
import type { ChainConfig } from "../../recipe/schema/chain.ts";
import { missingManagers } from "./programs.ts";

/** What the invocation is about to use. */
export interface Needs {
  generator: boolean;
  evaluator: boolean;
  chain: boolean;
  /** The checks that take seconds are wanted too. */
  isThorough?: boolean;
}

/** The agents and the operator's account. `doctor` shows the same checks. */
export async function servicesHealth(
  session: Session,
  { generator, evaluator, chain, isThorough }: Needs,
): Promise<Health[]> {
  const { recipe, env } = session;
  const sameAgent = generator && !recipe.generator && !recipe.evaluator?.command && !recipe.evaluator?.agents;
  const config = chain ? recipe.chain : undefined;
  const groups = await Promise.all([
    generator ? createAgent(session, "generator").health({ isThorough }) : [],
    evaluator && !sameAgent ? createAgent(session, "evaluator").health({ isThorough }) : [],
    generator || evaluator ? settingsHealth(env) : [],
    config ? healthOfChain(config, env) : [],
  ]);
  return groups.flat();
}

async function healthOfChain(config: ChainConfig, env: Environment): Promise<Health[]> {
  if (config.network === "evm") return [(await import("../../chain/local-evm/health.ts")).localEvmHealth(config, env)];
  return (await import("../../chain/health.ts")).chainHealth(config, env);
}

/** Everything that would stop the work later, told at once before anything is paid for. */
export async function preflight(session: Session, needs: Needs): Promise<Fault | undefined> {
  const checks = [...(await servicesHealth(session, needs)), ...(needs.generator ? missingManagers(session) : [])];
  for (const { status, message } of checks) {
    if (status === "warn") session.emit({ type: "notice", kind: "warning", message });
  }
  const failures = checks.filter(({ status }) => status === "fail");
  if (failures.length === 0) return undefined;
  const fixes = [...new Set(failures.flatMap(({ fix }) => fix ?? []))];
  return {
    cause: failures.map(({ message }) => message).join(" "),
    remedy: fixes.join("; and ") || "Put that right, then run again.",
  };
}
