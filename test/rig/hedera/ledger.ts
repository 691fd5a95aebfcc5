// The state behind the loopback consensus node and mirror. It keeps the rules that the harness depends on, and no more.

export const HBAR = 100_000_000n;
export const FEE = 100_000n;
export const NODE = "0.0.3";

/** A transaction's failure, named by its status. */
export class Refused extends Error {}

export const timestampOf = (nanos) => `${nanos / 10n ** 9n}.${String(nanos % 10n ** 9n).padStart(9, "0")}`;

export class Ledger {
  state = { accounts: new Map(), tokens: new Map(), records: [] };
  /** A copy of the state after each transaction, for a mirror that lags. */
  history = [];
  /** How far consensus time is ahead of this machine's clock. */
  skewMs = 0;
  #nextNumber = 1001;
  #lastNanos = 0n;

  constructor() {
    this.state.accounts.set(NODE, { id: NODE, balance: 0n, holdings: new Map() });
  }

  newId = () => `0.0.${this.#nextNumber++}`;
  account = (id) => this.state.accounts.get(id);
  token = (id) => this.state.tokens.get(id);

  /** `key` is `{ type, hex }`. A holding is an amount, or a list of serial numbers. */
  addAccount(fields = {}) {
    const account = { id: this.newId(), balance: 0n, holdings: new Map(), ...fields };
    this.state.accounts.set(account.id, account);
    return account.id;
  }

  /** Changes the state outside any transaction, as if it had always been so. */
  genesis(change) {
    const result = change();
    this.history.push({ at: 0, state: this.#copy() });
    return result;
  }

  /** Charges the fee and applies `effect`, which fills in the record. A `Refused` undoes all but the fee. */
  transact({ payer, name, id, memo = "" }, effect = () => {}) {
    const now = BigInt(Date.now() + this.skewMs) * 1_000_000n + 7n;
    this.#lastNanos = now > this.#lastNanos ? now : this.#lastNanos + 1n;
    const nanos = this.#lastNanos;
    const blank = () => ({
      id: id ?? `${payer}-${timestampOf(nanos).replace(".", "-")}`,
      ...{ payer, name, memo, nanos, result: "SUCCESS", nonce: 0, fee: FEE },
      ...{ transfers: [], tokenTransfers: [], nftTransfers: [], children: [] },
    });
    const before = this.#copy();
    let record = blank();
    try {
      effect(record);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.state = before;
      record = { ...blank(), result: error.message, contract: record.contract };
    }
    this.moveHbar(record, payer, -FEE);
    this.moveHbar(record, NODE, FEE);
    const children = record.children.map((child, index) => ({
      ...blank(),
      ...child,
      ...{ fee: 0n, nonce: index + 1, nanos: ++this.#lastNanos },
    }));
    this.state.records.push(record, ...children);
    this.history.push({ at: Date.now(), state: this.#copy() });
    return record;
  }

  living(id) {
    const account = this.account(id);
    if (!account) throw new Refused("INVALID_ACCOUNT_ID");
    if (account.deleted) throw new Refused("ACCOUNT_DELETED");
    return account;
  }

  moveHbar(record, id, amount) {
    const account = this.living(id);
    if (account.balance + amount < 0n) throw new Refused("INSUFFICIENT_ACCOUNT_BALANCE");
    account.balance += amount;
    const entry = record.transfers.find((transfer) => transfer.account === id);
    if (entry) entry.amount += amount;
    else record.transfers.push({ account: id, amount });
  }

  moveToken(record, tokenId, id, amount) {
    if (this.token(tokenId).paused) throw new Refused("TOKEN_IS_PAUSED");
    const { holdings } = this.living(id);
    const balance = (holdings.get(tokenId) ?? 0n) + amount;
    if (balance < 0n) throw new Refused("INSUFFICIENT_TOKEN_BALANCE");
    holdings.set(tokenId, balance);
    record.tokenTransfers.push({ token_id: tokenId, account: id, amount });
  }

  /** With no sender, it is a mint. */
  moveNft(record, tokenId, serial, from, to) {
    if (from) {
      const owned = this.living(from).holdings.get(tokenId) ?? [];
      if (!owned.includes(serial)) throw new Refused("INVALID_OWNER_ID");
      owned.splice(owned.indexOf(serial), 1);
    }
    const { holdings } = this.living(to);
    holdings.set(tokenId, [...(holdings.get(tokenId) ?? []), serial]);
    record.nftTransfers.push({
      token_id: tokenId,
      serial_number: serial,
      sender_account_id: from,
      receiver_account_id: to,
    });
  }

  createToken(record, { treasury, supply = 0n, ...fields }) {
    const id = this.newId();
    this.state.tokens.set(id, { id, treasury, name: "Token", symbol: "TKN", decimals: 0, ...fields });
    if (supply > 0n) this.moveToken(record, id, treasury, supply);
    record.entity = id;
  }

  deleteAccount(record, id, beneficiary) {
    const account = this.living(id);
    if ([...this.state.tokens.values()].some(({ treasury }) => treasury === id))
      throw new Refused("ACCOUNT_IS_TREASURY");
    if ([...account.holdings.values()].some((held) => (held.length ?? held) > 0)) {
      throw new Refused("TRANSACTION_REQUIRES_ZERO_TOKEN_BALANCES");
    }
    this.moveHbar(record, beneficiary, account.balance);
    this.moveHbar(record, id, -account.balance);
    account.deleted = true;
    record.entity = id;
  }

  #copy() {
    const { records, ...rest } = this.state;
    return { ...structuredClone(rest), records: [...records] };
  }
}
