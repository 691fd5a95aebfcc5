import type { ChainConfig } from "../recipe/schema/chain.ts";

const USUAL_NAMES = ["HEDERA_OPERATOR", "HIERO_OPERATOR", "TESTNET_OPERATOR", "OPERATOR"].flatMap((owner) =>
  ["KEY", "PRIVATE_KEY", "PVKEY", "ECDSA_KEY", "ED25519_KEY", "KEY_HEX", "KEY_DER"].map((key) => `${owner}_${key}`),
);

/** Variables that may hold the operator's key. No child inherits them, even when the recipe has no chain block. */
export function operatorSecretNames(config: ChainConfig | undefined): string[] {
  return [...new Set([...(config ? [config.operator.privateKeyEnv] : []), ...USUAL_NAMES, "HEDERA_PRIVATE_KEY"])];
}
