import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import { createSupervisor } from "../process/supervisor.ts";
import { RISK_LEVELS, riskLevel } from "../recipe/schema/skills.ts";
import { checkOut, type Pin, sourceKey } from "./cache.ts";
import { type Catalog, isLocalPath, openCatalog } from "./catalog.ts";
import { parseGitSource } from "./git-source.ts";
import { readLocalSkill } from "./local.ts";
import type { ResolvedSkill } from "./metadata.ts";
import { type RemoteRequest, skillsIn } from "./remote.ts";
import { type SkillSettings, tokensOf } from "./settings.ts";
import type { LocalSkillInput, SkillInput, SkillRiskLevel } from "./skill.ts";

/** Where `init` leaves copies of named skills, for use when their source is out of reach. */
export const VENDOR_FOLDER = ".harness/skills";

export interface ResolveContext {
  env: Environment;
  /** What git inherits. By default, `env`. */
  childEnv?: Environment;
  /** The commits that an earlier part of the same run used. New ones are added. */
  pins?: Record<string, Pin>;
  signal?: AbortSignal;
}

/** Reads the local skills and checks every other entry, with no network. A mistake throws a `Refusal`. */
export async function planSkills(
  settings: SkillSettings,
  env: Environment,
): Promise<{ local: ResolvedSkill[]; remote: RemoteRequest[] }> {
  const inputs = [...new Set(settings.skills)];
  const maxRisk = gate(settings.skillMaxRisk);
  if (inputs.length === 0 && !settings.withDefaultSet) return { local: [], remote: [] };
  const catalog = await openCatalog(settings.root, env);
  const requests = [
    ...inputs.map((input) => requestFor(input, catalog)),
    ...(settings.withDefaultSet ? [catalog.defaultSet()] : []),
  ];
  const local = await Promise.all(
    requests.flatMap((one) => ("source" in one ? [] : readLocalSkill(one, settings.root))),
  );
  const twice = local.find(({ name }, at) => local.findIndex((other) => other.name === name) < at);
  if (twice) throw new Refusal(`Two skills are named "${twice.name}". Remove one, or give it another name.`);
  return {
    local,
    remote: requests.flatMap((one) => ("source" in one ? { ...one, maxRisk: one.maxRisk ?? maxRisk } : [])),
  };
}

function requestFor(input: SkillInput, catalog: Catalog): LocalSkillInput | RemoteRequest {
  if (typeof input === "string") {
    if (isLocalPath(input)) return { path: input };
    return /[/:]/.test(input) ? { source: parseGitSource(input) } : catalog.find(input);
  }
  if (!("source" in input)) {
    return input.name && input.path === undefined && !input.files ? catalog.find(input.name) : input;
  }
  const risks = Object.entries(input.skillRisk ?? {}).map(([name, level]) => [name, gate(level)]);
  return {
    source: parseGitSource(input.source, input.ref),
    token: input.auth?.token,
    select: input.skills,
    maxRisk: gate(input.skillMaxRisk),
    risks: Object.fromEntries(risks),
  };
}

/** A misspelt gate must not be an open one. */
function gate(level: string | undefined): SkillRiskLevel | undefined {
  const parsed = riskLevel.optional().safeParse(level);
  if (!parsed.success) throw new Refusal(`"${level}" is not a skill risk level. Use one of ${RISK_LEVELS.join(", ")}.`);
  return parsed.data;
}

/** The one resolver behind recipes, the library, `skills` and `init`. */
export async function resolveSkills(
  settings: SkillSettings,
  { env, childEnv = env, pins = {}, signal }: ResolveContext,
): Promise<{ skills: ResolvedSkill[]; warnings: string[] }> {
  const { local, remote } = await planSkills(settings, env);
  if (remote.length === 0) return { skills: local, warnings: [] };
  const supervisor = createSupervisor({ env: childEnv, secretNames: [] });
  for (const token of tokensOf(settings)) supervisor.addSecret(token);
  const warnings = new Set<string>();
  const warn = (message: string): void => void warnings.add(supervisor.redact(message));
  const context = { env, supervisor, pins, signal, warn, oidcToken: settings.skillOidcToken };
  const checkouts = new Map<string, ReturnType<typeof checkOut>>();

  async function load(request: RemoteRequest): Promise<ResolvedSkill[]> {
    const { source, token, name, maxRisk } = request;
    const key = sourceKey(source) + token;
    const checkout = checkouts.get(key) ?? checkOut(source, token, context);
    checkouts.set(key, checkout);
    try {
      return await skillsIn(await checkout, request, context);
    } catch (error) {
      const vendored = join(settings.root, VENDOR_FOLDER, name ?? "");
      const standsIn = name !== undefined && !maxRisk && existsSync(vendored);
      const outcome = standsIn ? `using the copies in ${VENDOR_FOLDER}` : "going on without its skills";
      warn(`Could not fetch ${source.url}, so ${outcome}: ${messageOf(error)}`);
      return standsIn ? [await readLocalSkill({ path: vendored, name }, settings.root)] : [];
    }
  }

  const fetched = await Promise.all(remote.map(load)).finally(() => supervisor.close());
  signal?.throwIfAborted();
  const byName = new Map<string, ResolvedSkill>();
  for (const skill of [...local, ...fetched.flat()]) {
    const first = byName.get(skill.name.toLowerCase());
    if (!first) byName.set(skill.name.toLowerCase(), skill);
    else if (first.sha !== skill.sha)
      warn(`The skill ${skill.name} from ${skill.source} is left out: ${first.source} has that name.`);
  }
  return { skills: [...byName.values()], warnings: [...warnings] };
}
