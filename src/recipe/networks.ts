export const NETWORKS = ["evm", "testnet", "local"] as const;
export type NetworkName = (typeof NETWORKS)[number];

/** Follows every verdict that was reached there. */
export const ON_LOCAL_EVM = "on a local EVM, not Hedera";

/** Whether the run's transactions cost money and cannot be taken back. */
export const isOnHedera = ({ chain }: { chain?: { network: string } }): boolean => !!chain && chain.network !== "evm";
