import { readdir, readFile, realpath } from "node:fs/promises";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import { messageOf } from "../core/errors.ts";
import { ifMissing, isInside, relativePath } from "../core/files.ts";
import { listSome, slugify } from "../core/text.ts";
import { type AuditContext, auditedRisk, rankOf } from "./audit.ts";
import type { Pin } from "./cache.ts";
import { ENTRY, NOT_PART_OF_A_SKILL, readFolder } from "./files.ts";
import { type GitSource, webUrlOf } from "./git-source.ts";
import { describe, isFolderName, parseEntry, type ResolvedSkill } from "./metadata.ts";
import type { SkillRiskLevel } from "./skill.ts";

export interface RemoteRequest {
  source: GitSource;
  token?: string;
  /** Where in the repository to look. By default, where the URL points. */
  folders?: string[];
  /** Which of the skills there to take. By default, all that are not internal. */
  select?: readonly string[];
  /** The name that the index gives to the one skill there. */
  name?: string;
  maxRisk?: SkillRiskLevel;
  risks?: Record<string, SkillRiskLevel>;
}

interface Context extends AuditContext {
  warn(message: string): void;
}

interface Found {
  dir: string;
  name: string;
  /** What a selection may call it. */
  aliases: string[];
  internal: boolean;
}

const AT_ONCE = 8;

/** The skills that a request takes from a checked-out commit. Each one that cannot be had is a warning. */
export async function skillsIn(
  checkout: Pin & { dir: string },
  request: RemoteRequest,
  context: Context,
): Promise<ResolvedSkill[]> {
  const { source, select } = request;
  const leaveOut = (name: string, reason: string): [] => {
    context.warn(`The skill ${name} from ${source.url} is left out: ${reason}.`);
    return [];
  };
  const root = await realpath(checkout.dir);
  const found: Found[] = [];
  for (const folder of request.folders ?? [checkout.folder]) {
    const start = await realpath(join(root, folder)).catch(ifMissing);
    const dirs = start && isInside(root, start) ? await skillFolders(start, start === root && !request.name) : [];
    for (const dir of dirs) found.push(await identify(dir, dir === root ? repositoryName(source) : basename(dir)));
  }
  const named = (wanted: string): Found[] => {
    const match =
      found.find(({ name }) => name === wanted) ??
      found.find(({ aliases }) => aliases.includes(slugify(wanted, wanted)));
    return match
      ? [match]
      : leaveOut(
          wanted,
          `the source has only ${
            listSome(
              found.map(({ name }) => name),
              12,
            ) || "other files"
          }`,
        );
  };
  const all = request.name ? found.slice(0, 1) : found.filter(({ internal }) => !internal);
  // Repositories often keep a copy of each skill for each agent.
  const chosen = (select?.flatMap(named) ?? all).filter(
    ({ name }, at, list) => list.findIndex((other) => other.name === name) === at,
  );
  if (!select && chosen.length === 0) {
    if (request.name) return leaveOut(request.name, `there is no ${ENTRY} in ${request.folders?.[0]}`);
    context.warn(`No skill was found in ${source.url}.`);
  }

  async function load({ dir, name, aliases }: Found): Promise<ResolvedSkill[]> {
    const own = Object.entries(request.risks ?? {}).find(([key]) => aliases.includes(slugify(key, key)))?.[1];
    const limit = own ?? request.maxRisk;
    const risk = limit && (await auditedRisk(source, aliases[0] ?? name, context));
    if (risk && rankOf(risk) > rankOf(limit)) throw new Error(`its risk is ${risk}, and at most ${limit} is allowed`);
    const files = await readFolder(dir, (link) => {
      context.warn(`${relativePath(root, join(dir, link))} in ${source.url} links out of its skill, and is left out.`);
    });
    return [{ ...describe(files, { name: request.name ?? name }), source: source.url, sha: checkout.sha, risk }];
  }

  const limited = pLimit(AT_ONCE);
  const loading = chosen.map((one) =>
    limited(load, one).catch((error) => leaveOut(request.name ?? one.name, messageOf(error))),
  );
  return (await Promise.all(loading)).flat();
}

const repositoryName = (source: GitSource): string => basename(webUrlOf(source).pathname, ".git");

/** What is below a skill belongs to that skill. Only the repository's root can be one and hold others. */
async function skillFolders(dir: string, isRoot: boolean): Promise<string[]> {
  const entries = (await readdir(dir, { withFileTypes: true }).catch(ifMissing)) ?? [];
  const own = entries.some((entry) => entry.name === ENTRY && entry.isFile()) ? [dir] : [];
  if (own.length > 0 && !isRoot) return own;
  const names = entries
    .filter((entry) => entry.isDirectory() && !NOT_PART_OF_A_SKILL.has(entry.name))
    .map(({ name }) => name);
  const hiddenLast = names.sort().sort((a, b) => Number(a.startsWith(".")) - Number(b.startsWith(".")));
  return [...own, ...(await Promise.all(hiddenLast.map((name) => skillFolders(join(dir, name), false)))).flat()];
}

/** A frontmatter name that is really a title, such as "Quality Gates", gives way to the folder's. */
async function identify(dir: string, folder: string): Promise<Found> {
  // A broken entry is reported when it is loaded, so only if it was asked for.
  const entry = await readFile(join(dir, ENTRY))
    .then(parseEntry)
    .catch(() => undefined);
  const title = entry?.fields.name ?? folder;
  return {
    dir,
    name: isFolderName(title) ? title : folder,
    aliases: [title, folder].map((alias) => slugify(alias, alias)),
    internal: entry?.fields.metadata?.internal === true,
  };
}
