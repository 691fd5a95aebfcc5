import { resolve } from "node:path";
import type { Repo } from "../../git/repo.ts";
import type { Action } from "./action.ts";
import { gitAction } from "./git-action.ts";
import { readLines } from "./requests.ts";

/** Git names this scheme in its error, which tells the agent why. */
const DEAD_END = "push-refused-by-hedera-harness://";
const ANY_URL = ["/", ".", "file:", "http", "ssh:", "git"];

/**
 * Git settings for the agent, whose clone has no remotes. If it `mayPush`, they give it the user's. If not, they make a
 * push to those addresses fail however git is reached: a script, an alias, a hook. `anywhere` widens that to any
 * address, for an agent that has no hook to refuse it.
 */
export function pushSettings(
  repo: Repo,
  inherited: Record<string, string>,
  { mayPush, anywhere }: { mayPush: boolean; anywhere: boolean },
): Record<string, string> {
  const remotes = [...repo.config]
    .filter(([key]) => /^remote\..+\.(url|pushurl)$/.test(key))
    .map(([key, url]) => [key, url.startsWith(".") ? resolve(repo.root, url) : url] as const);
  const urls = (name: string): string[] => remotes.filter(([key]) => key.endsWith(`.${name}`)).map(([, url]) => url);
  const fetched = [...urls("url"), repo.root];
  // Git ignores pushInsteadOf for a remote that has a pushurl, and insteadOf would also stop a fetch from that URL.
  const pushOnly = urls("pushurl").filter((url) => !fetched.some((other) => other.startsWith(url)));
  const blocks = [
    ...[...fetched, ...(anywhere ? ANY_URL : [])].map((url) => [`url.${DEAD_END}.pushInsteadOf`, url] as const),
    ...pushOnly.map((url) => [`url.${DEAD_END}.insteadOf`, url] as const),
  ];
  // A CI checkout keeps its credentials in the repository's own settings.
  const access = [...repo.config].filter(([key]) => /^(http\.|core\.sshcommand$)/.test(key));
  const env: Record<string, string> = {};
  let index = Number(inherited.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of mayPush ? [...remotes, ...access] : blocks) {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index++}`] = value;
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
