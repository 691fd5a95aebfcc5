import { z } from "zod";
import { messageOf } from "../../core/errors.ts";

const filled = z.string().regex(/\S/, "must not be empty");

/** Text, also where YAML read it as a number or a boolean: `name: 2048`, `command: true`. */
const asText = (value: unknown): unknown =>
  typeof value === "number" || typeof value === "boolean" ? String(value) : value;
export const anyText = z.preprocess(asText, z.string());
export const text = z.preprocess(asText, filled);

const unquoteNumber = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[-+]?\d+(_\d{3})*(\.\d+)?(e\+?\d+)?\s*$/i.test(value)
    ? Number(value.replaceAll("_", ""))
    : value;

/** A number, also where it was written in quotes. */
export function numeric(schema: z.ZodNumber): z.ZodType<number> {
  return z.preprocess(unquoteNumber, schema);
}

export const positiveNumber = numeric(z.number().positive());
export const positiveInteger = numeric(z.number().int().positive());
/** Node fires a longer timer at once. */
export const milliseconds = numeric(z.number().int().positive().max(2_000_000_000));

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));
export const unquoteFlag = (value: unknown): unknown =>
  typeof value === "string" ? (BOOLEANS.get(value.trim().toLowerCase()) ?? value) : value;
export const flag = z.preprocess(unquoteFlag, z.boolean());

function pathField(tidy: (path: string) => string): z.ZodType<string> {
  const written = filled.overwrite((value) => tidy(value.trim().replace(/\\+/g, "/")));
  return z.preprocess((value) => (typeof value === "number" ? String(value) : value), written);
}

/** A path or glob, with forward slashes however it was typed. */
export const path = pathField(String);
/** A path or glob in the workspace, in the form that git reports. */
export const workspacePath = pathField((value) => value.replace(/^(\.\/)+(?=.)/, ""));

export const regex = text.superRefine((source, context) => {
  try {
    new RegExp(source, "m");
  } catch (error) {
    const reason = messageOf(error).split(": ").at(-1);
    context.addIssue(`is not a valid JavaScript regular expression: ${reason}`);
  }
});

/** A list, also where a single item was written bare. */
export function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => (Array.isArray(value) || value == null ? value : [value]), z.array(item));
}

export const namedCommand = z.strictObject({
  name: text,
  command: text,
  timeoutMs: milliseconds.default(600_000),
});
