import { computeAddress } from "ethers/transaction";
import type { KeyPair } from "./keys.ts";

/** With `0x` and in lower case, as the mirror node shows it. */
export function evmAddressOf(key: KeyPair): string {
  return computeAddress(`0x${key.publicKey}`).toLowerCase();
}

/** The address that every account and contract has besides its alias: its number, padded with zeros. */
export function longZeroAddress(entityId: string): string {
  const number = BigInt(entityId.slice(entityId.lastIndexOf(".") + 1));
  return `0x${number.toString(16).padStart(40, "0")}`;
}
