import { FaultError } from "../core/errors.ts";
import type { Activity } from "./activity.ts";
import { balanceOf, type Connection } from "./connection.ts";
import { hbar, sum } from "./units.ts";

/** The signer counts as dry below this part of its funding. */
const DRY_DIVISOR = 20n;

/**
 * Throws a fault if fees have used up the signer's funding: a node turns such a payer away and leaves no record, so the
 * mirror would blame the app. An app that sent the funds away itself is still to blame.
 */
export async function requireFunds(connection: Connection, activity: Activity, funding: bigint): Promise<void> {
  const { accountId } = activity.actor;
  const balance = await balanceOf(connection, accountId);
  if (balance * DRY_DIVISOR >= funding) return;
  const records = (await activity.since(0)).flatMap((action) => action.records);
  const fees = sum(records.map((record) => record.charged_tx_fee));
  if (fees * 2n < funding) return;
  throw new FaultError({
    cause: `The signer ${accountId} ran out of funds: fees took ${hbar(fees)} of its ${hbar(funding)}, and ${hbar(balance)} is left.`,
    remedy: "Raise chainValidation.fundingHbar, then run again.",
  });
}
