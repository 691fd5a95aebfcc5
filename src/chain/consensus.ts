// Must be loaded before the SDK.
import "./protobuf-long.ts";
import {
  AccountCreateTransaction,
  AccountDeleteTransaction,
  AccountId,
  Client,
  Hbar,
  NftId,
  PrecheckStatusError,
  PrivateKey,
  Status,
  TokenId,
  TokenRejectTransaction,
  type Transaction,
  type TransactionId,
  TransactionReceiptQuery,
  TransferTransaction,
} from "@hiero-ledger/sdk";
import { FaultError, messageOf } from "../core/errors.ts";
import type { KeyPair } from "./keys.ts";
import { fundingAdvice, type Network } from "./network.ts";
import type { Account } from "./operator.ts";

/** The network's definite answer. When there is none, a `FaultError` is thrown and the transaction may yet happen. */
export interface Receipt {
  status: string;
  /** As the mirror node spells it. */
  transactionId: string;
  /** The account that was created. */
  accountId?: string;
}

const sdkKey = ({ curve, privateKey }: KeyPair): PrivateKey =>
  curve === "ECDSA" ? PrivateKey.fromStringECDSA(privateKey) : PrivateKey.fromStringED25519(privateKey);
const sdkHbar = (tinybars: bigint): Hbar => Hbar.fromTinybars(String(tinybars));
const mirrorId = (id: TransactionId): string =>
  `${id.accountId}-${id.validStart?.seconds}-${String(id.validStart?.nanos).padStart(9, "0")}`;

/** The transactions that the harness itself sends, all paid for by the operator. Only this file uses the SDK. */
export class Consensus {
  readonly #client: Client;

  constructor(
    readonly network: Network,
    readonly operator: Account,
  ) {
    const { nodeAddress, nodeAccountId, timeoutMs } = network;
    const options = { scheduleNetworkUpdate: false };
    this.#client = nodeAddress
      ? Client.forNetwork({ [nodeAddress]: nodeAccountId }, options)
      : Client.forTestnet(options);
    this.#client.setOperator(operator.accountId, sdkKey(operator.key));
    this.#client.setGrpcDeadline(Math.min(10_000, Math.ceil(timeoutMs / 2)));
    this.#client.setRequestTimeout(timeoutMs);
    // The time limit alone ends the retries, and short pauses date each receipt closely.
    this.#client.setMaxAttempts(Number.MAX_SAFE_INTEGER).setMaxBackoff(1000);
    // By default a node that failed is shunned for up to an hour, which would leave none for the sweep.
    this.#client.setNodeMinBackoff(250).setNodeMaxBackoff(1000).setNodeMinReadmitPeriod(0);
    // The default of 2 HBAR is below the fee for an account when HBAR is cheap.
    this.#client.setDefaultMaxTransactionFee(new Hbar(10));
  }

  createAccount(key: KeyPair, tinybars: bigint): Promise<Receipt> {
    const create = new AccountCreateTransaction()
      .setECDSAKeyWithAlias(sdkKey(key))
      .setInitialBalance(sdkHbar(tinybars));
    return this.#submit(create.setMaxAutomaticTokenAssociations(-1), key);
  }

  transfer(from: Account, to: string, tinybars: bigint): Promise<Receipt> {
    const transfer = new TransferTransaction().addHbarTransfer(from.accountId, sdkHbar(-tinybars));
    return this.#submit(transfer.addHbarTransfer(to, sdkHbar(tinybars)), from.key);
  }

  /** Returns a fungible token to its treasury or, with `serials`, up to ten NFTs. */
  rejectToken(owner: Account, tokenId: string, serials?: bigint[]): Promise<Receipt> {
    const token = TokenId.fromString(tokenId);
    const reject = new TokenRejectTransaction().setOwnerId(AccountId.fromString(owner.accountId));
    if (serials) reject.setNftIds(serials.map((serial) => NftId.fromString(`${token}/${serial}`)));
    else reject.addTokenId(token);
    return this.#submit(reject, owner.key);
  }

  /** Its HBAR goes to the operator. */
  deleteAccount({ accountId, key }: Account): Promise<Receipt> {
    const deletion = new AccountDeleteTransaction().setAccountId(accountId);
    return this.#submit(deletion.setTransferAccountId(this.operator.accountId), key);
  }

  /** Throws a fault unless the transaction succeeded. `purpose` completes "Could not …". */
  require({ status }: Receipt, purpose: string): void {
    if (status === "SUCCESS") return;
    const cause = `Could not ${purpose}: ${this.network.name} answered ${status}.`;
    if (/^INSUFFICIENT_(PAYER|ACCOUNT)_BALANCE$/.test(status)) {
      const remedy = fundingAdvice(this.network, this.operator.accountId);
      throw new FaultError({ cause: `${cause} The operator is out of funds.`, remedy });
    }
    const clockIsOff = status === "INVALID_TRANSACTION_START" || status === "TRANSACTION_EXPIRED";
    throw new FaultError({
      cause,
      remedy: clockIsOff ? "Correct this machine's clock, then run again." : "Run again.",
    });
  }

  close(): void {
    this.#client.close();
  }

  async #submit(transaction: Transaction, key: KeyPair): Promise<Receipt> {
    let transactionId = "";
    try {
      // Signing pins the transaction's id, so no retry can make it happen twice.
      await transaction.freezeWith(this.#client).sign(sdkKey(key));
      const id = transaction.transactionId as TransactionId;
      transactionId = mirrorId(id);
      const refusal = await transaction.execute(this.#client).then(() => undefined, precheckStatus);
      // A duplicate means that an earlier try arrived and only its answer was lost.
      if (refusal && refusal !== Status.DuplicateTransaction) return { status: String(refusal), transactionId };
      const receipt = await new TransactionReceiptQuery()
        .setTransactionId(id)
        .setValidateStatus(false)
        .execute(this.#client);
      return { status: String(receipt.status), transactionId, accountId: receipt.accountId?.toString() };
    } catch (error) {
      // The SDK throws on a status that is newer than itself, which is a definite refusal all the same.
      const code = /does not handle code: (\d+)/.exec(messageOf(error))?.[1];
      if (code) return { status: `status ${code}`, transactionId };
      const { name, nodeAddress } = this.network;
      throw new FaultError({
        cause: `The consensus node ${nodeAddress ? `at ${nodeAddress}` : `of ${name}`} stayed BUSY or could not be reached.`,
        remedy: "Run again once the network is answering.",
        details: messageOf(error),
      });
    }
  }
}

function precheckStatus(error: unknown): Status {
  if (error instanceof PrecheckStatusError) return error.status;
  throw error;
}
