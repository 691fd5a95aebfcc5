import type { ChainAccess, ChainEvidence } from "../core/chain-access.ts";
import type { Check } from "../core/check.ts";
import { faultOf } from "../core/errors.ts";
import type { Link } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { ChainConfig, MirrorAssertion } from "../recipe/schema/chain.ts";
import type { Command } from "../recipe/types.ts";
import { Activity } from "./activity.ts";
import { type Connection, connect } from "./connection.ts";
import { requireFunds } from "./dry-signer.ts";
import { exposureOf } from "./exposure.ts";
import { Mirror } from "./mirror.ts";
import { mirrorCheck } from "./mirror-check.ts";
import { mirrorTool } from "./mirror-tool.ts";
import { accountLink, networkOf } from "./network.ts";
import { requireCredentials } from "./operator.ts";
import { createSigner, reuseSigner, type Signer, topUp } from "./signer.ts";
import { saveSigner } from "./signer-file.ts";
import { sweepSigner } from "./sweep.ts";
import { HBAR_DECIMALS, hbar, toUnits } from "./units.ts";
import { verifyAll } from "./verifier.ts";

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
  const { supervisor, emit, stateDir } = session;
  const config = session.recipe.chain as ChainConfig;
  const network = networkOf(config, session.env);
  const funding = toUnits(config.fundingHbar, HBAR_DECIMALS);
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
  const { deployEnv, ...exposure } = exposureOf(config, signer);
  let activity: Activity | undefined;
  const verify = async (assertions: MirrorAssertion[], since: number): Promise<ChainEvidence[]> => {
    if (!activity) throw new Error("A mirror assertion was checked outside an attempt.");
    const evidence = await verifyAll(connection, activity, assertions, since);
    if (evidence.some(({ holds }) => !holds)) await requireFunds(connection, activity, funding);
    return evidence;
  };
  const verifyOne = async (assertion: MirrorAssertion, since: number): Promise<ChainEvidence> =>
    (await verify([assertion], since))[0] as ChainEvidence;

  return {
    access: {
      signer: { accountId, evmAddress, network: network.name },
      ...exposure,
      tools: { mirror_get: mirrorTool(connection.mirror, accountId) },
      verify: verifyOne,
      signerActed: (since) => verifyOne({ transaction: { type: "ANY" } }, since),
    },
    deployCommands: config.deploy.commands,
    deployEnv,
    async beginAttempt() {
      const { marker, added } = await topUp(connection, signer, funding);
      if (added > 0n) tell(`Topped up the signer ${accountId} with ${hbar(added)}.`);
      activity = new Activity(connection.mirror, { accountId, evmAddress }, marker);
    },
    mirrorCheck: (steps) => mirrorCheck(config.assertions, steps, (assertions) => verify(assertions, 0), emit),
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
