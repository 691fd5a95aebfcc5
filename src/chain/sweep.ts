import { rm } from "node:fs/promises";
import type { Link } from "../core/events.ts";
import { actorLabel } from "./assertions/observation.ts";
import { balanceOf, type Connection, catchUp } from "./connection.ts";
import { accountLink, transactionLink } from "./network.ts";
import type { Signer } from "./signer.ts";
import { hbar } from "./units.ts";

const MOST_NFTS_PER_REJECTION = 10;
const GONE = ["SUCCESS", "ACCOUNT_DELETED"];
/** The usual refusals in plain words. */
const REASONS: Record<string, string> = {
  ACCOUNT_IS_TREASURY: "it is a token's treasury",
  TRANSACTION_REQUIRES_ZERO_TOKEN_BALANCES: "it holds frozen or paused tokens",
};

export interface Swept {
  message: string;
  links: Link[];
}

/** Returns the signer's funds to the operator, and only then deletes its key. */
export async function sweepSigner(connection: Connection, signer: Signer): Promise<Swept> {
  const swept = await returnFunds(connection, signer);
  await rm(signer.path, { force: true });
  return swept;
}

async function returnFunds(connection: Connection, signer: Signer): Promise<Swept> {
  const { consensus } = connection;
  const { network, operator } = consensus;
  const { accountId } = signer;
  const who = actorLabel(signer.actor, signer);

  // Tried first because it usually works, and needs no mirror node.
  let deletion = await consensus.deleteAccount(signer);
  if (!GONE.includes(deletion.status) && (await rejectTokens(connection, signer))) {
    deletion = await consensus.deleteAccount(signer);
  }
  if (deletion.status === "ACCOUNT_DELETED")
    return { message: `The account of ${who} was already deleted.`, links: [] };
  if (deletion.status === "SUCCESS") {
    const message = `Swept ${who}: the account is deleted and its HBAR is back with ${operator.accountId}.`;
    return { message, links: [transactionLink(network, deletion.transactionId)] };
  }

  // Whatever keeps the account from being deleted, its HBAR can still move.
  await catchUp(connection, accountId);
  const balance = await balanceOf(connection, accountId);
  const refund = await consensus.transfer(signer, operator.accountId, balance);
  consensus.require(refund, `return the HBAR of ${who}`);
  const why = REASONS[deletion.status] ?? `its deletion was refused with ${deletion.status}`;
  return {
    message: `Swept ${who}: ${hbar(balance)} is back with ${operator.accountId}. The account is left behind, because ${why}.`,
    links: [transactionLink(network, refund.transactionId), accountLink(network, accountId)],
  };
}

/** Sends what the signer holds back to each token's treasury. Says whether anything went. */
async function rejectTokens(connection: Connection, signer: Signer): Promise<boolean> {
  const { consensus, mirror } = connection;
  const account = `/accounts/${signer.accountId}`;
  await catchUp(connection, signer.accountId);
  const holdings = await mirror.list<{ token_id: string; balance: bigint }>(`${account}/tokens`, "tokens");

  let rejected = false;
  for (const { token_id: tokenId } of holdings.filter(({ balance }) => balance > 0n)) {
    const token = await mirror.token(tokenId);
    if (token?.treasury_account_id === signer.accountId) continue;
    const batches = token?.type === "NON_FUNGIBLE_UNIQUE" ? await serialBatches(tokenId) : [undefined];
    // A frozen or paused token is refused, and must not hold up the others.
    const receipts = await Promise.all(batches.map((serials) => consensus.rejectToken(signer, tokenId, serials)));
    rejected ||= receipts.some(({ status }) => status === "SUCCESS");
  }
  return rejected;

  async function serialBatches(tokenId: string): Promise<bigint[][]> {
    const nfts = await mirror.list<{ serial_number: bigint }>(`${account}/nfts`, "nfts", `token.id=${tokenId}`);
    const serials = nfts.map((nft) => nft.serial_number);
    const length = Math.ceil(serials.length / MOST_NFTS_PER_REJECTION);
    return Array.from({ length }, () => serials.splice(0, MOST_NFTS_PER_REJECTION));
  }
}
