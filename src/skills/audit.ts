import { z } from "zod";
import type { Environment } from "../core/session.ts";
import { RISK_LEVELS } from "../recipe/schema/skills.ts";
import { canCarryToken } from "./auth.ts";
import { type GitSource, webUrlOf } from "./git-source.ts";
import type { SkillRiskLevel } from "./skill.ts";

export interface AuditContext {
  env: Environment;
  oidcToken?: string;
  signal?: AbortSignal;
}

const SERVICE = "https://skills.sh/api/v1/skills/audit";
const TIMEOUT_MS = 10_000;
const answerSchema = z.object({
  audits: z.array(z.object({ status: z.string().nullish(), riskLevel: z.string().nullish() })),
});
/** One provider says `SAFE`, and some give a status with no level. */
const SYNONYMS = new Map(Object.entries({ SAFE: "NONE", PASS: "NONE", WARN: "MEDIUM", FAIL: "HIGH" }));

export const rankOf = (level: string): number => (RISK_LEVELS as readonly string[]).indexOf(level);

/** The highest risk that any provider reports. It throws, with the reason, if that cannot be learned. */
export async function auditedRisk(source: GitSource, skill: string, context: AuditContext): Promise<SkillRiskLevel> {
  const { hostname, pathname } = webUrlOf(source);
  const ownService = context.env.HARNESS_SKILLS_AUDIT_URL;
  // The service knows repositories by their GitHub names. The same name on another host is another repository.
  if (hostname !== "github.com" && !ownService) throw new Error("only sources on GitHub are audited");
  const repository = pathname
    .replace(/(\.git)?\/?$/, "")
    .split("/")
    .slice(-2);
  const url = new URL([(ownService || SERVICE).replace(/\/$/, ""), ...repository, encodeURIComponent(skill)].join("/"));
  const response = await fetch(url, {
    headers: context.oidcToken && canCarryToken(url) ? { authorization: `Bearer ${context.oidcToken}` } : {},
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(context.signal ? [context.signal] : [])]),
  }).catch(() => {
    throw new Error(`${url.host} did not answer`);
  });
  const answer = answerSchema.safeParse(await response.json().catch(() => undefined)).data;
  if (response.status === 404 || answer?.audits.length === 0) throw new Error("it has not been audited");
  if (!response.ok)
    throw new Error(
      `${url.host} answered ${response.status}${context.oidcToken ? "" : ", and skillOidcToken is not set"}`,
    );
  const ranks = answer?.audits.map(({ status, riskLevel }) => {
    const level = (riskLevel ?? status ?? "").toUpperCase();
    return rankOf(SYNONYMS.get(level) ?? level);
  });
  const risk = ranks && !ranks.includes(-1) ? RISK_LEVELS[Math.max(...ranks)] : undefined;
  if (!risk) throw new Error(`the answer of ${url.host} could not be understood`);
  return risk;
}
