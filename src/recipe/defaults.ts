import type { AgentName } from "../agents/registry.ts";
import { managerNamedBy, PACKAGE_MANAGERS } from "./project.ts";
import type { Spec } from "./schema/spec.ts";
import type { Command, Project, SecretPattern } from "./types.ts";

export const DEFAULT_RECIPE = ".harness/spec.yaml";

export const DEFAULTS = {
  prd: ".harness/prd.md",
  static: ".harness/validators/static.json",
  commands: ".harness/validators/yarn.json",
  maxAttempts: 3,
};

export const DEFAULT_SECRET_PATTERNS: SecretPattern[] = [
  {
    name: "private-key-assignment",
    pattern: String.raw`(PRIVATE_KEY|OPERATOR_KEY|HEDERA_OPERATOR_PRIVATE_KEY)\s*=\s*(0x)?[0-9a-fA-F]{32,}`,
    allowIn: [],
  },
];

export function defaultAgent(schemaVersion: number): AgentName {
  return schemaVersion === 3 ? "claude" : "cursor";
}

export function baselineOf(spec: Spec): Command[] {
  return (spec.baseline ?? spec.extend?.baseline)?.commands ?? [];
}

/** What the recipe says of the project outranks what was detected, and so does the install command that it runs. */
export function projectOf(spec: Spec, detected: Project): Project {
  const { packageManager, workspaces = detected.workspaces } = spec.constraints;
  const installer = managerNamedBy(baselineOf(spec).find(({ name }) => name === "install")?.command);
  const manager = packageManager ? managerNamedBy(packageManager) : (installer ?? detected.packageManager);
  return { ...detected, packageManager: manager, workspaces };
}

export function envFiles({ workspaces }: Project): string[] {
  return [".env", ...workspaces.map((folder) => `${folder.replace(/\/$/, "")}/.env`)];
}

export function otherManagersCommands({ packageManager }: Project): string[] {
  // Bun is a runtime too, which the scripts of any project may call.
  const others = packageManager ? PACKAGE_MANAGERS.filter((each) => each !== packageManager && each !== "bun") : [];
  return others.flatMap((manager) => [`${manager} install`, `${manager} run`]);
}
