import { z } from "zod";
import { commandsFile } from "./schema/commands.ts";
import { contractFile } from "./schema/contract.ts";
import { smokeFile } from "./schema/smoke.ts";
import { specFile } from "./schema/spec.ts";
import { staticFile } from "./schema/static.ts";
import { ANNOTATION } from "./unknown-keys.ts";

const FORMATS = {
  spec: specFile,
  static: staticFile,
  commands: commandsFile,
  smoke: smokeFile,
  contract: contractFile,
};

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Tells editors what the loader also takes: annotations in any block, and bare text for a list of one. */
function loosen(_key: string, schema: JsonSchema | null): unknown {
  if (schema?.additionalProperties === false) return { ...schema, patternProperties: { [ANNOTATION.source]: {} } };
  const item = schema?.type === "array" ? (schema.items as JsonSchema | undefined) : undefined;
  const ofText = item && [item, ...(item.anyOf ?? [])].some(({ type }) => type === "string");
  return ofText ? { ...schema, type: ["array", "string"] } : schema;
}

/** The text of each file in `schemas/`, by name. */
export function jsonSchemas(): Record<string, string> {
  const texts = Object.entries(FORMATS).map(([name, format]) => {
    const schema = z.toJSONSchema(format, { io: "input", target: "draft-7", unrepresentable: "any" });
    return [`${name}.json`, `${JSON.stringify(schema, loosen, 2)}\n`];
  });
  return Object.fromEntries(texts);
}
