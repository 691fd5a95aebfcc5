import { z } from "zod";
import { AGENT_NAMES } from "../../agents/registry.ts";
import { chainValidation } from "./chain.ts";
import { command } from "./commands.ts";
import { anyText, flag, list, milliseconds, numeric, path, positiveInteger, text, unquoteFlag } from "./fields.ts";
import { governanceKeys } from "./governance.ts";
import { serviceKeys } from "./services.ts";
import { skillKeys } from "./skills.ts";
import { paths, secretScan } from "./static.ts";

const agentName = z.preprocess(
  (name) => (typeof name === "string" ? name.trim().toLowerCase() : name),
  z.enum(AGENT_NAMES),
);
const agents = list(agentName);

const agentBlock = z.strictObject({
  provider: z.unknown().optional().describe("acp: it speaks the Agent Client Protocol."),
  command: text.describe("The program. It runs with no shell."),
  args: list(anyText).default([]).describe("{prompt} and {workspace} are filled in."),
  env: z.record(z.string(), anyText).default({}),
  timeoutMs: milliseconds.optional(),
});

const validator = z.union([
  agentBlock.partial({ command: true }).extend({
    enabled: flag.default(true),
    agent: agents.optional().describe("The evaluator, if it is not the recipe's agent."),
  }),
  flag.transform((enabled) => ({
    enabled,
    agent: undefined,
    command: undefined,
    args: [],
    env: {},
    timeoutMs: undefined,
  })),
]);

const increment = z.union([
  z.strictObject({
    path: path.describe("The brief."),
    static: path.optional(),
    commands: path.optional(),
    routes: path.optional().describe("A file of smoke routes."),
    contract: path.optional(),
    eval: path.optional().describe("Another name for contract."),
  }),
  path,
]);

const baseline = z.strictObject({ commands: list(command).describe("One of them must be named install.") });

const allowance = z.union([z.boolean().transform((all) => (all ? ["*"] : [])), paths]).default([]);

/** Of a chain block that is off, only the name of the key's variable is read, since the key stays a secret. */
const switchedOff = z.object({
  enabled: z.preprocess(unquoteFlag, z.literal(false)),
  operator: z.object({ privateKeyEnv: z.string() }).optional().catch(undefined),
});

/** Each key stands alone, so that one bad key does not hide the problems of the others. */
export const specFile = z.strictObject({
  schemaVersion: numeric(
    z.number().int().min(1).max(3, "this release reads schemas 1 to 3. Use one of those, or upgrade hedera-harness"),
  ).default(1),
  name: text.optional().describe("Names the run branch."),
  description: anyText.optional(),
  prd: list(increment).optional().describe("The brief, or a list of increments. The default is .harness/prd.md."),
  contract: list(path)
    .optional()
    .describe("The assertions that the evaluator grades: one file, or one for each increment."),
  eval: list(path).optional().describe("Another name for contract."),
  agent: agents
    .optional()
    .describe("The default is cursor, or claude in schema 3. In a list, each is the fallback of the one before."),
  generator: agentBlock.optional().describe("A command line to use in place of the agent's."),
  validator: validator.optional().describe("Turns EVALUATE on."),
  maxAttempts: positiveInteger
    .optional()
    .describe("Attempts for each increment, counting the first. The default is 3."),
  baseline: baseline.optional().describe("Commands that must pass before the agent starts."),
  extend: z.strictObject({ baseline: baseline.optional() }).optional().meta({ deprecated: true }),
  validators: z
    .strictObject({
      static: path.optional().describe("The default is .harness/validators/static.json."),
      commands: path.optional().describe("The default is .harness/validators/yarn.json."),
      playwright: path.optional().describe("The smoke file. It turns SMOKE on."),
    })
    .prefault({}),
  requiredFiles: paths.default([]),
  forbiddenFiles: paths.optional().describe("The default is .env, in the root and in each workspace."),
  unchangedFiles: paths.default([]).describe("Paths or globs that the agent must not change."),
  secretScan: secretScan.prefault({}),
  allow: z
    .strictObject({
      scriptChanges: allowance.describe(
        "Package scripts and script files that the agent may change without your approval.",
      ),
      testRemovals: allowance.describe(
        "Tests that the agent may change or delete without your approval, as paths or globs.",
      ),
    })
    .prefault({}),
  sandbox: z
    .preprocess(
      (value) => (typeof value === "string" ? unquoteFlag(value.trim().toLowerCase()) : value),
      z.literal([true, false, "strict"], "use true, false or strict"),
    )
    .default(true)
    .describe(
      "Confines the agent and the checks, on Linux. With strict they write only to their workspace and to caches.",
    ),
  workspace: z
    .strictObject({
      include: list(path)
        .default([])
        .describe("Ignored files that the agent and the checks need, as in .gitignore, or folders such as ../lib."),
      agentEnv: list(text).default([]).describe("Variables whose values the agent's env files keep."),
    })
    .prefault({}),
  constraints: z
    .strictObject({
      packageManager: text.optional().describe("Such as yarn@3.2.3. By default it is detected."),
      workspaces: paths.optional().describe("By default they are detected."),
      forbiddenWorkspaces: paths.default([]),
      forbiddenCommands: list(text).optional().describe("The default forbids the other package managers."),
    })
    .prefault({}),
  templateMetadata: z.record(z.string(), z.unknown()).default({}),
  chainValidation: z
    .union([switchedOff, z.literal(false).transform(() => undefined), chainValidation])
    .optional()
    .describe("Gives the checks a funded test account."),
  logging: z.unknown().optional().meta({ deprecated: true }),
  seed: z.unknown().optional().meta({ deprecated: true }),
  ...serviceKeys.shape,
  ...skillKeys.shape,
  ...governanceKeys.shape,
});

/** A feature says what to build. Every other setting is the project's. */
export const featureFile = specFile.pick({ name: true, description: true, prd: true }).required({ prd: true });

export type Spec = z.output<typeof specFile>;
