import type { ChainConfig } from "../recipe/schema/chain.ts";
import type { Backend, FundedAccount } from "./backend.ts";
import { ECDSA_DER_PREFIX } from "./keys.ts";

// The variables that hold the signer's key. The operator's key goes nowhere.

type Variables = Record<string, string>;

export function serverEnvOf({ expose }: ChainConfig, signer: FundedAccount, { rpcUrl, env }: Backend): Variables {
  const { accountId, evmAddress, key } = signer;
  const privateKeyDer = ECDSA_DER_PREFIX + key.privateKey;
  const values = { accountId, evmAddress, privateKey: `0x${key.privateKey}`, privateKeyDer, rpcUrl };
  return {
    ...env,
    ...Object.fromEntries(Object.entries(expose.serverEnv).map(([name, field]) => [name, values[field]])),
    HARNESS_RPC_URL: rpcUrl,
  };
}

export function deployEnvOf({ expose, operator }: ChainConfig, signer: FundedAccount, backend: Backend): Variables {
  const { accountId, evmAddress, key } = signer;
  const privateKey = `0x${key.privateKey}`;
  // A deploy script that reads the operator's two variables is given the signer in the operator's place.
  const valueFor = (name: string): string => (name === operator.accountIdEnv ? accountId : privateKey);
  return {
    ...backend.env,
    ...Object.fromEntries(expose.envVars.map((name) => [name, valueFor(name)])),
    HARNESS_SIGNER_ACCOUNT_ID: accountId,
    HARNESS_SIGNER_EVM_ADDRESS: evmAddress,
    HARNESS_SIGNER_PRIVATE_KEY: privateKey,
    HARNESS_RPC_URL: backend.rpcUrl,
  };
}
