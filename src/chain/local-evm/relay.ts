import { setTimeout as sleep } from "node:timers/promises";
import { Transaction } from "ethers/transaction";
import { toQuantity } from "ethers/utils";
import pLimit from "p-limit";
import type { Fault } from "../../core/errors.ts";
import { hbar, WEIBARS_PER_TINYBAR } from "../units.ts";
import { type Anvil, CHAIN_ID, MOST_GAS, RpcError } from "./anvil.ts";
import type { CallFrame, Mined, Receipt } from "./records.ts";
import type { SystemContracts } from "./system-contracts.ts";

/** In tinybars. Hedera's follows the exchange rate; this is at the low end, so that no workable price is refused. */
const GAS_PRICE = 40n;
const BLOCK_TIME_MS = 2000;
const TRACER = { tracer: "callTracer" };

/** Those that need no change but to the hashes and amounts in them. Nothing else reaches the node. */
const FORWARDED = new Set(
  `eth_blockNumber eth_chainId eth_getBlockByHash eth_getBlockByNumber eth_getBlockReceipts eth_getCode eth_getLogs
  eth_getBlockTransactionCountByHash eth_getBlockTransactionCountByNumber eth_getStorageAt eth_getTransactionByHash
  eth_getTransactionByBlockHashAndIndex eth_getTransactionByBlockNumberAndIndex eth_getTransactionCount
  eth_getTransactionReceipt eth_newFilter eth_newBlockFilter eth_getFilterChanges eth_getFilterLogs
  eth_uninstallFilter eth_syncing net_listening net_version`.split(/\s+/),
);

const weibars = (tinybars: bigint | string): string => toQuantity(BigInt(tinybars) * WEIBARS_PER_TINYBAR);

const CONSTANTS = new Map<string, unknown>([
  ["eth_accounts", []],
  ["eth_gasPrice", weibars(GAS_PRICE)],
  ["eth_maxPriorityFeePerGas", "0x0"],
  // Otherwise Hardhat Ignition waits five blocks for each transaction.
  ["hardhat_getAutomine", true],
  ["web3_clientVersion", "hedera-harness/local-evm"],
]);

/** A call or a transaction as the node takes it. `value` is in tinybars. */
interface Call {
  from?: string;
  to?: string;
  data?: string;
  gas?: string;
  value: string;
}

/** Something that the app asked for and did not get. */
export interface Refused {
  text: string;
  at: number;
  /** What its sender lacked, in tinybars. */
  shortfall?: { address: string; tinybars: bigint };
}

/**
 * Does for one chain what Hedera's JSON-RPC relay does: callers count in weibars, and contracts in tinybars. A signed
 * value cannot be changed, so each transaction is sent again in its signer's name, and its two hashes are swapped.
 */
export class Relay {
  readonly mined: Mined[] = [];
  readonly refused: Refused[] = [];
  /** Set once the app has asked for something that only Hedera has. */
  fault: Fault | undefined;
  /** When a wallet last prepared or sent a transaction, or was refused. */
  busyAt = 0;
  private minedAt = 0;
  private readonly nodeHashes = new Map<string, string>();
  private readonly signed = new Map<string, Transaction>();
  private readonly inTurn = pLimit(1);

  constructor(
    readonly anvil: Anvil,
    private readonly system: SystemContracts,
  ) {}

  async call(method: string, params: unknown[]): Promise<unknown> {
    if (CONSTANTS.has(method)) return CONSTANTS.get(method);
    // Hedera makes a block every two seconds, and contracts read the time from it.
    if (Date.now() - this.minedAt > BLOCK_TIME_MS) await this.inTurn(() => this.mine());
    if (/^eth_(estimateGas|sendRawTransaction|getTransactionCount)$/.test(method)) this.busyAt = Date.now();
    switch (method) {
      case "eth_sendRawTransaction":
        return this.send(params[0]);
      case "eth_call":
      case "eth_estimateGas":
        return this.simulate(method, params);
      case "eth_getBalance":
        return weibars(await this.anvil.call<string>(method, ...params));
      case "eth_feeHistory":
        return withoutTips(await this.anvil.call<FeeHistory>(method, ...params));
    }
    if (!FORWARDED.has(method)) throw new RpcError(-32601, `Hedera's relay does not support ${method}`);
    const inNodeTerms = params.map((each) => this.nodeHashes.get(String(each).toLowerCase()) ?? each);
    const result = await this.anvil.call(method, ...inNodeTerms);
    return JSON.parse(JSON.stringify(result), (key, value) => this.inCallerTerms(key, value));
  }

  private inCallerTerms(key: string, value: unknown): unknown {
    if (typeof value === "string") {
      if (key === "baseFeePerGas") return weibars(GAS_PRICE);
      if (["value", "gasPrice", "effectiveGasPrice"].includes(key)) return weibars(value);
      return this.signed.get(value)?.hash ?? value;
    }
    // Its hash has been swapped by now.
    const hash = (value as { hash?: string } | null)?.hash;
    const signed = this.signed.get(this.nodeHashes.get(hash ?? "") ?? "");
    return signed ? { ...(value as object), ...signedFields(signed) } : value;
  }

  private async simulate(method: string, [request, block]: unknown[]): Promise<unknown> {
    const { from, to, data, input, gas, value } = (request ?? {}) as Record<string, string | undefined>;
    const tinybars = tinybarsOf(value);
    const call = { from, to, gas, data: input ?? data, value: toQuantity(tinybars) };
    if (from && tinybars > 0n) await this.requireFunds(from, tinybars);
    const trace = await this.inTurn(() => this.prepare(call));
    return this.anvil.call(method, call, block ?? "latest").catch((error: unknown) => {
      // A page may well read from a contract that refuses. A wallet that is refused gives up.
      if (error instanceof RpcError && trace?.error && (method === "eth_estimateGas" || tinybars > 0n))
        this.note(`${describe(call)} would fail: ${error.message}`);
      throw error;
    });
  }

  private async send(raw: unknown): Promise<string> {
    const signed = parseTransaction(raw);
    const problem = precheck(signed);
    if (problem) throw this.refuse(problem);
    const { from, to, data, nonce, gasLimit } = signed as Transaction & { from: string };
    const tinybars = tinybarsOf(signed.value);
    const call = { from, to: to ?? undefined, data, gas: toQuantity(gasLimit), value: toQuantity(tinybars) };
    const nextNonce = async (): Promise<number> =>
      Number(await this.anvil.call("eth_getTransactionCount", from, "latest"));
    // Transactions that were sent together may arrive in any order.
    for (let tries = 0; tries < 40 && nonce > (await nextNonce()); tries++) await sleep(50);

    return this.inTurn(async () => {
      const next = await nextNonce();
      if (nonce !== next) {
        const message = `Nonce too ${nonce < next ? "low" : "high"}: got ${nonce}, and the next is ${next}`;
        throw this.refuse(new RpcError(-32000, message));
      }
      await this.requireFunds(from, tinybars + (offeredPrice(signed) * gasLimit) / WEIBARS_PER_TINYBAR);
      await this.prepare(call);
      const fields = { ...call, nonce: toQuantity(nonce), gasPrice: toQuantity(GAS_PRICE) };
      const nodeHash = await this.anvil.call<string>("eth_sendTransaction", fields).catch((error: unknown) => {
        throw error instanceof RpcError ? this.refuse(error) : error;
      });
      const hash = signed.hash as string;
      this.nodeHashes.set(hash, nodeHash);
      this.signed.set(nodeHash, signed);
      await this.mine();
      const [receipt, trace] = await Promise.all([
        this.anvil.call<Receipt>("eth_getTransactionReceipt", nodeHash),
        this.anvil.call<CallFrame>("debug_traceTransaction", nodeHash, TRACER),
      ]);
      this.mined.push({ hash, receipt, trace, at: Date.now() });
      if (trace.error) this.note(`${describe(call)} failed: ${trace.revertReason ?? trace.error}`);
      return hash;
    });
  }

  /** Tries the call, to refuse it if it needs what only Hedera has, and to tell the token emulator who takes part. */
  private async prepare(call: Call): Promise<CallFrame | undefined> {
    for (let rounds = 0; ; rounds++) {
      // What keeps it from being tried will also stop the call itself, with a better message.
      const trace = await this.anvil.call<CallFrame>("debug_traceCall", call, "latest", TRACER).catch(() => undefined);
      const missing = trace && this.system.missing(trace);
      this.fault ??= missing;
      if (missing) throw new RpcError(-32000, missing.cause);
      if (!trace || rounds === 100 || !(await this.system.registerAccounts(trace))) return trace;
    }
  }

  private async requireFunds(address: string, needed: bigint): Promise<void> {
    const balance = BigInt(await this.anvil.call<string>("eth_getBalance", address, "latest"));
    if (needed <= balance) return;
    const message = `Insufficient funds: ${address} has ${hbar(balance)} and needs ${hbar(needed)}`;
    this.note(message, { address: address.toLowerCase(), tinybars: needed - balance });
    throw new RpcError(-32000, message);
  }

  private refuse(error: RpcError): RpcError {
    this.note(`A transaction was refused: ${error.message}`);
    return error;
  }

  private note(text: string, shortfall?: Refused["shortfall"]): void {
    this.busyAt = Date.now();
    // A page may try again for as long as it is open.
    if (this.refused.push({ text, shortfall, at: Date.now() }) > 100) this.refused.shift();
  }

  private async mine(): Promise<void> {
    this.minedAt = Date.now();
    await this.anvil.call("evm_mine");
  }
}

/** Rounded down, but never to nothing. */
function tinybarsOf(value: bigint | string | undefined): bigint {
  const amount = value === undefined || value === "0x" ? 0n : BigInt(value);
  return amount > 0n && amount < WEIBARS_PER_TINYBAR ? 1n : amount / WEIBARS_PER_TINYBAR;
}

function parseTransaction(raw: unknown): Transaction {
  try {
    const transaction = Transaction.from(String(raw));
    if (transaction.from) return transaction;
  } catch {
    // Answered below.
  }
  throw new RpcError(-32602, "Expected a signed transaction");
}

const offeredPrice = ({ gasPrice, maxFeePerGas }: Transaction): bigint => gasPrice || maxFeePerGas || 0n;

/** What Hedera's relay refuses before it submits anything. */
function precheck(transaction: Transaction): RpcError | undefined {
  const { chainId, value, gasLimit, type } = transaction;
  const price = offeredPrice(transaction);
  if (chainId !== 0n && chainId !== BigInt(CHAIN_ID))
    return new RpcError(-32000, `The chain id is ${CHAIN_ID}, not ${chainId}`);
  if ((type ?? 0) > 2) return new RpcError(-32611, `Transactions of type ${type} are not supported`);
  if (gasLimit > MOST_GAS) return new RpcError(-32005, `The gas limit ${gasLimit} is over ${MOST_GAS}`);
  if (value > 0n && value < WEIBARS_PER_TINYBAR)
    return new RpcError(-32602, `The value ${value} is less than one tinybar. A wallet sends one HBAR as 10^18`);
  if (price < GAS_PRICE * WEIBARS_PER_TINYBAR)
    return new RpcError(-32009, `The gas price ${price} is below the minimum, ${GAS_PRICE * WEIBARS_PER_TINYBAR}`);
  return undefined;
}

/** A library may check a transaction's hash against these. */
function signedFields(signed: Transaction): Record<string, unknown> {
  const { type, value, chainId, gasPrice, maxFeePerGas, maxPriorityFeePerGas, accessList, signature } = signed;
  const { r, s, yParity = 0, networkV, v = 0 } = signature ?? {};
  const numbers = { type, value, chainId, gasPrice, maxFeePerGas, maxPriorityFeePerGas };
  const parity = type ? { v: yParity, yParity } : { v: networkV ?? v };
  const given = Object.entries({ ...numbers, ...parity }).filter(([, each]) => each !== null && each !== undefined);
  const quantities = Object.fromEntries(given.map(([name, each]) => [name, toQuantity(each as bigint)]));
  return { ...quantities, r, s, accessList: accessList ?? undefined };
}

interface FeeHistory {
  baseFeePerGas: string[];
  reward?: string[][];
}

function withoutTips(history: FeeHistory): FeeHistory {
  const baseFeePerGas = history.baseFeePerGas.map(() => weibars(GAS_PRICE));
  return { ...history, baseFeePerGas, reward: history.reward?.map((tips) => tips.map(() => "0x0")) };
}

function describe({ to, data = "0x", value }: Call): string {
  const tinybars = BigInt(value);
  const what = !to
    ? "A deployment"
    : data.length < 10
      ? `A payment to ${to}`
      : `A call of ${data.slice(0, 10)} on ${to}`;
  return tinybars > 0n ? `${what} with ${hbar(tinybars)} (msg.value is ${tinybars}, in tinybars)` : what;
}
