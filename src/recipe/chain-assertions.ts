import type { MirrorAssertion } from "./schema/chain.ts";

export const ON_HEDERA = "Take it out, or use --network testnet";
const HEDERA_KINDS = ["topicMessage", "tokenCreated", "tokenMinted", "tokenTransferred"];
const isId = (account: string | undefined): boolean => /^\d+\./.test(account ?? "");

/** Why the local EVM cannot answer the assertion, if it cannot. */
export function whyOnlyOnHedera(assertion: MirrorAssertion): string | undefined {
  const { transaction, balanceChange, contractCall, contractReverts } = assertion;
  const id = [balanceChange?.account, contractCall?.contract, contractReverts?.contract].find(isId);
  const what = [
    HEDERA_KINDS.find((kind) => kind in assertion),
    transaction && !["ANY", "ETHEREUMTRANSACTION"].includes(transaction.type) && `transaction: ${transaction.type}`,
    transaction?.memo && "a transaction's memo",
    balanceChange?.token && "balanceChange of a token",
    id && `the id ${id}`,
  ].find(Boolean);
  return what ? `Only Hedera can answer ${what}, and the network is evm.` : undefined;
}

/** The actors that must exist for the assertion to mean anything. */
export function accountsNamedIn({ as, balanceChange, tokenTransferred }: MirrorAssertion): string[] {
  const accounts = [as, balanceChange?.account, tokenTransferred?.to];
  return [...new Set(accounts.flatMap((account) => (account && !/^\d/.test(account) ? account.toLowerCase() : [])))];
}
