import { z } from "zod";
import { anyText, list, regex, text, workspacePath } from "./fields.ts";

export const paths = list(workspacePath);

const secretPattern = z.strictObject({
  name: text,
  pattern: regex,
  allowIn: paths.default([]).describe("Files in which a match is fine."),
});

export const secretScan = z.strictObject({
  failOnFiles: paths.optional().describe("Files that count as a leaked secret."),
  patterns: list(secretPattern).optional().describe("Applied beside the built-in rules."),
});

const jsonAssertion = z.strictObject({
  file: workspacePath,
  path: text.describe("Keys joined by dots, with array indexes: workspaces[0]."),
  equals: z.unknown().refine((value) => value !== undefined),
});

const textAssertion = z.strictObject({
  file: workspacePath,
  contains: list(anyText).default([]),
  notContains: list(text).default([]),
  matches: list(regex).default([]),
});

export const staticFile = z.strictObject({
  name: z.unknown().optional(),
  jsonAssertions: list(jsonAssertion).default([]),
  textAssertions: list(textAssertion).default([]),
  fileAssertions: z
    .strictObject({
      required: paths.default([]),
      forbidden: paths.default([]),
      unchanged: paths.default([]).describe("Paths or globs that the agent must not change."),
    })
    .prefault({}),
  secretScan: secretScan.prefault({}),
});
export type StaticFile = z.output<typeof staticFile>;
