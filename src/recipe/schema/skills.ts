import { z } from "zod";
import { list, path, text } from "./fields.ts";

export const RISK_LEVELS = ["NONE", "LOW", "MEDIUM", "HIGH", "CRITICAL"] as const;

export const riskLevel = z.preprocess(
  (value) => (typeof value === "string" ? value.trim().toUpperCase() : value),
  z.enum(RISK_LEVELS),
);

/** `GIT_TOKEN`, also when written `$GIT_TOKEN`. Capitals only, so that a pasted token is never echoed as a name. */
const variable = z
  .string()
  .regex(
    /^(\$\{?)?[A-Z_][A-Z0-9_]*\}?$/,
    "must name an environment variable, such as GIT_TOKEN, and not hold the token",
  )
  .transform((name) => name.replace(/[${}]/g, ""));

const auth = z
  .strictObject({ type: z.literal("bearer").optional(), tokenEnv: variable.optional(), token: variable.optional() })
  .refine((keys) => keys.tokenEnv ?? keys.token, "needs tokenEnv, the name of the variable that holds the token");

const REMOTE_KEYS = ["ref", "skills", "skillMaxRisk", "skillRisk", "auth"] as const;
const LOCAL_KEYS = ["path", "name", "description", "harnessDir", "files"] as const;

const skillObject = z
  .strictObject({
    source: text.optional(),
    ref: text.optional(),
    skills: list(text).optional(),
    skillMaxRisk: riskLevel.optional(),
    skillRisk: z.record(z.string(), riskLevel).optional(),
    auth: auth.optional(),
    path: path.optional(),
    name: text.optional(),
    description: text.optional(),
    harnessDir: path.optional(),
    files: z.record(z.string(), z.string()).optional(),
  })
  .superRefine((keys, context) => {
    const misplaced = (keys.source ? LOCAL_KEYS : REMOTE_KEYS).filter((key) => keys[key] !== undefined);
    const message = keys.source ? "does not go with source" : "needs source, a git URL";
    for (const key of misplaced) context.addIssue({ code: "custom", path: [key], message });
    if (!(keys.source ?? keys.path ?? keys.files ?? keys.name)) {
      context.addIssue({ code: "custom", message: "a skill needs source, path, files or name" });
    }
  });

/** The top-level recipe keys that concern skills. Each token key holds a variable's name, with or without `Env`. */
export const skillKeys = z.object({
  skills: list(z.union([text, skillObject])).optional(),
  skillMaxRisk: riskLevel.optional(),
  skillOidcTokenEnv: variable.optional(),
  skillOidcToken: variable.optional(),
});
export type SkillsConfig = z.output<typeof skillKeys>;

/** The variables that hold tokens for skills, which no child process may inherit. */
export function skillSecretNames(config: SkillsConfig): string[] {
  const ofSources = (config.skills ?? []).flatMap((entry) =>
    typeof entry === "string" ? [] : [entry.auth?.tokenEnv, entry.auth?.token],
  );
  const names = ["LITTLE_SKILLS_GIT_TOKEN", config.skillOidcTokenEnv, config.skillOidcToken, ...ofSources];
  return names.filter((name) => name !== undefined);
}
