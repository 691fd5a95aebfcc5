import type { Session } from "../core/session.ts";
import { type ChainConfig, type MirrorAssertion, SIGNER } from "../recipe/schema/chain.ts";
import { Activity, inConsensusOrder } from "./activity.ts";
import { ActorAccounts } from "./actor-accounts.ts";
import type { Backend } from "./backend.ts";
import { catchUp, connect, type Marker } from "./connection.ts";
import { readFunding } from "./funding.ts";
import { lackOfFunds } from "./lack-of-funds.ts";
import { mirrorTool } from "./mirror-tool.ts";
import { networkOf } from "./network.ts";
import { requireCredentials } from "./operator.ts";
import { type Payment, refusedPayments } from "./refused-payments.ts";
import { verifyAll } from "./verifier.ts";

interface Attempt {
  start: Marker;
  activities: Map<string, Activity>;
  /** Their replies may still be being read. */
  refusals: Promise<Payment[]>[];
  failedAssertions: MirrorAssertion[];
}

/** Testnet or a local Hedera network, where the operator funds the actors and the mirror node says what they did. */
export async function openHedera(session: Session, config: ChainConfig): Promise<Backend> {
  const network = networkOf(config, session.env);
  const connection = await connect(network, requireCredentials(config.operator, session.env), session.signal);
  const { consensus, mirror } = connection;
  session.supervisor.addSecret(consensus.operator.key.privateKey);

  const funding = await readFunding(config, mirror).catch((error: unknown) => {
    consensus.close();
    throw error;
  });
  const actors = new ActorAccounts(session, connection, funding);
  const close = async (): Promise<void> => {
    await actors.release({ sweep: config.sweepBack });
    consensus.close();
  };
  await actors.open().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  const signer = await actors.get(SIGNER);

  let attempt: Attempt | undefined;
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
      attempt = { start: await actors.topUpAll(), activities: new Map(), refusals: [], failedAssertions: [] };
    },
    account: (actor) => actors.get(actor),
    async connect(context) {
      context.on("requestfinished", (request) => {
        if (request.method() === "POST") attempt?.refusals.push(refusedPayments(request));
      });
    },
    async verify(assertions, since) {
      const evidence = await verifyAll(connection, activities(), assertions, since);
      attempt?.failedAssertions.push(...assertions.filter((_, index) => !evidence[index]?.holds));
      return evidence;
    },
    async transactions() {
      await catchUp(connection, signer.accountId);
      const actions = (await Promise.all([...activities().values()].map((activity) => activity.since(0)))).flat();
      // A transfer that one actor signed and another paid for belongs to both.
      return inConsensusOrder(new Map(actions.map((action) => [action.record.consensus_timestamp, action])).values());
    },
    async fault({ failed, deployOutput }) {
      if (!(failed && attempt)) return undefined;
      const { refusals, failedAssertions } = attempt;
      const signs = { deployOutput, failedAssertions, refusedPayments: (await Promise.all(refusals)).flat() };
      await catchUp(connection, signer.accountId);
      const faults = [...activities()].map((actor) => lackOfFunds(connection, funding, actor, signs));
      return (await Promise.all(faults)).find(Boolean);
    },
    close,
  };
}
