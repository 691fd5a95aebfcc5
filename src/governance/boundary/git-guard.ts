import type { Repo } from "../../git/repo.ts";
import type { Action } from "./action.ts";
import { gitAction } from "./git-action.ts";
import { readLines } from "./requests.ts";

/** Git names this scheme in its error, which tells the agent why. */
const DEAD_END = "push-refused-by-hedera-harness://";
const ANY_URL = ["/", ".", "file:", "http", "ssh:", "git"];

/**
 * Git settings that make a push to the project's remotes fail, however git is reached: a script, an alias, a hook.
 * `anywhere` widens that to any URL, for an agent that has no hook to refuse it.
 */
export async function pushBlock(
  repo: Repo,
  inherited: Record<string, string>,
  anywhere: boolean,
): Promise<Record<string, string>> {
  const listed = await repo.tryGit(["config", "--get-regexp", String.raw`^remote\..*\.(url|pushurl)$`]);
  const remotes = [...listed.stdout.toString().matchAll(/\.(url|pushurl) (.+)$/gm)];
  const urls = (key: string): string[] => remotes.filter((remote) => remote[1] === key).map(([, , url = ""]) => url);
  const fetched = urls("url");
  // Git ignores pushInsteadOf for a remote that has a pushurl, and insteadOf would also stop a fetch from that URL.
  const pushOnly = urls("pushurl").filter((url) => !fetched.some((other) => other.startsWith(url)));
  const settings = [
    ...[...fetched, ...(anywhere ? ANY_URL : [])].map((url) => ["pushInsteadOf", url]),
    ...pushOnly.map((url) => ["insteadOf", url]),
  ];
  const env: Record<string, string> = {};
  let index = Number(inherited.GIT_CONFIG_COUNT ?? 0);
  for (const [key, url = ""] of settings) {
    env[`GIT_CONFIG_KEY_${index}`] = `url.${DEAD_END}.${key}`;
    env[`GIT_CONFIG_VALUE_${index++}`] = url;
    env.GIT_CONFIG_COUNT = String(index);
  }
  return env;
}

/** Has git itself note each time that it is run. */
export const tracingTo = (file: string): Record<string, string> => ({ GIT_TRACE2_EVENT: file });

/** What git was asked to do, less reading and less what it ran on its own behalf. */
export async function tracedActions(file: string): Promise<Action[]> {
  const events = await readLines<{ event: string; sid: string; argv: string[] }>(file);
  return events
    .filter(({ event, sid }) => event === "start" && !sid.includes("/"))
    .map(({ argv }) => gitAction(argv.slice(1)))
    .filter(({ coveredBy }) => !coveredBy?.includes("file:read"));
}
