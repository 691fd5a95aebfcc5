import { count, oneLine } from "../../core/text.ts";
import type { MirrorConditions } from "../../recipe/schema/chain.ts";
import { type Observation, type Scope, succeeded } from "./observation.ts";

export function transaction({ type, memo, atLeast = 1 }: MirrorConditions["transaction"], scope: Scope): Observation[] {
  const records = succeeded(scope, type === "ANY" ? undefined : type).map((record) => ({
    ...record,
    memo: Buffer.from(record.memo_base64 ?? "", "base64").toString(),
  }));
  const matching = records.filter((record) => record.memo.includes(memo ?? ""));
  if (matching.length === 0) {
    return records.map((record) => ({
      matches: false,
      text: `completed ${record.name} with the memo "${oneLine(record.memo)}"`,
      transactionIds: [record.transaction_id],
    }));
  }
  const names = [...new Set(matching.map(({ name }) => name))].join(", ");
  return [
    {
      matches: matching.length >= atLeast,
      text: `completed ${count(matching.length, "transaction")} (${names})`,
      transactionIds: matching.map((record) => record.transaction_id),
    },
  ];
}
