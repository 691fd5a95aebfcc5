import type { Amount } from "../../recipe/schema/chain.ts";
import type { Action } from "../activity.ts";
import type { Mirror } from "../mirror.ts";
import type { TransactionRecord } from "../mirror-records.ts";
import { toUnits } from "../units.ts";

/** What an assertion is judged on. */
export interface Scope {
  mirror: Mirror;
  signer: { accountId: string; evmAddress: string };
  actions: Action[];
}

/** Something of the asserted kind that the signer did. The assertion holds if any one matches. */
export interface Observation {
  matches: boolean;
  /** Completes "The signer …". */
  text: string;
  transactionIds: string[];
}

export function succeeded({ actions }: Scope, name?: string): TransactionRecord[] {
  const records = actions.flatMap((action) => action.records);
  return records.filter((record) => record.result === "SUCCESS" && (!name || record.name === name));
}

export function fits(expected: Amount | undefined, units: bigint, decimals: number): boolean {
  if (expected === undefined) return true;
  const { atLeast, atMost } = typeof expected === "object" ? expected : { atLeast: expected, atMost: expected };
  // Extra digits keep 0.5 of an indivisible token from being read as 0.
  const extra = 20;
  const actual = units * 10n ** BigInt(extra);
  return (
    (atLeast === undefined || actual >= toUnits(atLeast, decimals + extra)) &&
    (atMost === undefined || actual <= toUnits(atMost, decimals + extra))
  );
}

/** Transfer lists name accounts by id only. */
export async function accountIdOf({ mirror, signer }: Scope, account: string): Promise<string> {
  if (account === "signer") return signer.accountId;
  return account.startsWith("0x") ? ((await mirror.account(account))?.account ?? account) : account;
}
