export const HBAR_DECIMALS = 8;
/** JSON-RPC counts in weibars, 10^18 to the HBAR. */
export const WEIBARS_PER_TINYBAR = 10n ** 10n;

/** A decimal in its smallest units. Digits beyond `decimals` are dropped. */
export function toUnits(amount: number | string, decimals: number): bigint {
  const digits =
    typeof amount === "string"
      ? amount
      : amount.toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: 20 });
  const [whole, fraction = ""] = digits.split(".");
  return BigInt(whole + fraction.padEnd(decimals, "0").slice(0, decimals));
}

export function fromUnits(units: bigint, decimals: number): string {
  const digits = String(units < 0n ? -units : units).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const fraction = digits.slice(point).replace(/0+$/, "");
  return `${units < 0n ? "-" : ""}${digits.slice(0, point)}${fraction && `.${fraction}`}`;
}

export function hbar(tinybars: bigint): string {
  return `${fromUnits(tinybars, HBAR_DECIMALS)} HBAR`;
}

export function sum(amounts: bigint[]): bigint {
  return amounts.reduce((total, amount) => total + amount, 0n);
}

/** A mirror node timestamp, `seconds.nanos`, in nanoseconds. A float would lose the last digits. */
export function nanosOf(timestamp: string): bigint {
  return toUnits(timestamp, 9);
}
