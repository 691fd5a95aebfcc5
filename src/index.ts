export { type Diagnostic, type Fault, Refusal } from "./core/errors.ts";
export type { EventOf, HarnessEvent, RunResult, Usage } from "./core/events.ts";
export type { Gate, GateDecision } from "./core/gate.ts";
export type { Finding, OpenFinding, Stage } from "./core/outcome.ts";
export type { Tool } from "./core/tool.ts";
export { createHarness, type Harness, type HarnessConfig, type Host, localHost } from "./run/harness.ts";
export type { HarnessResult } from "./run/harness-result.ts";
export type { RunOptions, ValidateOptions } from "./run/options.ts";
export {
  type LocalSkillInput,
  type RemoteSkillInput,
  type RemoteSkillOptions,
  type SkillGitAuth,
  type SkillInput,
  type SkillRiskLevel,
  skill,
} from "./skills/skill.ts";
