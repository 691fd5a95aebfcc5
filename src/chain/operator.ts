import { FaultError, Refusal } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import { unquote } from "../process/secrets.ts";
import type { ChainConfig } from "../recipe/schema/chain.ts";
import { type KeyPair, parsePrivateKey } from "./keys.ts";
import type { Mirror } from "./mirror.ts";
import type { AccountRecord } from "./mirror-records.ts";

/** An account that the harness can sign for. */
export interface Account {
  accountId: string;
  key: KeyPair;
}

/** What the environment says about the operator, before the network has confirmed it. */
export interface Credentials {
  variables: ChainConfig["operator"];
  accountId: string;
  keys: KeyPair[];
}

/** What is wrong with one variable. It never holds the value, which may be a key in the wrong place. */
export interface VariableProblem {
  variable: string;
  message: string;
  fix: string;
}

export function readCredentials(variables: ChainConfig["operator"], env: Environment): Credentials | VariableProblem[] {
  const problem = (variable: string, what: string, value: string): VariableProblem => ({
    variable,
    message: `${variable} ${env[variable]?.trim() ? what : "is not set (.env files are not read)"}.`,
    fix: `export ${variable}=<${value}>`,
  });
  // Wallets show an id with a checksum: 0.0.1234-abcde.
  const accountId = /^(\d{1,10}\.\d{1,10}\.\d{1,10})(-[a-z]{5})?$/.exec(
    unquote(env[variables.accountIdEnv] ?? ""),
  )?.[1];
  const parsed = parsePrivateKey(env[variables.privateKeyEnv] ?? "");
  if (accountId && "keys" in parsed) return { variables, accountId, keys: parsed.keys };
  return [
    ...(accountId
      ? []
      : [problem(variables.accountIdEnv, "is not an account id like 0.0.1234", "the operator's account id")]),
    ...("keys" in parsed ? [] : [problem(variables.privateKeyEnv, parsed.problem, "the operator's private key")]),
  ];
}

export function requireCredentials(variables: ChainConfig["operator"], env: Environment): Credentials {
  const credentials = readCredentials(variables, env);
  if (!Array.isArray(credentials)) return credentials;
  throw new Refusal(credentials.map(({ message, fix }) => `${message} Fix: ${fix}`).join("\n"));
}

/** Finds the account, and with it the curve of a key that was given as bare bytes. */
export async function confirmOperator(
  credentials: Credentials,
  mirror: Mirror,
): Promise<Account & { balance: bigint }> {
  const { accountId, keys, variables } = credentials;
  const network = mirror.network.name;
  const record = await mirror.account(accountId);
  if (!record || record.deleted) {
    throw new FaultError({
      cause: `The account ${accountId} in ${variables.accountIdEnv} ${record ? "was deleted" : "does not exist"} on ${network}.`,
      remedy: `export ${variables.accountIdEnv}=<an account on ${network}>`,
    });
  }
  for (const key of keys) {
    if (await controls(key, record)) return { accountId: record.account, key, balance: record.balance?.balance ?? 0n };
  }
  throw new FaultError({
    cause: `The key in ${variables.privateKeyEnv} does not match the account ${accountId} on ${network}.`,
    remedy: `export ${variables.privateKeyEnv}=<the private key of ${accountId}>`,
  });
}

async function controls(key: KeyPair, record: AccountRecord): Promise<boolean> {
  // A key list is shown as its protobuf bytes, which hold each member.
  if (record.key) return record.key.key.toLowerCase().includes(key.publicKey);
  const { evmAddressOf } = await import("./evm.ts");
  return key.curve === "ECDSA" && evmAddressOf(key) === record.evm_address;
}
