import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { ifMissing, readText, writeState } from "../core/files.ts";
import { processIdentity } from "../process/identity.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import { actorLabel } from "./assertions/observation.ts";
import { evmAddressOf } from "./evm.ts";
import { type KeyPair, parsePrivateKey } from "./keys.ts";

/** Version 1 adds to the unversioned `chain-signer.json` of earlier releases, so one reader serves both. */
const signerFile = z.object({
  version: z.literal(1).optional(),
  network: z.string(),
  privateKeyHex: z.string(),
  actor: z.string().default(SIGNER),
  /** Absent until the account's creation has been confirmed. */
  accountId: z
    .string()
    .regex(/^\d+\.\d+\.\d+$/)
    .optional(),
  createdAt: z.string().default(""),
  /** The process that is using the signer. */
  holder: z.object({ pid: z.number(), identity: z.string() }).optional(),
});

/** The key of an actor's account. */
export interface SavedSigner {
  path: string;
  network: string;
  actor: string;
  key: KeyPair;
  evmAddress: string;
  accountId?: string;
  createdAt: string;
}

export interface SavedSigners {
  idle: SavedSigner[];
  inUse: SavedSigner[];
  /** Damaged, or from a newer release. These are never deleted. */
  unreadable: string[];
}

const folderOf = (stateDir: string): string => join(stateDir, "chain-signers");

export function newSigner(stateDir: string, network: string, actor: string, key: KeyPair): SavedSigner {
  const evmAddress = evmAddressOf(key);
  const path = join(folderOf(stateDir), `${evmAddress}.json`);
  return { path, network, actor, key, evmAddress, createdAt: new Date().toISOString() };
}

/** Names it by its address while its id is unknown. */
export function savedLabel({ actor, evmAddress, accountId = evmAddress }: SavedSigner): string {
  return actorLabel(actor, { accountId, evmAddress });
}

/** While it is `held`, no other command reuses or sweeps the signer, unless this process has died. */
export async function saveSigner({ path, key, ...fields }: SavedSigner, { held }: { held: boolean }): Promise<void> {
  const identity = held ? await processIdentity(process.pid) : undefined;
  const holder = identity && { pid: process.pid, identity };
  await writeState(path, { version: 1, ...fields, privateKeyHex: `0x${key.privateKey}`, holder }, 0o600);
}

export async function signerPaths(stateDir: string): Promise<string[]> {
  const names = (await readdir(folderOf(stateDir)).catch(ifMissing)) ?? [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(folderOf(stateDir), name));
}

/** Where releases before 3.0 kept the key. Most of these paths will not exist. */
export async function olderSignerPaths(workspace: string): Promise<string[]> {
  const runs = join(workspace, ".harness", "runs");
  return ((await readdir(runs).catch(ifMissing)) ?? []).map((run) => join(runs, run, "chain-signer.json"));
}

export async function readSigners(paths: string[]): Promise<SavedSigners> {
  const found: SavedSigners = { idle: [], inUse: [], unreadable: [] };
  for (const path of paths) {
    const text = await readText(path);
    if (text === undefined) continue;
    const file = parseFile(text);
    const parsed = parsePrivateKey(file?.privateKeyHex ?? "");
    const key = "keys" in parsed ? parsed.keys.find(({ curve }) => curve === "ECDSA") : undefined;
    if (!file || !key) {
      found.unreadable.push(path);
      continue;
    }
    const { network, actor, accountId, createdAt, holder } = file;
    const held = holder && (await processIdentity(holder.pid)) === holder.identity;
    found[held ? "inUse" : "idle"].push({
      path,
      network,
      actor,
      key,
      evmAddress: evmAddressOf(key),
      accountId,
      createdAt,
    });
  }
  return found;
}

/** A parser's message could quote the key, so none is kept. */
function parseFile(text: string): z.output<typeof signerFile> | undefined {
  try {
    return signerFile.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
