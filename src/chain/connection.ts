import { Consensus } from "./consensus.ts";
import { Mirror } from "./mirror.ts";
import type { Network } from "./network.ts";
import { type Credentials, confirmOperator } from "./operator.ts";
import { nanosOf } from "./units.ts";

export interface Connection {
  consensus: Consensus;
  mirror: Mirror;
}

/** One of the harness's own transactions, as a moment on both clocks. */
export interface Marker {
  consensusNanos: bigint;
  /** This machine's time when the receipt came, which is a little after consensus. */
  receivedAt: number;
}

export async function connect(network: Network, credentials: Credentials, signal?: AbortSignal): Promise<Connection> {
  const mirror = new Mirror(network, signal);
  return { mirror, consensus: new Consensus(network, await confirmOperator(credentials, mirror)) };
}

/**
 * Sends a payment and waits until the mirror shows it. After that, what the mirror lacks did not happen:
 * this is how lag, which is waited out, is told from an app that did nothing.
 */
export async function catchUp({ consensus, mirror }: Connection, to: string, tinybars = 1n): Promise<Marker> {
  mirror.signal?.throwIfAborted();
  const receipt = await consensus.transfer(consensus.operator, to, tinybars);
  const receivedAt = Date.now();
  consensus.require(receipt, `send HBAR to ${to}`);
  return { consensusNanos: nanosOf((await mirror.waitFor(receipt.transactionId)).consensus_timestamp), receivedAt };
}

export async function balanceOf({ mirror }: Connection, accountId: string): Promise<bigint> {
  return (await mirror.account(accountId))?.balance?.balance ?? 0n;
}
