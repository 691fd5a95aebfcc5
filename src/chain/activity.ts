import type { Marker } from "./connection.ts";
import type { Mirror } from "./mirror.ts";
import type { ContractResultRecord, TransactionRecord } from "./mirror-records.ts";
import { fromUnits, nanosOf } from "./units.ts";

/** A transaction that an actor made, whether or not it succeeded. */
export interface Action {
  record: TransactionRecord;
  /** The record and those of the child transactions that it caused, as when a contract mints a token. */
  records: TransactionRecord[];
  contract?: ContractResultRecord;
  /** This machine's time when the mirror first showed it. */
  seenAt: number;
}

const RUNS_CONTRACT = ["CONTRACTCALL", "CONTRACTCREATEINSTANCE", "ETHEREUMTRANSACTION"];

const timeOf = ({ record }: Action): bigint => nanosOf(record.consensus_timestamp);
export const payerOf = (record: TransactionRecord): string => record.transaction_id.replace(/-.*/, "");

export function inConsensusOrder(actions: Iterable<Action>): Action[] {
  return [...actions].sort((a, b) => (timeOf(a) < timeOf(b) ? -1 : 1));
}

/** What an actor has done in one attempt, which begins at `start`. */
export class Activity {
  readonly #actions = new Map<string, Action>();

  constructor(
    readonly mirror: Mirror,
    readonly actor: { accountId: string; evmAddress: string },
    readonly start: Marker,
  ) {}

  /** `localTime` is in epoch milliseconds on this machine, whose clock need not agree with the network's. */
  async since(localTime: number): Promise<Action[]> {
    await this.#refresh();
    const actions = inConsensusOrder(this.#actions.values());
    // The estimate is early by the time a receipt takes, so it misses nothing. What was already seen is too old for sure.
    const estimate = this.start.consensusNanos + BigInt(Math.floor(localTime - this.start.receivedAt)) * 1_000_000n;
    const fresh = actions.slice(actions.findLastIndex(({ seenAt }) => seenAt <= localTime) + 1);
    return fresh.filter((action) => timeOf(action) >= estimate);
  }

  async #refresh(): Promise<void> {
    const { accountId, evmAddress } = this.actor;
    const recent = `order=asc&timestamp=gt:${fromUnits(this.start.consensusNanos, 9)}`;
    const [involved, calls] = await Promise.all([
      this.mirror.list<TransactionRecord>("/transactions", "transactions", `account.id=${accountId}&${recent}`),
      // A JSON-RPC relay submits under its own account, so those calls are known by their sender.
      this.mirror.list<ContractResultRecord>("/contracts/results", "results", `from=${evmAddress}&${recent}`),
    ]);
    const byTime = new Map(involved.map((record) => [record.consensus_timestamp, record]));
    const own = involved.filter((record) => payerOf(record) === accountId || this.#signedAway(record));
    for (const record of own.filter(({ nonce }) => !nonce)) await this.#add(record);
    for (const { timestamp } of calls.filter((call) => !this.#actions.has(call.timestamp))) {
      const record =
        byTime.get(timestamp) ??
        (await this.mirror.list<TransactionRecord>("/transactions", "transactions", `timestamp=${timestamp}`))[0];
      if (record) await this.#add(record);
    }
  }

  /** A transfer that someone else paid for, and that needed the actor's signature. */
  #signedAway({ name, transfers = [], token_transfers = [], nft_transfers = [] }: TransactionRecord): boolean {
    const { accountId } = this.actor;
    return (
      name === "CRYPTOTRANSFER" &&
      ([...transfers, ...token_transfers].some(
        (move) => move.account === accountId && move.amount < 0n && !move.is_approval,
      ) ||
        nft_transfers.some((move) => move.sender_account_id === accountId && !move.is_approval))
    );
  }

  async #add(record: TransactionRecord): Promise<void> {
    const { transaction_id: id, consensus_timestamp: timestamp } = record;
    if (this.#actions.has(timestamp) || record.result === "DUPLICATE_TRANSACTION") return;
    const seenAt = Date.now();
    const runsContract = RUNS_CONTRACT.includes(record.name);
    const children = runsContract ? (await this.mirror.transaction(id)).filter(({ nonce }) => nonce) : [];
    const contract = runsContract ? await this.mirror.get<ContractResultRecord>(`/contracts/results/${id}`) : undefined;
    // Servers behind one address can lag differently. The next look will try again.
    if (runsContract && !contract && record.result === "SUCCESS") return;
    this.#actions.set(timestamp, { record, records: [record, ...children], contract, seenAt });
  }
}
