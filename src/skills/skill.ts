export type SkillRiskLevel = "NONE" | "LOW" | "MEDIUM" | "HIGH" | "CRITICAL";

export interface SkillGitAuth {
  type: "bearer";
  token: string | undefined;
}

export interface RemoteSkillOptions {
  /** A branch, tag or full commit SHA. It overrides one in the URL. */
  ref?: string;
  /** The skills to take, by name. By default, all that are not marked internal. */
  skills?: readonly string[];
  /** The highest audited risk to accept from this source. */
  skillMaxRisk?: SkillRiskLevel;
  /** The same, for single skills. */
  skillRisk?: Record<string, SkillRiskLevel>;
  auth?: SkillGitAuth;
}

export interface RemoteSkillInput extends RemoteSkillOptions {
  /** A git URL. */
  source: string;
}

export interface LocalSkillInput {
  /** A folder that holds SKILL.md, relative to the project root. */
  path?: string;
  name?: string;
  description?: string;
  /** Where to stage the skill, relative to the workspace. By default, `.agents/skills/<name>`. */
  harnessDir?: string;
  /** Contents by path inside the skill, laid over those of `path`. */
  files?: Record<string, string | Uint8Array>;
}

/** A string is a name in the skills index, a local path or a git URL. */
export type SkillInput = string | RemoteSkillInput | LocalSkillInput;

/** A reference to a skill. Nothing is read or fetched until a run starts. */
export function skill(input: string, options?: RemoteSkillOptions): SkillInput;
export function skill(input: SkillInput): SkillInput;
export function skill(input: SkillInput, options: RemoteSkillOptions = {}): SkillInput {
  return typeof input === "string" && Object.keys(options).length > 0 ? { source: input, ...options } : input;
}
