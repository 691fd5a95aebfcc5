import { z } from "zod";
import type { Command } from "../types.ts";
import { list, namedCommand, regex, text } from "./fields.ts";

const expectOutput = z.union([
  z.strictObject({ contains: list(text).default([]), matches: list(regex).default([]) }),
  list(text).transform((contains) => ({ contains, matches: [] })),
]);

const fullCommand = namedCommand.extend({
  name: text.optional().describe("Names the finding and the log. The default is the command itself."),
  expectOutput: expectOutput.optional().describe("Text that it must print, or { contains, matches }."),
});

export const command = z
  .union([fullCommand, text.transform((line) => fullCommand.parse({ command: line }))])
  .transform((entry): Command => ({ ...entry, name: entry.name ?? entry.command }));

export const commandsFile = z.strictObject({
  name: z.unknown().optional(),
  requiresNoSecrets: z.unknown().optional(),
  commands: list(command).describe("Shell commands that must succeed after each attempt."),
  forbiddenCommands: list(text).default([]).describe("Added to the recipe's constraints.forbiddenCommands."),
});
