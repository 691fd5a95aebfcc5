import type { AgentName } from "../agents/registry.ts";
import type { SandboxMode } from "../core/events.ts";
import type { Step } from "../core/step.ts";
import type { ChainConfig } from "./schema/chain.ts";
import type { GovernanceConfig } from "./schema/governance.ts";
import type { JourneyStep } from "./schema/journey.ts";
import type { Service } from "./schema/services.ts";
import type { SkillsConfig } from "./schema/skills.ts";

/** In the order in which they take over from one that is out of quota. */
export type AgentList = [AgentName, ...AgentName[]];

export interface Command {
  /** Unique within its list. */
  name: string;
  command: string;
  timeoutMs: number;
  /** What it must print: literal text, and regular expressions. */
  expectOutput?: { contains: string[]; matches: string[] };
  /** A plan's verify line as its author wrote it. Such a command runs in bash, with the project's tools on PATH. */
  written?: string;
  /** The new tests that it needs to fail, each as its words. With any, it holds for its own step and no later one. */
  mustFail?: string[][];
  /** Why it does not run in this step. */
  deferred?: string;
}

/** A custom agent's command line. */
export interface CommandBlock {
  /** It is spoken to over the Agent Client Protocol. */
  speaksAcp?: boolean;
  command: string;
  args: string[];
  env: Record<string, string>;
  timeoutMs?: number;
}

export interface SecretPattern {
  name: string;
  pattern: string;
  allowIn: string[];
}

/** Paths are literal and relative to the workspace. */
export interface StaticChecks {
  /** `origin` decides the finding's id. */
  required: { path: string; origin: "recipe" | "static" }[];
  forbidden: { path: string; origin: "recipe" | "static" | "secretScan" }[];
  /** Paths or globs that the agent must not change. */
  unchanged: string[];
  json: { file: string; path: string; equals: unknown }[];
  text: { file: string; contains: string[]; notContains: string[]; matches: string[] }[];
  secretPatterns: SecretPattern[];
}

export interface Route {
  /** Unique. It defaults to the path. */
  name: string;
  path: string;
  visibleText: string[];
  selectors: string[];
  /** The status, and the path after redirects, where the smoke file expects something unusual. */
  status?: number;
  redirectsTo?: string;
  steps: JourneyStep[];
}

export interface Server {
  command: string;
  url: string;
  timeoutMs: number;
}

export interface Smoke {
  path: string;
  /** The smoke file's and the first increment's. */
  routes: Route[];
  timeoutMs: number;
  hydrationTimeoutMs: number;
  minBodyTextLength: number;
  failOnConsoleError: boolean;
  forbiddenText: string[];
}

export interface Assertion {
  id: string;
  statement: string;
  howToVerify?: string;
  severity?: string;
  route?: string;
  journey?: string;
  walletRequired: boolean;
  executableWithTestSigner: boolean;
  /** The assertion as written, free-form keys included. */
  source: Record<string, unknown>;
}

export interface Contract {
  path?: string;
  assertions: Assertion[];
  /** The file's other top-level keys, which are meant for the evaluator. */
  notes: Record<string, unknown>;
}

/** What was detected in the workspace, overridden by the recipe's `constraints`. */
export interface Project {
  packageManager?: "yarn" | "npm" | "pnpm" | "bun";
  /** Workspace folders, relative to the workspace. */
  workspaces: string[];
  /** The root package's scripts. */
  scripts: Record<string, string>;
}

/** Every accepted format, with defaults filled in. Paths are absolute unless said otherwise. */
export interface Recipe {
  schemaVersion: 1 | 2 | 3;
  name: string;
  slug: string;
  description?: string;
  path: string;
  /** The project root, which the recipe's own paths are relative to. */
  root: string;
  /** Every file that was read to make this recipe. The agent's edits to them, or to `.harness/`, are dropped. */
  files: string[];
  /** The `prd` list. Empty when a plan or a governance file gives the work. */
  increments: Step[];
  /** The top-level contract, when it is one file. Increments already carry it; it is here for a plan's steps. */
  contract?: Contract;
  agents: AgentList;
  generator?: CommandBlock;
  /** Present when EVALUATE is on. */
  evaluator?: { command?: CommandBlock; agents?: AgentList };
  maxAttempts: number;
  baseline: Command[];
  commands: Command[];
  static: StaticChecks;
  /** Present whenever SMOKE or EVALUATE is on, except in a governed project with no web app. */
  server?: Server;
  smoke?: Smoke;
  /** What the agent may do that is otherwise a finding: script names, and test paths or globs. `*` allows all. */
  allow: { scriptChanges: string[]; testRemovals: string[] };
  sandbox: SandboxMode;
  /** What the workspaces get beyond the commit: ignored files by pattern, and secret variables for the agent. */
  workspace: { include: string[]; agentEnv: string[] };
  /** Values may hold the address of a service, which is known only once it has a port. */
  env: Record<string, string>;
  services: Service[];
  project: Project;
  forbiddenWorkspaces: string[];
  /** From the recipe and the commands file. */
  forbiddenCommands: string[];
  templateMetadata: Record<string, unknown>;
  /** The text of each `.harness/prompts/<name>.md`, by name. */
  promptOverrides: Record<string, string>;
  skills: SkillsConfig;
  /** `writtenNetwork` is the recipe's own, where a flag or the environment has named another. */
  chain?: ChainConfig & { writtenNetwork?: ChainConfig["network"] };
  /** The variable that holds the operator's key, also when the chain block is off. */
  secretNames: string[];
  governance: GovernanceConfig;
}
