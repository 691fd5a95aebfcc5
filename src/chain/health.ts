import { FaultError, Refusal } from "../core/errors.ts";
import type { Health } from "../core/health.ts";
import type { Environment } from "../core/session.ts";
import { type ChainConfig, SIGNER } from "../recipe/schema/chain.ts";
import { affordable, FEE_RESERVE, readFunding } from "./funding.ts";
import { Mirror } from "./mirror.ts";
import { fundingAdvice, networkOf } from "./network.ts";
import { type Credentials, confirmOperator, readCredentials } from "./operator.ts";
import { hbar } from "./units.ts";

/** Whether the operator can fund a signer. It only reads the mirror node, and does not load the SDK. */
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
  // Someone is waiting for `doctor`.
  const mirror = new Mirror(network).withShortTimeout();
  const { accountId, key, balance } = await confirmOperator(credentials, mirror);
  const allowance = (await readFunding(config, mirror)).allowanceOf(SIGNER);
  const holds = `The operator ${accountId} (${key.curve}) has a balance of ${hbar(balance)} on ${network.name}`;
  const needed = allowance.least + FEE_RESERVE;
  const fix = fundingAdvice(network, accountId);
  if (balance < needed) {
    const message = `${holds}, and needs ${hbar(needed)} to fund the signer and pay fees.`;
    return { id: "chain", status: "fail", message, fix };
  }
  const given = affordable(allowance, balance);
  const gets = `${holds}. The signer gets ${hbar(given)}`;
  if (given === allowance.wanted) return { id: "chain", status: "ok", message: `${gets}.` };
  const message = `${gets} and not the full ${hbar(allowance.wanted)}, which may be too little for contracts and tokens.`;
  return { id: "chain", status: "warn", message, fix };
}
