import { FaultError, Refusal } from "../core/errors.ts";
import type { Health } from "../core/health.ts";
import type { Environment } from "../core/session.ts";
import type { ChainConfig } from "../recipe/schema/chain.ts";
import { Mirror } from "./mirror.ts";
import { fundingAdvice, networkOf } from "./network.ts";
import { type Credentials, confirmOperator, readCredentials } from "./operator.ts";
import { HBAR_DECIMALS, hbar, toUnits } from "./units.ts";

/** For creating, topping up and deleting the signer. */
const FEE_RESERVE = toUnits(1, HBAR_DECIMALS);
/** Someone is waiting for `doctor`, so an outage is not waited out as it is in a run. */
const MOST_WAIT_MS = 5000;

/** Whether the operator can fund a signer. It makes one mirror node request and does not load the SDK. */
export async function chainHealth(config: ChainConfig, env: Environment): Promise<Health[]> {
  const credentials = readCredentials(config.operator, env);
  if (Array.isArray(credentials)) {
    return credentials.map(({ variable, message, fix }) => ({ id: `chain:${variable}`, status: "fail", message, fix }));
  }
  try {
    if (config.assertions.some((assertion) => assertion.contractCall ?? assertion.contractReverts)) {
      const { checkSignatures } = await import("./assertions/abi.ts");
      checkSignatures(config.assertions);
    }
    return [await operatorHealth(config, credentials, env)];
  } catch (error) {
    if (error instanceof Refusal) return [{ id: "chain", status: "fail", message: error.message }];
    if (error instanceof FaultError)
      return [{ id: "chain", status: "fail", message: error.message, fix: error.fault.remedy }];
    throw error;
  }
}

async function operatorHealth(config: ChainConfig, credentials: Credentials, env: Environment): Promise<Health> {
  const network = networkOf(config, env);
  const mirror = new Mirror({ ...network, timeoutMs: Math.min(network.timeoutMs, MOST_WAIT_MS) });
  const { accountId, key, balance } = await confirmOperator(credentials, mirror);
  const needed = toUnits(config.fundingHbar ?? 10, HBAR_DECIMALS) + FEE_RESERVE;
  const holds = `The operator ${accountId} (${key.curve}) has a balance of ${hbar(balance)} on ${network.name}`;
  if (balance >= needed) return { id: "chain", status: "ok", message: `${holds}.` };
  const message = `${holds}, and needs ${hbar(needed)} to fund the signer and pay fees.`;
  return { id: "chain", status: "fail", message, fix: fundingAdvice(network, accountId) };
}
