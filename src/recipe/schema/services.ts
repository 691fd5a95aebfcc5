import { z } from "zod";
import { anyText, list, milliseconds, numeric, text } from "./fields.ts";

const service = z.strictObject({
  name: text.pipe(z.string().regex(/^[A-Za-z][\w-]*$/, "must be a word of letters, digits, - and _")),
  command: text.describe("A shell command that keeps running, and listens on $PORT."),
  port: numeric(z.number().int().min(1).max(65_535))
    .optional()
    .describe("For a server that insists on one. By default it is given a free port."),
  ready: text
    .pipe(z.string().regex(/^\//, "must be a path such as /health"))
    .optional()
    .describe("A path that answers with a success once it is ready. By default, an open port is enough."),
  timeoutMs: milliseconds.default(60_000),
});

export type Service = z.output<typeof service>;

export const serviceKeys = z.object({
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable's name"), anyText)
    .default({})
    .describe("Variables for the commands, the servers and the agent. They may hold a service's url or port."),
  services: list(service).default([]).describe("Helper servers that run while the work is checked."),
});
