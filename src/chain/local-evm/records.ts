import type { Action } from "../activity.ts";
import type { ContractResultRecord, TransactionRecord, Transfer } from "../mirror-records.ts";

/** A call and those that it made, as the node's call tracer gives them. Values are in tinybars. */
export interface CallFrame {
  type: string;
  from: string;
  to?: string;
  value?: string;
  input: string;
  output?: string;
  error?: string;
  revertReason?: string;
  calls?: CallFrame[];
}

export interface Receipt {
  status: string;
  contractAddress: string | null;
  logs: { topics: string[]; data: string }[];
}

/** A transaction in a block. `hash` is the one that its sender knows. */
export interface Mined {
  hash: string;
  receipt: Receipt;
  trace: CallFrame;
  at: number;
}

export function allFrames(frame: CallFrame): CallFrame[] {
  return [frame, ...(frame.calls ?? []).flatMap(allFrames)];
}

/** Says what a transaction did as a mirror node would, fees aside, so that the same code judges both. */
export function actionOf({ hash, receipt, trace, at }: Mined, accountOf: (address: string) => string): Action {
  const result = receipt.status === "0x1" ? "SUCCESS" : failureOf(trace);
  const timestamp = (at / 1000).toFixed(9);
  const created = receipt.contractAddress;
  const record: TransactionRecord = {
    transaction_id: hash,
    name: "ETHEREUMTRANSACTION",
    result,
    consensus_timestamp: timestamp,
    entity_id: created ?? trace.to ?? null,
    memo_base64: null,
    charged_tx_fee: 0n,
    transfers: transfersOf(trace).map(({ account, amount }) => ({ account: accountOf(account), amount })),
  };
  const contract: ContractResultRecord = {
    timestamp,
    result,
    contract_id: record.entity_id,
    created_contract_ids: trace.type.startsWith("CREATE") && record.entity_id ? [record.entity_id] : [],
    address: record.entity_id,
    to: record.entity_id,
    function_parameters: trace.input,
    call_result: trace.output ?? "0x",
    error_message: result === "SUCCESS" || trace.output === "0x" ? null : (trace.output ?? null),
    logs: receipt.logs,
  };
  return { record, records: [record], contract, seenAt: at };
}

function failureOf({ error = "" }: CallFrame): string {
  if (error.includes("revert")) return "CONTRACT_REVERT_EXECUTED";
  return error.includes("gas") ? "INSUFFICIENT_GAS" : "CONTRACT_EXECUTION_EXCEPTION";
}

function transfersOf({ type, from, to, value, error, calls = [] }: CallFrame): Transfer[] {
  if (error) return [];
  const amount = BigInt(value ?? 0);
  // A delegated call shows its caller's value again, and moves none.
  const moves = to !== undefined && amount > 0n && type !== "DELEGATECALL" && type !== "CALLCODE";
  const own = moves
    ? [
        { account: from, amount: -amount },
        { account: to, amount },
      ]
    : [];
  return [...own, ...calls.flatMap(transfersOf)];
}
