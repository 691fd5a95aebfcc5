import type { Actor, Chain, ChainEvidence } from "../core/chain-access.ts";
import type { Session } from "../core/session.ts";
import { listSome } from "../core/text.ts";
import { accountsNamedIn, whyOnlyOnHedera } from "../recipe/chain-assertions.ts";
import { type ChainConfig, type MirrorAssertion, MOST_ACTORS, SIGNER } from "../recipe/schema/chain.ts";
import { checkSignatures } from "./assertions/abi.ts";
import { failureOf } from "./assertions/contracts.ts";
import type { FundedAccount } from "./backend.ts";
import { deployEnvOf, serverEnvOf } from "./exposure.ts";
import { mirrorCheck } from "./mirror-check.ts";

/** Provides funded actors for a recipe that has chain validation. */
export async function openChain(session: Session): Promise<Chain> {
  const config = session.recipe.chain as ChainConfig;
  const isLocalEvm = config.network === "evm";
  // Only Hedera needs the SDK, which is slow to load.
  const backend = isLocalEvm
    ? await (await import("./local-evm/open.ts")).openLocalEvm(session, config)
    : await (await import("./hedera.ts")).openHedera(session, config);
  const { accounts } = backend;
  const signer = (): FundedAccount => accounts.get(SIGNER) as FundedAccount;
  const actorOf = (name: string, { accountId, evmAddress, key }: FundedAccount): Actor => ({
    name,
    accountId,
    evmAddress,
    localStorage: { [config.expose.browserLocalStorageKey]: `0x${key.privateKey}` },
  });

  async function verify(assertions: MirrorAssertion[], since: number): Promise<ChainEvidence[]> {
    checkSignatures(assertions);
    const problems = assertions.map((assertion) => {
      // A misspelt name would have a balance that never changes.
      const absent = accountsNamedIn(assertion).filter((name) => !accounts.has(name));
      if (absent.length > 0) return `No journey has acted as ${listSome(absent)}.`;
      return isLocalEvm ? whyOnlyOnHedera(assertion) : undefined;
    });
    const sound = assertions.filter((_, index) => !problems[index]);
    const evidence = sound.length > 0 ? await backend.verify(sound, since) : [];
    return problems.map((summary) =>
      summary ? { holds: false, summary, links: [] } : (evidence.shift() as ChainEvidence),
    );
  }

  return {
    access: {
      network: config.network,
      get signer() {
        return actorOf(SIGNER, signer());
      },
      async actor(name) {
        if (!accounts.has(name) && accounts.size >= MOST_ACTORS)
          throw new Error(`there can be ${MOST_ACTORS} actors at most. Use one of ${[...accounts.keys()].join(", ")}`);
        return actorOf(name, await backend.account(name));
      },
      actors: () => [...accounts].map(([name, account]) => actorOf(name, account)),
      serverEnv: () => serverEnvOf(config, signer(), backend),
      commandEnv: isLocalEvm ? { ...backend.env, HARNESS_RPC_URL: backend.rpcUrl } : undefined,
      connect: async (context) => backend.connect?.(context),
      snapshot: backend.snapshot,
      tools: backend.tools,
      verify: async (assertion, since) => (await verify([assertion], since))[0] as ChainEvidence,
    },
    beginAttempt: async () => (isLocalEvm ? undefined : backend.begin()),
    beginDeploy: async () => (isLocalEvm ? backend.begin() : undefined),
    deployEnv: () => deployEnvOf(config, signer(), backend),
    transactions: async () =>
      (await backend.transactions()).map(({ record, contract }) => ({
        id: record.transaction_id,
        failure:
          record.result === "SUCCESS" ? undefined : contract ? failureOf(contract) : `failed with ${record.result}`,
      })),
    refusals: (since) => backend.refusals?.(since) ?? [],
    fault: backend.fault,
    mirrorCheck: (steps) => mirrorCheck(config.assertions, steps, (due) => verify(due, 0), session.emit),
    close: backend.close,
  };
}
