import { FaultError } from "../core/errors.ts";
import { type ChainConfig, SIGNER } from "../recipe/schema/chain.ts";
import type { Mirror } from "./mirror.ts";
import type { ExchangeRateRecord } from "./mirror-records.ts";
import { HBAR_DECIMALS, toUnits } from "./units.ts";

const HBAR = toUnits(1, HBAR_DECIMALS);

/**
 * Fees are set in dollars. This buys four contracts at $1 and two tokens at up to $2.40, covers the $1.30 of gas that
 * a relay may want to see in the balance, and leaves about $2 for calls.
 */
const DEFAULT_CENTS = 1200n;
/** A quarter of a portal account, which also has top-ups and the other actors to pay for. */
export const MOST_DEFAULT = 250n * HBAR;
const LEAST_DEFAULT = 10n * HBAR;
/** The other actors call contracts and do not deploy them. */
const OTHER_ACTOR_DIVISOR = 4n;
/** For creating, topping up and deleting the accounts. */
export const FEE_RESERVE = HBAR;
/** An operator that is short keeps this back, so that three more actors can still have the least. */
const KEPT_BACK = FEE_RESERVE + 3n * LEAST_DEFAULT;
/** For a mirror that has no rate. Local networks start with this one. */
const ASSUMED_RATE = { cent_equivalent: 12n, hbar_equivalent: 1n };

/** An actor's balance at the start of an attempt, in tinybars. */
export interface Allowance {
  wanted: bigint;
  /** What will do when the operator is short. */
  least: bigint;
}

export interface Funding {
  /** In tinybars. */
  priceOf(cents: bigint): bigint;
  allowanceOf(actor: string): Allowance;
}

const min = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const clamp = (value: bigint, least: bigint, most: bigint): bigint => (value < least ? least : min(value, most));

export async function readFunding({ fundingHbar }: ChainConfig, mirror: Mirror): Promise<Funding> {
  const rate = await exchangeRate(mirror);
  const priceOf = (cents: bigint): bigint => (cents * rate.hbar_equivalent * HBAR) / rate.cent_equivalent;
  const stated = fundingHbar === undefined ? undefined : toUnits(fundingHbar, HBAR_DECIMALS);
  const wanted = stated ?? clamp((priceOf(DEFAULT_CENTS) / HBAR) * HBAR, LEAST_DEFAULT, MOST_DEFAULT);
  const least = min(LEAST_DEFAULT, wanted);
  const signer = { wanted, least: stated ?? least };
  const other = { wanted: clamp(wanted / OTHER_ACTOR_DIVISOR, least, wanted), least };
  return { priceOf, allowanceOf: (actor) => (actor === SIGNER ? signer : other) };
}

/** The balance to give an account. `available` is what the operator and that account hold between them. */
export function affordable({ wanted, least }: Allowance, available: bigint): bigint {
  return clamp(((available - KEPT_BACK) / HBAR) * HBAR, least, wanted);
}

/** The endpoint is served apart from the rest of the API and can be missing, which is no reason to stop a run. */
async function exchangeRate(mirror: Mirror): Promise<typeof ASSUMED_RATE> {
  try {
    const rate = (await mirror.withShortTimeout().get<ExchangeRateRecord>("/network/exchangerate"))?.current_rate;
    return rate?.cent_equivalent && rate.hbar_equivalent ? rate : ASSUMED_RATE;
  } catch (error) {
    if (error instanceof FaultError) return ASSUMED_RATE;
    throw error;
  }
}
