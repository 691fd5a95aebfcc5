import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { cacheFolder, readState, removeFolder, writeState } from "../core/files.ts";
import type { Environment } from "../core/session.ts";
import { oneLine, sha256 } from "../core/text.ts";
import type { Supervisor } from "../process/types.ts";
import { type Access, accessesTo, configVariables } from "./auth.ts";
import type { GitSource } from "./git-source.ts";

/** What a source came to: a commit, and the folder in it that the URL named. */
export interface Pin {
  sha: string;
  folder: string;
}

export interface FetchContext {
  env: Environment;
  /** Runs git. It must let tokens through, which a run's own supervisor does not. */
  supervisor: Supervisor;
  /** By source. What is here is not looked up again, and what is looked up is added. */
  pins: Record<string, Pin>;
  warn(message: string): void;
  signal?: AbortSignal;
}

const SHA = /^[0-9a-f]{40}$/i;
const LOOKUP_MS = 8_000;
const FETCH_MS = 120_000;
const QUIET_GIT = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", GIT_LFS_SKIP_SMUDGE: "1", LC_ALL: "C" };
/** Traces would record the token, and the others would point git at the user's repository. */
const UNWANTED_VARIABLE = /^GIT_(TRACE|CURL_VERBOSE|DIR$|WORK_TREE$|INDEX_FILE$)/;

export const sourceKey = ({ url, ref, treePath }: GitSource): string => JSON.stringify([url, ref, treePath]);

function cacheDir(env: Environment): string {
  return env.HARNESS_SKILLS_CACHE || join(cacheFolder(env), "skills");
}

/** The files of the source's commit, from the cache if they are there. */
export async function checkOut(
  source: GitSource,
  token: string | undefined,
  context: FetchContext,
): Promise<Pin & { dir: string }> {
  const cache = cacheDir(context.env);
  const key = sourceKey(source);
  const lastSeen = join(cache, "refs", `${sha256(key)}.json`);
  const accesses = accessesTo(source, token, context.env);
  await mkdir(cache, { recursive: true, mode: 0o700 });
  let pin = context.pins[key] ?? pinnedBy(source);
  try {
    pin ??= await firstToWork(accesses, (access) => lookUp(source, access, cache, context));
  } catch (error) {
    pin = await readState<Pin>(lastSeen);
    if (!pin || !existsSync(join(cache, pin.sha))) throw error;
    context.warn(`Using the cached commit ${pin.sha.slice(0, 12)} of ${source.url}: ${messageOf(error)}`);
  }
  const { sha } = pin;
  if (!existsSync(join(cache, sha))) await firstToWork(accesses, (access) => download(sha, access, cache, context));
  if (!context.pins[key]) await writeState(lastSeen, pin);
  context.pins[key] = pin;
  return { ...pin, dir: join(cache, sha) };
}

function pinnedBy({ ref, treePath = "" }: GitSource): Pin | undefined {
  const [first = "", ...folder] = treePath.split("/");
  const sha = ref ?? first;
  return SHA.test(sha) ? { sha: sha.toLowerCase(), folder: folder.join("/") } : undefined;
}

async function firstToWork<Value>(accesses: Access[], attempt: (access: Access) => Promise<Value>): Promise<Value> {
  let failure: unknown;
  for (const access of accesses) {
    try {
      return await attempt(access);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

async function lookUp({ ref, treePath }: GitSource, access: Access, cwd: string, context: FetchContext): Promise<Pin> {
  const segments = treePath?.split("/") ?? [];
  const splits = segments.map((_, at) => ({
    name: segments.slice(0, at + 1).join("/"),
    folder: segments.slice(at + 1).join("/"),
  }));
  const options = ref === undefined && treePath ? splits : [{ name: ref ?? "HEAD", folder: splits[0]?.folder ?? "" }];
  const spellings = (name: string): string[] => [
    name,
    `refs/tags/${name}^{}`,
    `refs/tags/${name}`,
    `refs/heads/${name}`,
  ];
  const args = ["ls-remote", "--", access.url, ...options.flatMap(({ name }) => spellings(name))];
  const listing = await runGit(args, { cwd, config: access.config, timeoutMs: LOOKUP_MS }, context);
  const commits = new Map(listing.split(/\r?\n/).map((line) => [line.split("\t")[1], line.split("\t")[0]]));
  for (const { name, folder } of options) {
    const sha = spellings(name)
      .map((spelling) => commits.get(spelling))
      .find(Boolean);
    if (sha && SHA.test(sha)) return { sha, folder };
  }
  throw new Error(`it has no branch or tag "${options[0]?.name}" (a commit must be given in full)`);
}

/** Builds the entry under a private name and renames it, so that no reader ever sees half of one. */
async function download(sha: string, access: Access, cache: string, context: FetchContext): Promise<void> {
  const cwd = await mkdtemp(join(cache, "fetching-"));
  const config = { ...access.config, "core.autocrlf": "false", "core.hooksPath": "/dev/null", "gc.auto": "0" };
  const git = (...args: string[]): Promise<string> => runGit(args, { cwd, config, timeoutMs: FETCH_MS }, context);
  try {
    await git("init", "--quiet", "--template=");
    await git("fetch", "--quiet", "--depth=1", "--no-tags", "--", access.url, sha).catch((error) => {
      // A plain web server cannot cut history short, and an old one serves commits only by ref.
      if (!/shallow|unadvertised/.test(messageOf(error))) throw error;
      return git(
        "fetch",
        "--quiet",
        "--",
        access.url,
        "+refs/heads/*:refs/remotes/source/*",
        "+refs/tags/*:refs/tags/*",
      );
    });
    await git("checkout", "--quiet", "--detach", sha);
    await removeFolder(join(cwd, ".git"));
    await rename(cwd, join(cache, sha)).catch((error) => {
      if (!existsSync(join(cache, sha))) throw error;
    });
  } finally {
    await removeFolder(cwd);
  }
}

async function runGit(
  args: string[],
  { cwd, config, timeoutMs }: { cwd: string; config: Record<string, string>; timeoutMs: number },
  { supervisor, signal }: FetchContext,
): Promise<string> {
  const unwanted = Object.keys(supervisor.childEnv).filter((name) => UNWANTED_VARIABLE.test(name));
  const env = {
    ...Object.fromEntries(unwanted.map((name) => [name, undefined])),
    ...QUIET_GIT,
    ...configVariables(config, supervisor.childEnv),
  };
  const result = await supervisor.start({ command: { file: "git", args }, cwd, env, timeoutMs, signal }).result;
  if (result.ok) return result.stdout;
  if (result.ending === "timeout") throw new Error(`no answer in ${timeoutMs / 1000} s`);
  const refused = /could not read (Username|Password)|Authentication failed/.test(result.stderr);
  const advice = "it needs a valid token: set auth, or LITTLE_SKILLS_GIT_TOKEN with LITTLE_SKILLS_GIT_TOKEN_HOSTS";
  throw new Error(refused ? advice : oneLine(result.stderr.replaceAll("fatal: ", "")) || "git failed");
}
