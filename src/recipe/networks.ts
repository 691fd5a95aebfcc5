export const NETWORKS = ["evm", "testnet", "local"] as const;
export type NetworkName = (typeof NETWORKS)[number];

/** Follows every verdict that was reached there. */
export const ON_LOCAL_EVM = "on a local EVM, not Hedera";
