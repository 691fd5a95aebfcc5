const HEDERA_ONLY = /(^|\.)(hashio\.io|mirrornode\.hedera\.com)$|^29[5-7]\.rpc\./;

/** A public Hedera network's relay or mirror node, whoever runs it. */
export function isHederaHost(host: string): boolean {
  return HEDERA_ONLY.test(host) || (host.includes("hedera") && /testnet|mainnet|previewnet/.test(host));
}

export function isTestnetHost(host: string): boolean {
  return isHederaHost(host) && /testnet|^296\./.test(host);
}
