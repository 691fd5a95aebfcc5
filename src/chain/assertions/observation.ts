import type { Link } from "../../core/events.ts";
import { type Amount, SIGNER } from "../../recipe/schema/chain.ts";
import type { Action } from "../activity.ts";
import type { TokenRecord, TopicMessageRecord, TransactionRecord } from "../mirror-records.ts";
import { toUnits } from "../units.ts";

export interface Identity {
  accountId: string;
  evmAddress: string;
}

/** Where the records come from: a mirror node, or the local EVM's receipts. */
export interface RecordSource {
  /** Completes "… shows that". */
  name: string;
  accountId(evmAddress: string): Promise<string | undefined>;
  token(id: string): Promise<TokenRecord | undefined>;
  /** Between two consensus times, both included. */
  topicMessages(topic: string, from: string, to: string): Promise<TopicMessageRecord[]>;
  links(transactionIds: string[], accountId?: string): Link[];
}

/** What an assertion is judged on. */
export interface Scope {
  source: RecordSource;
  /** The actor that the assertion is about, and what it did. */
  actor: Identity & { name: string };
  actions: Action[];
  /** All that have an account, by name. */
  actors: ReadonlyMap<string, Identity>;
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
export async function accountIdOf({ source, actors }: Scope, account: string): Promise<string> {
  const lower = account.toLowerCase();
  return (lower.startsWith("0x") ? await source.accountId(lower) : actors.get(lower)?.accountId) ?? lower;
}

/** "the signer 0.0.1001", or "alice (0.0.1002)". */
export function actorLabel(name: string, { accountId }: Identity): string {
  return name === SIGNER ? `the signer ${accountId}` : `${name} (${accountId})`;
}
