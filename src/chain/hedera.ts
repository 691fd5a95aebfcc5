import { faultOf } from "../core/errors.ts";
import type { Link } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import { type ChainConfig, SIGNER } from "../recipe/schema/chain.ts";
import { Activity } from "./activity.ts";
import type { Backend } from "./backend.ts";
import { type Connection, catchUp, connect } from "./connection.ts";
import { requireFunds } from "./dry-signer.ts";
import { Mirror } from "./mirror.ts";
import { mirrorTool } from "./mirror-tool.ts";
import { accountLink, networkOf } from "./network.ts";
import { requireCredentials } from "./operator.ts";
import { createSigner, reuseSigner, type Signer, topUp } from "./signer.ts";
import { saveSigner } from "./signer-file.ts";
import { sweepSigner } from "./sweep.ts";
import { HBAR_DECIMALS, hbar, toUnits } from "./units.ts";
import { verifyAll } from "./verifier.ts";

/** Testnet or a local Hedera network, where the operator funds the actors and the mirror node says what they did. */
export async function openHedera(session: Session, config: ChainConfig): Promise<Backend> {
  const { supervisor, emit, stateDir } = session;
  const network = networkOf(config, session.env);
  const funding = toUnits(config.fundingHbar ?? 10, HBAR_DECIMALS);
  const tell = (message: string, links: Link[] = []): void => emit({ type: "chain.activity", message, links });

  const connection = await connect(network, requireCredentials(config.operator, session.env), session.signal);
  supervisor.addSecret(connection.consensus.operator.key.privateKey);
  let signer: Signer;
  try {
    const reused = await reuseSigner(connection, stateDir);
    signer = reused ?? (await createSigner(connection, stateDir, funding));
    const who = `the signer ${signer.accountId} (${signer.evmAddress}) on ${network.name}`;
    tell(reused ? `Reusing ${who}.` : `Created ${who} with ${hbar(funding)}.`, [
      accountLink(network, signer.accountId),
    ]);
  } catch (error) {
    connection.consensus.close();
    throw error;
  }
  supervisor.addSecret(signer.key.privateKey);

  const { accountId, evmAddress } = signer;
  const accounts = new Map([[SIGNER, signer]]);
  let current: Activity | undefined;
  const activity = (): Activity => {
    if (!current) throw new Error("The mirror node was asked about an attempt before one began.");
    return current;
  };

  return {
    accounts,
    rpcUrl: network.rpcUrl,
    env: {},
    tools: { mirror_get: mirrorTool(connection.mirror, accountId) },
    async begin() {
      const { marker, added } = await topUp(connection, signer, funding);
      if (added > 0n) tell(`Topped up the signer ${accountId} with ${hbar(added)}.`);
      current = new Activity(connection.mirror, { accountId, evmAddress }, marker);
    },
    async account(actor) {
      const account = accounts.get(actor);
      if (!account) throw new Error(`There is no actor named ${actor}.`);
      return account;
    },
    async verify(assertions, since) {
      const evidence = await verifyAll(connection, activity(), assertions, since);
      if (evidence.some(({ holds }) => !holds)) await requireFunds(connection, activity(), funding);
      return evidence;
    },
    async transactions() {
      await catchUp(connection, accountId);
      return activity().since(0);
    },
    fault: async () => undefined,
    // A mirror with no signal: an interrupted run needs its sweep most.
    close: () => release(session, { ...connection, mirror: new Mirror(network) }, signer, config.sweepBack),
  };
}

async function release({ emit }: Session, connection: Connection, signer: Signer, sweep: boolean): Promise<void> {
  const later = "Its key is saved: the next run will reuse it, and `hedera-harness sweep` returns its funds.";
  try {
    if (sweep) return emit({ type: "chain.activity", ...(await sweepSigner(connection, signer)) });
    emit({ type: "chain.activity", message: `Kept the signer ${signer.accountId}. ${later}`, links: [] });
  } catch (error) {
    const message = `The signer ${signer.accountId} was not swept. ${faultOf(error).cause} ${later}`;
    emit({ type: "notice", kind: "warning", message });
  } finally {
    connection.consensus.close();
  }
  // If this cannot be written, the earlier file stands and its hold ends with this process.
  await saveSigner(signer, { held: false }).catch(() => undefined);
}
