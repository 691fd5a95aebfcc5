import { rm } from "node:fs/promises";
import { FaultError } from "../core/errors.ts";
import { SIGNER } from "../recipe/schema/chain.ts";
import { type Connection, catchUp } from "./connection.ts";
import { readSigners, type SavedSigner, saveSigner, signerPaths } from "./signer-file.ts";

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

/** Takes over the accounts that a crash or `sweepBack: false` left and that still exist: one for each actor. */
export async function claimSigners(connection: Connection, stateDir: string): Promise<Map<string, Signer>> {
  const { name, nodeAccountId } = connection.mirror.network;
  const candidates = (await readSigners(await signerPaths(stateDir))).idle.filter(({ network }) => network === name);
  if (candidates.length > 0) await catchUp(connection, nodeAccountId);
  const signers = new Map<string, Signer>();
  for (const saved of candidates) {
    if (signers.has(saved.actor)) continue;
    const signer = await findAccount(connection, saved);
    if (typeof signer !== "string") signers.set(saved.actor, signer);
  }
  for (const signer of signers.values()) await saveSigner(signer, { held: true });
  return signers;
}

/** The key is on disk before any HBAR moves, and stays there unless the network says that none did. */
export async function createSigner({ consensus }: Connection, saved: SavedSigner, tinybars: bigint): Promise<Signer> {
  await saveSigner(saved, { held: true });
  const receipt = await consensus.createAccount(saved.key, tinybars).catch(async (error: unknown) => {
    await saveSigner(saved, { held: false });
    if (!(error instanceof FaultError)) throw error;
    const remedy = `${error.fault.remedy} If the account was funded after all, that run or \`hedera-harness sweep\` will find it.`;
    throw new FaultError({ ...error.fault, remedy });
  });
  if (receipt.status !== "SUCCESS") await rm(saved.path, { force: true });
  consensus.require(receipt, `create ${saved.actor === SIGNER ? "the test signer" : `an account for ${saved.actor}`}`);
  const signer = { ...saved, accountId: receipt.accountId as string };
  await saveSigner(signer, { held: true });
  return signer;
}
