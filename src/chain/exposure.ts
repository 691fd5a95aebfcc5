import type { ChainConfig } from "../recipe/schema/chain.ts";
import { ECDSA_DER_PREFIX } from "./keys.ts";
import type { Signer } from "./signer.ts";

type Variables = Record<string, string>;

/** Everywhere that the signer's key goes. The operator's key goes nowhere. */
export function exposureOf(
  { expose, operator }: ChainConfig,
  { accountId, evmAddress, key }: Signer,
): { localStorage: Variables; serverEnv: Variables; deployEnv: Variables } {
  const privateKey = `0x${key.privateKey}`;
  const values = { accountId, evmAddress, privateKey, privateKeyDer: ECDSA_DER_PREFIX + key.privateKey };
  // A deploy script that reads the operator's two variables is given the signer in the operator's place.
  const valueFor = (name: string): string => (name === operator.accountIdEnv ? accountId : privateKey);
  return {
    localStorage: { [expose.browserLocalStorageKey]: privateKey },
    serverEnv: Object.fromEntries(Object.entries(expose.serverEnv).map(([name, field]) => [name, values[field]])),
    deployEnv: {
      ...Object.fromEntries(expose.envVars.map((name) => [name, valueFor(name)])),
      HARNESS_SIGNER_ACCOUNT_ID: accountId,
      HARNESS_SIGNER_EVM_ADDRESS: evmAddress,
      HARNESS_SIGNER_PRIVATE_KEY: privateKey,
    },
  };
}
