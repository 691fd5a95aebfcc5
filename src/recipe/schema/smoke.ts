import { z } from "zod";
import { actorName } from "./chain.ts";
import { flag, list, milliseconds, numeric, text } from "./fields.ts";
import { journeyStep } from "./journey.ts";

const url = z
  .string()
  .transform((value) => (value.includes("://") ? value.trim() : `http://${value.trim()}`))
  .refine((value) => /^https?:/i.test(value) && URL.canParse(value), "expected a URL, such as http://localhost:3000");

const expectations = z.strictObject({
  visibleText: list(text).default([]).describe("Text that the page must show."),
  selectors: list(text).default([]).describe("Selectors that must match."),
  status: numeric(z.number().int().min(100).max(599))
    .optional()
    .describe("The HTTP status, where it is not a success."),
  redirectsTo: text.optional().describe("The path that the route must end on."),
});

const fullRoute = z.strictObject({
  name: text.optional().describe("Names the route's findings. The default is its path."),
  path: text,
  as: actorName.optional().describe("The actor who opens the route and takes its steps. The default is the signer."),
  expect: expectations.prefault({}),
  assertions: expectations.prefault({}).describe("Another name for expect."),
  steps: list(journeyStep).default([]).describe("What to do on the page once it has loaded."),
});
const route = z.union([
  fullRoute,
  z
    .string()
    .regex(/^\//)
    .transform((path) => fullRoute.parse({ path })),
]);

export type WrittenRoute = z.output<typeof route>;

const routes = list(route).refine((all) => all.length > 0, "needs at least one route");

/** An increment's own routes. The server and the settings are the smoke file's. */
export const routesFile = z.strictObject({ routes });

export const smokeFile = z.strictObject({
  name: z.unknown().optional(),
  artifacts: z.unknown().optional(),
  server: z.strictObject({
    command: text.describe("Starts the app."),
    url: url.describe("Where the app listens, unless it prints another address."),
    timeoutMs: milliseconds.optional().describe("How long it may take to answer. The default is 120000."),
    readyTimeoutMs: milliseconds.optional().describe("Another name for timeoutMs."),
  }),
  defaults: z
    .strictObject({
      timeoutMs: milliseconds.default(30_000),
      hydrationTimeoutMs: milliseconds.default(60_000),
      minBodyTextLength: numeric(z.number().int().min(0)).default(20),
      failOnConsoleError: flag.optional(),
      requiresWallet: z.unknown().optional(),
      requiresSecrets: z.unknown().optional(),
    })
    .prefault({}),
  console: z
    .strictObject({ failOnError: flag.optional().describe("Another name for defaults.failOnConsoleError.") })
    .prefault({}),
  routes,
  forbidden: z
    .strictObject({ visibleText: list(text).default([]).describe("Text that no route may show.") })
    .prefault({}),
});
