import type { Environment } from "../core/session.ts";
import type { Recipe } from "../recipe/types.ts";
import type { SkillInput, SkillRiskLevel } from "./skill.ts";

/** What a caller of the library adds to the recipe's skills. */
export interface SkillOptions {
  skills?: readonly SkillInput[];
  skillMaxRisk?: SkillRiskLevel;
  skillOidcToken?: string;
}

export interface SkillSettings extends SkillOptions {
  /** The folder that local paths and the project's index are relative to. */
  root: string;
  withDefaultSet?: boolean;
}

/** The recipe's skills and then the caller's, with each token read from its variable. */
export function skillSettings(recipe: Recipe, env: Environment, extra: SkillOptions = {}): SkillSettings {
  const config = recipe.skills;
  const read = (variable: string | undefined): string | undefined => (variable ? env[variable] : undefined);
  const listed = (config.skills ?? []).map((entry): SkillInput => {
    if (typeof entry === "string" || !entry.source) return entry;
    const token = read(entry.auth?.tokenEnv ?? entry.auth?.token);
    return { ...entry, source: entry.source, auth: { type: "bearer", token } };
  });
  return {
    root: recipe.root,
    withDefaultSet: recipe.schemaVersion === 3 && config.skills === undefined,
    skills: [...listed, ...(extra.skills ?? [])],
    skillMaxRisk: extra.skillMaxRisk ?? ((env.HARNESS_SKILL_MAX_RISK as SkillRiskLevel) || config.skillMaxRisk),
    skillOidcToken: extra.skillOidcToken ?? read(config.skillOidcTokenEnv ?? config.skillOidcToken),
  };
}

export function tokensOf({ skills = [], skillOidcToken }: SkillOptions): string[] {
  const ofSources = skills.map((input) =>
    typeof input === "object" && "source" in input ? input.auth?.token : undefined,
  );
  return [skillOidcToken, ...ofSources].flatMap((token) => token || []);
}

/** A caller passes tokens by value. These are the variables that it took them from, which no child may inherit. */
export function tokenVariables(options: SkillOptions, env: Environment): string[] {
  const tokens = tokensOf(options);
  return Object.keys(env).filter((name) => tokens.includes(env[name] ?? ""));
}
