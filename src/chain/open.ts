import type { Actor, ChainAccess, ChainEvidence } from "../core/chain-access.ts";
import type { Check } from "../core/check.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { type ChainConfig, SIGNER } from "../recipe/schema/chain.ts";
import type { Command } from "../recipe/types.ts";
import type { FundedAccount } from "./backend.ts";
import { deployEnvOf, serverEnvOf } from "./exposure.ts";
import { mirrorCheck } from "./mirror-check.ts";

export interface Chain {
  access: ChainAccess;
  deployCommands: Command[];
  deployEnv: Record<string, string>;
  /** Tops the signer up. Nothing that it did before this counts any more. */
  beginAttempt(): Promise<void>;
  mirrorCheck(steps: Step[]): Check | undefined;
  /** Sweeps the signer, even after an abort. It never throws: a failed sweep changes no verdict. */
  close(): Promise<void>;
}

/** Provides a funded signer for a recipe that has chain validation. */
export async function openChain(session: Session): Promise<Chain> {
  const config = session.recipe.chain as ChainConfig;
  const backend = await (await import("./hedera.ts")).openHedera(session, config);
  const signer = (): FundedAccount => backend.accounts.get(SIGNER) as FundedAccount;
  const actorOf = (name: string, { accountId, evmAddress, key }: FundedAccount): Actor => ({
    name,
    accountId,
    evmAddress,
    localStorage: { [config.expose.browserLocalStorageKey]: `0x${key.privateKey}` },
  });
  return {
    access: {
      network: config.network,
      get signer() {
        return actorOf(SIGNER, signer());
      },
      actor: async (name) => actorOf(name, await backend.account(name)),
      actors: () => [...backend.accounts].map(([name, account]) => actorOf(name, account)),
      serverEnv: () => serverEnvOf(config, signer(), backend),
      connect: async (context) => backend.connect?.(context),
      tools: backend.tools,
      verify: async (assertion, since) => (await backend.verify([assertion], since))[0] as ChainEvidence,
    },
    deployCommands: config.deploy.commands,
    deployEnv: deployEnvOf(config, signer(), backend),
    beginAttempt: backend.begin,
    mirrorCheck: (steps) => mirrorCheck(config.assertions, steps, (due) => backend.verify(due, 0), session.emit),
    close: backend.close,
  };
}
