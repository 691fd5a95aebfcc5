import { faultOf } from "../core/errors.ts";
import { catchUp, connect } from "./connection.ts";
import type { Network } from "./network.ts";
import type { Credentials } from "./operator.ts";
import { findAccount } from "./signer.ts";
import type { SavedSigner } from "./signer-file.ts";
import { type Swept, sweepSigner } from "./sweep.ts";

/** Sweeps signers that no process is using, one by one. A failure keeps that key and does not stop the rest. */
export async function* recoverSigners(
  network: Network,
  credentials: Credentials,
  signers: SavedSigner[],
): AsyncGenerator<Swept & { failed?: boolean }> {
  const connection = await connect(network, credentials);
  try {
    await catchUp(connection, network.nodeAccountId);
    for (const saved of signers) {
      const name = saved.accountId ?? saved.evmAddress;
      try {
        const signer = await findAccount(connection, saved);
        if (signer === "gone")
          yield { message: `The signer ${name} has no account on ${network.name}. Removed its key.`, links: [] };
        else if (signer === "pending")
          yield {
            message: `The signer ${name} was not funded. Its key is kept for ten minutes, in case the funding is still on its way.`,
            links: [],
          };
        else yield await sweepSigner(connection, signer);
      } catch (error) {
        const { cause, remedy } = faultOf(error);
        yield {
          message: `The signer ${name} was not swept, and its key is kept. ${cause} ${remedy}`,
          links: [],
          failed: true,
        };
      }
    }
  } finally {
    connection.consensus.close();
  }
}
