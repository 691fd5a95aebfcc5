import type { MirrorConditions } from "../../recipe/schema/chain.ts";
import { payerOf } from "../activity.ts";
import type { TransactionRecord } from "../mirror-records.ts";
import { HBAR_DECIMALS, hbar, sum } from "../units.ts";
import { accountIdOf, fits, type Observation, type Scope, succeeded } from "./observation.ts";
import { isToken, movements, netOf, tokenAmount } from "./tokens.ts";

/** Adds up the actor's own transactions. Comparing two balances would count top-ups and other people's payments. */
export async function balanceChange(expected: MirrorConditions["balanceChange"], scope: Scope): Promise<Observation[]> {
  const account = await accountIdOf(scope, expected.account ?? scope.actor.name);
  const records = succeeded(scope);
  if (records.length === 0) return [];

  if (expected.token === undefined) {
    const tinybars = sum(records.map((record) => netOf(account, record.transfers) + feeShare(record, account, scope)));
    const text = `changed the balance of ${account} by ${hbar(tinybars)}, fees aside`;
    const transactionIds = records.map((record) => record.transaction_id);
    return [{ matches: fits(expected.by, tinybars, HBAR_DECIMALS), text, transactionIds }];
  }

  const all = await movements(scope, records);
  return [...new Set(all.map(({ token }) => token))].map((token) => {
    const moved = all.filter((movement) => movement.token === token);
    const units = sum(moved.map(({ transfers }) => netOf(account, transfers)));
    return {
      matches: isToken(expected.token, token) && fits(expected.by, units, Number(token.decimals)),
      text: `changed the balance of ${account} by ${tokenAmount(units, token)}`,
      transactionIds: moved.map(({ transactionId }) => transactionId),
    };
  });
}

/** Fees follow the exchange rate, so no recipe could state them. */
function feeShare(record: TransactionRecord, account: string, { actor }: Scope): bigint {
  const payer = payerOf(record);
  if (account === payer) return record.charged_tx_fee;
  // The sender of a relayed call pays whatever part of the fee the relay did not.
  const relayed = record.name === "ETHEREUMTRANSACTION" && account === actor.accountId;
  return relayed ? record.charged_tx_fee + netOf(payer, record.transfers) : 0n;
}
