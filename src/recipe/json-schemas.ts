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
function toJsonSchema(format: z.ZodType): JsonSchema {
  return z.toJSONSchema(format, {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.additionalProperties === false) jsonSchema.patternProperties = { [ANNOTATION.source]: {} };
      const item = jsonSchema.type === "array" ? (jsonSchema.items as JsonSchema | undefined) : undefined;
      if (item && [item, ...(item.anyOf ?? [])].some(({ type }) => type === "string")) {
        jsonSchema.anyOf = [{ type: "array", items: item }, { type: "string" }];
        delete jsonSchema.type;
        delete jsonSchema.items;
      }
    },
  });
}

/** The text of each file in `schemas/`, by name. */
export function jsonSchemas(): Record<string, string> {
  const texts = Object.entries(FORMATS).map(([name, format]) => [
    `${name}.json`,
    `${JSON.stringify(toJsonSchema(format), null, 2)}\n`,
  ]);
  return Object.fromEntries(texts);
}
