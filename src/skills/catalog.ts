import { isAbsolute, join, posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { Refusal } from "../core/errors.ts";
import { packageFile } from "../core/package-root.ts";
import type { Environment } from "../core/session.ts";
import { readDocument } from "../recipe/document.ts";
import { path, text } from "../recipe/schema/fields.ts";
import { nearest } from "../recipe/unknown-keys.ts";
import { ENTRY } from "./files.ts";
import { type GitSource, isGitUrl, parseGitSource } from "./git-source.ts";
import type { RemoteRequest } from "./remote.ts";
import type { LocalSkillInput } from "./skill.ts";

const INDEX_FILE = "skills-index.json";
/** Every skill in these plugins of the default repository is given to a schema 3 recipe that lists none. */
const DEFAULT_PLUGINS = ["dev-intelligence", "native-services-js", "system-contracts", "cross-chain"];

const origin = z.object({ repo: text.optional(), ref: text.optional() });
const indexSchema = z.object({ defaults: origin.default({}), skills: z.array(origin.extend({ name: text, path })) });
type Index = z.output<typeof indexSchema>;

export interface Catalog {
  find(name: string): LocalSkillInput | RemoteRequest;
  defaultSet(): RemoteRequest;
}

export const isLocalPath = (value: string): boolean => /^\.{1,2}([/\\]|$)/.test(value) || isAbsolute(value);

/** The bundled index, overridden name by name by the project's. */
export async function openCatalog(root: string, env: Environment): Promise<Catalog> {
  const [bundled, own] = [
    await readIndex(packageFile(INDEX_FILE), root),
    await readIndex(join(root, INDEX_FILE), root),
  ];
  const entries = new Map(
    [bundled, own].flatMap(({ defaults, skills }) =>
      skills.map((entry) => [entry.name, { ...entry, defaults }] as const),
    ),
  );

  function sourceOf(entry: Index["defaults"], defaults: Index["defaults"]): GitSource {
    const shared = env.HARNESS_SKILLS_REPO || defaults.repo;
    const repo = entry.repo ?? shared ?? bundled.defaults.repo ?? "";
    // Another repository need not have the bundled one's branch, so its own default serves.
    const sharedRef = env.HARNESS_SKILLS_REF || (env.HARNESS_SKILLS_REPO ? undefined : defaults.ref);
    const ref = entry.ref ?? (entry.repo ? own.defaults.ref : sharedRef);
    return parseGitSource(isGitUrl(repo) ? repo : pathToFileURL(resolve(root, repo)).href, ref);
  }

  return {
    find(name) {
      const entry = entries.get(name);
      if (!entry) {
        const guess = nearest(name, [...entries.keys()]);
        const hint = guess ? `Did you mean "${guess}"?` : `It has ${[...entries.keys()].join(", ")}.`;
        throw new Refusal(`No skill is named "${name}" in ${INDEX_FILE}. ${hint} A local path starts with ./`);
      }
      if (isLocalPath(entry.path)) return { path: entry.path, name };
      const folder = posix.basename(entry.path) === ENTRY ? posix.dirname(entry.path) : entry.path;
      return { source: sourceOf(entry, entry.defaults), folders: [folder], name };
    },
    defaultSet: () => ({
      source: sourceOf({}, bundled.defaults),
      folders: DEFAULT_PLUGINS.map((plugin) => `plugins/${plugin}/skills`),
    }),
  };
}

async function readIndex(file: string, root: string): Promise<Index> {
  const document = await readDocument(file, indexSchema, root);
  const names = new Set<string>();
  for (const [at, { name }] of document?.value?.skills?.entries() ?? []) {
    if (names.has(name)) document?.report(["skills", at, "name"], `"${name}" is listed twice`);
    names.add(name);
  }
  const errors = document?.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  if (errors.length > 0) throw new Refusal(`${INDEX_FILE} is not a valid skills index.`, errors);
  return document?.value ?? { defaults: {}, skills: [] };
}
