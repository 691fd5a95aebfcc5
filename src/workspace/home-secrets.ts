import {
  constants,
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAccessibleFile, writeArtifact } from "../core/files.ts";
import type { Environment, Session } from "../core/session.ts";
import type { Mount } from "../process/sandbox.ts";
import type { ProcessResult } from "../process/types.ts";

/** Below the home folder. Browsers' profiles hold the vaults of MetaMask and HashPack. */
const WALLETS = [
  ...[".gnupg/private-keys-v1.d", ".ethereum/keystore", ".brownie/accounts", ".ape/accounts"],
  ...[".hedera", ".hedera-cli", ".hiero-cli", ".config/solana", ".near-credentials", ".sui/sui_config", ".aptos"],
  ...[".bitcoin", ".electrum", ".config/Exodus", ".config/Ledger Live"],
  ...[".config/google-chrome", ".config/chromium", ".config/BraveSoftware", ".config/microsoft-edge", ".mozilla"],
];
/** Hardhat's variables and keystore. Like env files, they are for the checks and not for the agent. */
const PROJECT_SECRETS = [".config/hardhat-nodejs"];

const LARGEST_KEY = 32_768;
const SSH_SETTINGS = "/etc/ssh/ssh_config.d";
const SSH_MS = 5000;

export const homeOf = (env: Environment): string => resolve(env.HOME || homedir());

/** `scratch` is a folder of the workspace's own. */
export function hideWallets(env: Environment, isForAgent: boolean, scratch: string): Mount[] {
  const inHome = (names: string[]): string[] =>
    names
      .map((name) => join(homeOf(env), name))
      .filter((path) => existsSync(path) && statSync(path).isDirectory())
      .map((path) => realpathSync(path));
  // A Foundry project imports a test key with one command and deploys with the next, so that folder lasts.
  const keystores = inHome([".foundry"]).map((folder): Mount => {
    const path = join(folder, "keystores");
    for (const each of [path, scratch]) mkdirSync(each, { recursive: true });
    return { path: realpathSync(path), as: "another folder", of: scratch };
  });
  const wallets = inHome([...WALLETS, ...(isForAgent ? PROJECT_SECRETS : [])]);
  return [...keystores, ...wallets.map((path): Mount => ({ path, as: "empty folder" }))];
}

export interface SshAccess {
  /** They cover the private keys. */
  mounts: Mount[];
  env: Record<string, string>;
}

/** A key's file can have any name. */
function findSshKeys(folder: string): string[] {
  const isKey = (file: string): boolean =>
    isAccessibleFile(file, constants.R_OK) &&
    statSync(file).size < LARGEST_KEY &&
    readFileSync(file, "latin1").includes("PRIVATE KEY-----");
  const keys = globSync("**", { cwd: folder })
    .map((name) => join(folder, name))
    .filter(isKey);
  return [...new Set(keys.map((file) => realpathSync(file)))];
}

/** The keys are hidden, so SSH signs through an ssh-agent: the user's, or else one that ends with the invocation. */
export async function keepSshWorking({ env, supervisor, signal, emit }: Session, slot: string): Promise<SshAccess> {
  const run = (file: string, args: string[], more = {}): Promise<ProcessResult> =>
    supervisor.start({ command: { file, args }, cwd: "/", env: more, timeoutMs: SSH_MS, signal }).result;
  const publicKeysIn = ({ stdout }: ProcessResult): string[] => stdout.match(/^\S+ AAAA\S+/gm) ?? [];
  const mounts = ownSshSettings(slot);
  /** By file. A key with a passphrase is not among them, and can only be used from the user's agent. */
  const usable = new Map<string, string>();
  for (const path of findSshKeys(join(homeOf(env), ".ssh"))) {
    const [key] = publicKeysIn(await run("ssh-keygen", ["-y", "-P", "", "-f", path]));
    if (key) usable.set(path, key);
    // With the public half in its place, `ssh -i` still picks that key from the agent.
    const half = key && (await writeArtifact(join(slot, `ssh-${usable.size}.pub`), `${key}\n`, 0o600));
    mounts.push(half ? { path, as: "copy", of: half } : { path, as: "unreadable file" });
  }

  const held = usable.size > 0 ? publicKeysIn(await run("ssh-add", ["-L"])) : [];
  const lacking = [...usable].filter(([, key]) => !held.includes(key)).map(([path]) => path);
  if (lacking.length === 0) return { mounts, env: {} };
  if (held.some((key) => ![...usable.values()].includes(key))) {
    const message = `In the sandbox, SSH has only the keys in your ssh-agent. If the work needs another: ssh-add ${lacking.join(" ")}`;
    emit({ type: "notice", kind: "note", message });
    return { mounts, env: {} };
  }
  // A socket's path must be short. The agent makes it private, and removes it.
  const own = { SSH_AUTH_SOCK: join(tmpdir(), `hedera-harness-${crypto.randomUUID().slice(0, 13)}.sock`) };
  const agent = supervisor.start({
    command: { file: "ssh-agent", args: ["-D", "-a", own.SSH_AUTH_SOCK] },
    cwd: "/",
    signal,
  });
  while (!existsSync(own.SSH_AUTH_SOCK)) if (await Promise.race([agent.result, sleep(5)])) return { mounts, env: {} };
  await run("ssh-add", [...usable.keys()], own);
  return { mounts, env: own };
}

/** In a user namespace root's files are nobody's, and ssh refuses to start with such a file among its settings. */
function ownSshSettings(slot: string): Mount[] {
  const copy = join(slot, "ssh_config.d");
  try {
    if (readdirSync(SSH_SETTINGS).length === 0) return [];
    rmSync(copy, { recursive: true, force: true });
    cpSync(SSH_SETTINGS, copy, { recursive: true, dereference: true });
    return [{ path: SSH_SETTINGS, as: "copy", of: copy }];
  } catch {
    return [];
  }
}
