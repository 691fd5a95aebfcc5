import { rm } from "node:fs/promises";
import { FaultError } from "../core/errors.ts";
import { balanceOf, type Connection, catchUp, type Marker } from "./connection.ts";
import { generateKey } from "./keys.ts";
import { newSigner, readSigners, type SavedSigner, saveSigner, signerPaths } from "./signer-file.ts";

export type Signer = SavedSigner & { accountId: string };

/** A submitted transaction can reach consensus for three minutes at most. The rest allows for a wrong clock. */
const CREATION_WINDOW_MS = 10 * 60_000;

/**
 * Finds a saved key's account, by its alias if the process died before it learned the id.
 * The key file is deleted if no account can ever need it. The mirror must have caught up.
 */
export async function findAccount({ mirror }: Connection, saved: SavedSigner): Promise<Signer | "gone" | "pending"> {
  const record = await mirror.account(saved.accountId ?? saved.evmAddress);
  // After a reset of the network, the id belongs to someone else.
  const ours = record?.evm_address === saved.evmAddress || record?.key?.key === saved.key.publicKey;
  if (record && ours && !record.deleted) return { ...saved, accountId: record.account };
  if (!record && !saved.accountId && Date.now() - Date.parse(saved.createdAt) < CREATION_WINDOW_MS) return "pending";
  await rm(saved.path, { force: true });
  return "gone";
}

/** The signer that a crash or `sweepBack: false` left, if it still exists. */
export async function reuseSigner(connection: Connection, stateDir: string): Promise<Signer | undefined> {
  const { name, nodeAccountId } = connection.mirror.network;
  const candidates = (await readSigners(await signerPaths(stateDir))).idle.filter(({ network }) => network === name);
  if (candidates.length > 0) await catchUp(connection, nodeAccountId);
  for (const saved of candidates) {
    const signer = await findAccount(connection, saved);
    if (typeof signer === "string") continue;
    await saveSigner(signer, { held: true });
    return signer;
  }
  return undefined;
}

/** The key is on disk before any HBAR moves, and stays there unless the network says that none did. */
export async function createSigner({ consensus }: Connection, stateDir: string, tinybars: bigint): Promise<Signer> {
  const saved = newSigner(stateDir, consensus.network.name, generateKey());
  await saveSigner(saved, { held: true });
  const receipt = await consensus.createAccount(saved.key, tinybars).catch(async (error: unknown) => {
    await saveSigner(saved, { held: false });
    if (!(error instanceof FaultError)) throw error;
    const remedy = `${error.fault.remedy} If the signer was funded after all, that run or \`hedera-harness sweep\` will find it.`;
    throw new FaultError({ ...error.fault, remedy });
  });
  if (receipt.status !== "SUCCESS") await rm(saved.path, { force: true });
  consensus.require(receipt, "create the test signer");
  const signer = { ...saved, accountId: receipt.accountId as string };
  await saveSigner(signer, { held: true });
  return signer;
}

/** Brings the balance up to `target`. Whatever reaches consensus after the marker is new. */
export async function topUp(
  connection: Connection,
  signer: Signer,
  target: bigint,
): Promise<{ marker: Marker; added: bigint }> {
  // Balances come from the mirror, which may not yet show what the last attempt spent.
  const marker = await catchUp(connection, signer.accountId);
  const shortfall = target - (await balanceOf(connection, signer.accountId));
  if (shortfall <= 0n) return { marker, added: 0n };
  return { marker: await catchUp(connection, signer.accountId, shortfall), added: shortfall };
}
