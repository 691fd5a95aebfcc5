import { faultOf } from "../core/errors.ts";
import { catchUp, connect } from "./connection.ts";
import type { Network } from "./network.ts";
import type { Credentials } from "./operator.ts";
import { findAccount } from "./signer.ts";
import { type SavedSigner, savedLabel } from "./signer-file.ts";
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
      const who = savedLabel(saved);
      try {
        const signer = await findAccount(connection, saved);
        if (signer === "gone")
          yield { message: `Removed the key of ${who}, which has no account on ${network.name}.`, links: [] };
        else if (signer === "pending")
          yield {
            message: `Found no funds for ${who}. Its key is kept for ten minutes, in case they are still on their way.`,
            links: [],
          };
        else yield await sweepSigner(connection, signer);
      } catch (error) {
        const { cause, remedy } = faultOf(error);
        yield {
          message: `Could not sweep ${who}, and its key is kept. ${cause} ${remedy}`,
          links: [],
          failed: true,
        };
      }
    }
  } finally {
    connection.consensus.close();
  }
}
