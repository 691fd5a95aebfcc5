import type { Session } from "../core/session.ts";
import { type ChainConfig, SIGNER } from "../recipe/schema/chain.ts";
import { Activity, inConsensusOrder } from "./activity.ts";
import { ActorAccounts } from "./actor-accounts.ts";
import type { Backend } from "./backend.ts";
import { catchUp, connect, type Marker } from "./connection.ts";
import { requireFunds } from "./dry-signer.ts";
import { readFunding } from "./funding.ts";
import { mirrorTool } from "./mirror-tool.ts";
import { networkOf } from "./network.ts";
import { requireCredentials } from "./operator.ts";
import { verifyAll } from "./verifier.ts";

/** Testnet or a local Hedera network, where the operator funds the actors and the mirror node says what they did. */
export async function openHedera(session: Session, config: ChainConfig): Promise<Backend> {
  const network = networkOf(config, session.env);
  const connection = await connect(network, requireCredentials(config.operator, session.env), session.signal);
  const { consensus, mirror } = connection;
  session.supervisor.addSecret(consensus.operator.key.privateKey);

  let accounts: ActorAccounts | undefined;
  const close = async (): Promise<void> => {
    await accounts?.release({ sweep: config.sweepBack });
    consensus.close();
  };
  try {
    accounts = new ActorAccounts(session, connection, await readFunding(config, mirror));
    await accounts.open();
  } catch (error) {
    await close();
    throw error;
  }
  const actors = accounts;
  const signer = await actors.get(SIGNER);

  let attempt: { start: Marker; activities: Map<string, Activity> } | undefined;
  /** By the actor's name, those that joined during the attempt included. */
  const activities = (): Map<string, Activity> => {
    if (!attempt) throw new Error("The mirror node was asked about an attempt before one began.");
    for (const [name, { accountId, evmAddress }] of actors.inUse) {
      if (!attempt.activities.has(name))
        attempt.activities.set(name, new Activity(mirror, { accountId, evmAddress }, attempt.start));
    }
    return attempt.activities;
  };

  return {
    accounts: actors.inUse,
    rpcUrl: network.rpcUrl,
    env: {},
    tools: { mirror_get: mirrorTool(mirror, signer.accountId) },
    async begin() {
      attempt = { start: await actors.topUpAll(), activities: new Map() };
    },
    account: (actor) => actors.get(actor),
    async verify(assertions, since) {
      for (const { as = SIGNER } of assertions) await actors.get(as);
      const evidence = await verifyAll(connection, activities(), assertions, since);
      if (evidence.some(({ holds }) => !holds))
        await requireFunds(connection, activities().get(SIGNER) as Activity, actors.funding.allowanceOf(SIGNER).wanted);
      return evidence;
    },
    async transactions() {
      await catchUp(connection, signer.accountId);
      const actions = (await Promise.all([...activities().values()].map((activity) => activity.since(0)))).flat();
      // A transfer that one actor signed and another paid for belongs to both.
      return inConsensusOrder(new Map(actions.map((action) => [action.record.consensus_timestamp, action])).values());
    },
    fault: async () => undefined,
    close,
  };
}
