import type { MirrorConditions } from "../../recipe/schema/chain.ts";
import type { TokenRecord, TransactionRecord, Transfer } from "../mirror-records.ts";
import { fromUnits, sum } from "../units.ts";
import { accountIdOf, fits, type Observation, type Scope, succeeded } from "./observation.ts";

/** One token's credits and debits in one transaction. An NFT counts as one unit. */
interface Movement {
  transactionId: string;
  token: TokenRecord;
  transfers: Transfer[];
}

export async function tokenCreated(expected: MirrorConditions["tokenCreated"], scope: Scope): Promise<Observation[]> {
  const observations: Observation[] = [];
  for (const record of succeeded(scope, "TOKENCREATION")) {
    const token = record.entity_id && (await scope.source.token(record.entity_id));
    if (!token) continue;
    const { name, symbol } = token;
    const type = token.type === "NON_FUNGIBLE_UNIQUE" ? "nft" : "fungible";
    observations.push({
      matches:
        (expected.name ?? name) === name && (expected.symbol ?? symbol) === symbol && (expected.type ?? type) === type,
      text: `created the ${type} token ${token.token_id} named "${name}" with the symbol ${symbol}`,
      transactionIds: [record.transaction_id],
    });
  }
  return observations;
}

export async function tokenMinted(expected: MirrorConditions["tokenMinted"], scope: Scope): Promise<Observation[]> {
  return (await movements(scope, succeeded(scope, "TOKENMINT"))).map(({ transactionId, token, transfers }) => {
    const units = sum(transfers.map(({ amount }) => amount));
    return {
      matches: isToken(expected.token, token) && fits(expected.amount, units, Number(token.decimals)),
      text: `minted ${tokenAmount(units, token)}`,
      transactionIds: [transactionId],
    };
  });
}

export async function tokenTransferred(
  expected: MirrorConditions["tokenTransferred"],
  scope: Scope,
): Promise<Observation[]> {
  const to = expected.to && (await accountIdOf(scope, expected.to));
  const records = succeeded(scope).filter(({ name }) => /^(CRYPTOTRANSFER|TOKEN(CLAIM)?AIRDROP)$/.test(name));
  return (await movements(scope, records)).flatMap(({ transactionId, token, transfers }) =>
    [...new Set(transfers.map(({ account }) => account))]
      .map((account) => ({ account, units: netOf(account, transfers) }))
      .filter(({ units }) => units > 0n)
      .map(({ account, units }) => ({
        matches:
          isToken(expected.token, token) &&
          (to ?? account) === account &&
          fits(expected.amount, units, Number(token.decimals)),
        text: `transferred ${tokenAmount(units, token)} to ${account}`,
        transactionIds: [transactionId],
      })),
  );
}

export async function movements({ source }: Scope, records: TransactionRecord[]): Promise<Movement[]> {
  const tokens = new Map<string, TokenRecord | undefined>();
  const found: Movement[] = [];
  for (const { transaction_id: transactionId, token_transfers = [], nft_transfers = [] } of records) {
    const nftTransfers = nft_transfers.flatMap(({ token_id, sender_account_id: from, receiver_account_id: to }) => [
      ...(from ? [{ token_id, account: from, amount: -1n }] : []),
      ...(to ? [{ token_id, account: to, amount: 1n }] : []),
    ]);
    const all = [...token_transfers, ...nftTransfers];
    for (const id of new Set(all.map((transfer) => transfer.token_id))) {
      if (!tokens.has(id)) tokens.set(id, await source.token(id));
      const token = tokens.get(id);
      if (token) found.push({ transactionId, token, transfers: all.filter((transfer) => transfer.token_id === id) });
    }
  }
  return found;
}

export function netOf(account: string, transfers: Transfer[] = []): bigint {
  return sum(transfers.filter((transfer) => transfer.account === account).map(({ amount }) => amount));
}

/** A token that the app creates has no id until it runs, so a symbol or a name will do. */
export function isToken(expected: string | undefined, token: TokenRecord): boolean {
  return expected === undefined || [token.token_id, token.symbol, token.name].includes(expected);
}

export function tokenAmount(units: bigint, token: TokenRecord): string {
  return `${fromUnits(units, Number(token.decimals))} ${token.symbol} (${token.token_id})`;
}
