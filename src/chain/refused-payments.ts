import { Transaction } from "ethers/transaction";
import type { Request } from "playwright-core";
import { WEIBARS_PER_TINYBAR } from "./units.ts";

const PAYING_METHOD = /eth_(sendRawTransaction|estimateGas)/;

/** What a page tried to pay, in tinybars. */
export interface Payment {
  from: string;
  value: bigint;
  /** The most that it offered for gas, all of which a relay wants to see in the balance. */
  gas: bigint;
}

interface Call {
  id?: unknown;
  method: string;
  params: unknown[];
}

/** The payments in a page's finished request that a JSON-RPC relay turned down. They leave no record on the network. */
export async function refusedPayments(request: Request): Promise<Payment[]> {
  try {
    const body = request.postData() ?? "";
    if (!PAYING_METHOD.test(body)) return [];
    const replies: { id?: unknown; error?: unknown }[] = [await (await request.response())?.json()].flat();
    const calls: Call[] = [JSON.parse(body)].flat();
    return calls
      .filter(({ id, method }) => PAYING_METHOD.test(method) && replies.some((reply) => reply.id === id && reply.error))
      .flatMap(paymentOf);
  } catch {
    // The page has closed, or this was not JSON-RPC after all.
    return [];
  }
}

function paymentOf({ params: [subject] }: Call): Payment[] {
  const signed = typeof subject === "string" ? Transaction.from(subject) : undefined;
  const { from, value } = signed ?? (subject as { from?: string; value?: string });
  const gas = signed ? signed.gasLimit * (signed.gasPrice ?? signed.maxFeePerGas ?? 0n) : 0n;
  if (!from) return [];
  return [
    { from: from.toLowerCase(), value: BigInt(value ?? 0) / WEIBARS_PER_TINYBAR, gas: gas / WEIBARS_PER_TINYBAR },
  ];
}
