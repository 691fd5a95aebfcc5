import { Refusal } from "../core/errors.ts";
import type { Link } from "../core/events.ts";
import type { Environment } from "../core/session.ts";
import type { ChainConfig } from "../recipe/schema/chain.ts";

export interface Network {
  name: ChainConfig["network"];
  /** Ends in `/api/v1`. */
  mirrorApi: string;
  /** Absent for testnet, whose nodes the SDK knows. */
  nodeAddress?: string;
  nodeAccountId: string;
  /** Its JSON-RPC relay. */
  rpcUrl: string;
  /** How long a node or the mirror may be busy, down or behind before that is a fault. */
  timeoutMs: number;
  /** How long an app is given to get a transaction to consensus. */
  graceMs: number;
}

export function networkOf({ network, local }: ChainConfig, env: Environment): Network {
  const timing = {
    timeoutMs: milliseconds(env, "HARNESS_CHAIN_TIMEOUT_S", 60),
    graceMs: milliseconds(env, "HARNESS_CHAIN_GRACE_S", 15),
  };
  if (network === "testnet") {
    return {
      name: network,
      mirrorApi: "https://testnet.mirrornode.hedera.com/api/v1",
      nodeAccountId: "0.0.3",
      rpcUrl: "https://testnet.hashio.io/api",
      ...timing,
    };
  }
  const mirrorApi = `${local.mirror.replace(/(\/api\/v1)?\/*$/, "")}/api/v1`;
  const { node: nodeAddress, nodeAccountId, relay: rpcUrl } = local;
  return { name: network, mirrorApi, nodeAddress, nodeAccountId, rpcUrl, ...timing };
}

function milliseconds(env: Environment, variable: string, defaultSeconds: number): number {
  const seconds = Number(env[variable]?.trim() || defaultSeconds);
  if (seconds > 0 && seconds <= 86_400) return Math.ceil(seconds * 1000);
  throw new Refusal(`${variable} must be a number of seconds, above 0 and up to a day. Correct it or unset it.`);
}

// HashScan cannot see a local network, so there a link leads to the mirror node's own record.

export function accountLink({ name, mirrorApi }: Network, accountId: string): Link {
  const url =
    name === "local" ? `${mirrorApi}/accounts/${accountId}` : `https://hashscan.io/${name}/account/${accountId}`;
  return { label: `Account ${accountId}`, url };
}

export function transactionLink({ name, mirrorApi }: Network, id: string): Link {
  const url = name === "local" ? `${mirrorApi}/transactions/${id}` : `https://hashscan.io/${name}/transaction/${id}`;
  return { label: `Transaction ${id}`, url };
}

export function fundingAdvice({ name }: Network, accountId: string): string {
  const where = name === "testnet" ? " at https://portal.hedera.com/faucet" : "";
  return `Fund ${accountId}${where}, set a lower chainValidation.fundingHbar, or recover earlier runs' funds with: hedera-harness sweep`;
}
