import type { Environment } from "../core/session.ts";
import { type GitSource, webUrlOf } from "./git-source.ts";

/** One way to reach a repository. */
export interface Access {
  url: string;
  /** Git settings, which travel in the environment so that they are in no argument list and no file. */
  config: Record<string, string>;
}

/** These hosts take a token for git only as a password. */
const BASIC_USERS = new Map([
  ["github.com", "x-access-token"],
  ["gitlab.com", "oauth2"],
]);

/** A token may cross the network only in TLS. */
export function canCarryToken({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname));
}

/** The ways to try, in order. An SSH source goes by the user's keys first, and then by HTTPS if there is a token. */
export function accessesTo(source: GitSource, ownToken: string | undefined, env: Environment): Access[] {
  const web = webUrlOf(source);
  const hosts = env.LITTLE_SKILLS_GIT_TOKEN_HOSTS?.toLowerCase().split(/[\s,]+/) ?? [];
  const listed = hosts.includes(web.host) || hosts.includes(web.hostname);
  const token = (ownToken || (listed ? env.LITTLE_SKILLS_GIT_TOKEN : undefined))?.trim();
  const plain = { url: source.url, config: {} };
  if (!token || /[\r\n]/.test(token) || !canCarryToken(web)) return [plain];

  const user = BASIC_USERS.get(web.hostname);
  const credential = user ? `Basic ${Buffer.from(`${user}:${token}`).toString("base64")}` : `Bearer ${token}`;
  const config = {
    [`http.${web.origin}/.extraHeader`]: `Authorization: ${credential}`,
    // Git would repeat the header to wherever it is redirected.
    [`http.${web.href}.followRedirects`]: "false",
  };
  return /^https?:/.test(source.url) ? [{ url: source.url, config }] : [plain, { url: web.href, config }];
}

/** Adds settings to those that the environment already carries. */
export function configVariables(config: Record<string, string>, env: Environment): Record<string, string> {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const entries = Object.entries(config).flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + entries.length / 2) };
}
