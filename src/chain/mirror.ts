import { setTimeout as sleep } from "node:timers/promises";
import { isInteger, parse } from "lossless-json";
import { FaultError, messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import type { AccountRecord, TokenRecord, TransactionRecord } from "./mirror-records.ts";
import type { Network } from "./network.ts";
import { uncached } from "./uncached.ts";

const PAGE_SIZE = 100;
const MOST_PAGES = 100;
const MOST_REQUEST_MS = 20_000;
const SHORT_TIMEOUT_MS = 5000;

/** A mirror node's REST API. Paths start after `/api/v1`. No reply comes from its cache. An outage is thrown as a `FaultError`. */
export class Mirror {
  constructor(
    readonly network: Network,
    readonly signal?: AbortSignal,
  ) {}

  /** For when an outage is not worth waiting out. */
  withShortTimeout(): Mirror {
    return new Mirror({ ...this.network, timeoutMs: Math.min(this.network.timeoutMs, SHORT_TIMEOUT_MS) }, this.signal);
  }

  /** Any JSON answer that is not worth asking again for, 400 and 404 included. */
  async request(path: string): Promise<{ status: number; body: unknown }> {
    const deadline = Date.now() + this.network.timeoutMs;
    for (let pause = 100; ; pause = Math.min(pause * 2, 4000)) {
      const reply = await this.#requestOnce(path);
      if ("body" in reply) return reply;
      const left = deadline - Date.now();
      if (left <= 0) throw this.#fault(`is not answering: ${reply.failure}`);
      await sleep(Math.min(Math.max(pause, reply.retryAfterMs), left), undefined, { signal: this.signal });
    }
  }

  /** `undefined` if there is no such thing, or not yet. */
  async get<Body>(path: string): Promise<Body | undefined> {
    const { status, body } = await this.request(path);
    if (status === 404) return undefined;
    if (status >= 400) throw this.#fault(`answered ${status} to ${path}`);
    return body as Body;
  }

  /** Every page of the list under `field`. */
  async list<Row>(path: string, field: string, filters = ""): Promise<Row[]> {
    const rows: Row[] = [];
    let next: string | undefined = `${path}?limit=${PAGE_SIZE}${filters && `&${filters}`}`;
    for (let pages = 0; next; pages++) {
      if (pages > MOST_PAGES) throw this.#fault(`has over ${MOST_PAGES * PAGE_SIZE} rows for ${path}`);
      const page: (Record<string, Row[]> & { links?: { next: string | null } }) | undefined = await this.get(next);
      rows.push(...(page?.[field] ?? []));
      next = page?.links?.next?.replace(/^.*?\/api\/v1/, "");
    }
    return rows;
  }

  account(idOrAddress: string): Promise<AccountRecord | undefined> {
    return this.get(`/accounts/${idOrAddress}?transactions=false&limit=1`);
  }

  token(id: string): Promise<TokenRecord | undefined> {
    return this.get(`/tokens/${id}`);
  }

  /** A transaction with the child transactions that it caused. */
  async transaction(id: string): Promise<TransactionRecord[]> {
    return (await this.get<{ transactions: TransactionRecord[] }>(`/transactions/${id}`))?.transactions ?? [];
  }

  /** The mirror imports in consensus order, so once it shows this transaction it shows all earlier ones too. */
  async waitFor(transactionId: string): Promise<TransactionRecord> {
    const deadline = Date.now() + this.network.timeoutMs;
    for (let pause = 100; ; pause = Math.min(pause * 2, 1000)) {
      const [record] = await this.transaction(transactionId);
      if (record) return record;
      if (Date.now() >= deadline) {
        throw this.#fault(`is more than ${this.network.timeoutMs / 1000} s behind: it does not show ${transactionId}`);
      }
      await sleep(pause, undefined, { signal: this.signal });
    }
  }

  async #requestOnce(
    path: string,
  ): Promise<{ status: number; body: unknown } | { failure: string; retryAfterMs: number }> {
    const timeout = AbortSignal.timeout(Math.min(this.network.timeoutMs, MOST_REQUEST_MS));
    try {
      const signal = this.signal ? AbortSignal.any([this.signal, timeout]) : timeout;
      const response = await fetch(this.network.mirrorApi + uncached(path), {
        signal,
        headers: { accept: "application/json" },
      });
      const { status, headers } = response;
      const text = await response.text();
      if (status === 429 || status >= 500) {
        return { failure: `HTTP ${status}`, retryAfterMs: (Number(headers.get("retry-after")) || 0) * 1000 };
      }
      return { status, body: parse(text, null, (digits) => (isInteger(digits) ? BigInt(digits) : Number(digits))) };
    } catch (error) {
      this.signal?.throwIfAborted();
      const reason = timeout.aborted ? "timed out" : error instanceof SyntaxError ? "the reply is not JSON" : undefined;
      return { failure: reason ?? oneLine(messageOf((error as Error).cause ?? error)), retryAfterMs: 0 };
    }
  }

  #fault(what: string): FaultError {
    const remedy =
      this.network.name === "local"
        ? "Check that the local network is up and that chainValidation.local.mirror is its mirror node, then run again."
        : "Check your connection and https://status.hedera.com, then run again.";
    return new FaultError({ cause: `The mirror node at ${this.network.mirrorApi} ${what}.`, remedy });
  }
}
