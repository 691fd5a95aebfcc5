import { z } from "zod";

/** Text, also where YAML read it as a number: `name: 2048`. */
export const text = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string().min(1));

const unquoteNumber = (value: unknown): unknown =>
  typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;

export const positiveNumber = z.preprocess(unquoteNumber, z.number().positive());
export const positiveInteger = z.preprocess(unquoteNumber, z.number().int().positive());

const BOOLEANS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };
export const flag = z.preprocess(
  (value) => (typeof value === "string" ? (BOOLEANS[value.trim().toLowerCase()] ?? value) : value),
  z.boolean(),
);

/** A path or glob, with forward slashes however it was typed. */
export const path = text.transform((value) => value.replaceAll("\\", "/"));

/** A list, also where a single item was written bare. */
export function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : value === null ? [] : [value]), z.array(item));
}

export const namedCommand = z.strictObject({
  name: text,
  command: text,
  timeoutMs: positiveInteger.default(600_000),
});
