import { Refusal } from "../core/errors.ts";

/** A repository and a place in it. */
export interface GitSource {
  /** What git is given. It never holds a credential. */
  url: string;
  /** Absent: the remote's default branch. */
  ref?: string;
  /** What follows `/tree/` in a web URL: a ref and then a folder. Only the remote knows where the ref ends. */
  treePath?: string;
}

const WITH_SCHEME = /^(git\+)?(https?|ssh|git|file):\/\//i;
const SCP_STYLE = /^([\w.-]+@[\w.-]+|[\w-]+(?:\.[\w-]+)+):(?!\/\/)(.+)$/;
const GITHUB_TREE = /^(\/[^/]+\/[^/]+)\/(?:tree|blob|commit)\/(.+)$/;
const GITLAB_TREE = /^(\/.+?)\/-\/(?:tree|blob|commit)\/(.+)$/;

export const isGitUrl = (text: string): boolean => WITH_SCHEME.test(text) || SCP_STYLE.test(text);

export function parseGitSource(source: string, ownRef?: string): GitSource {
  if (!isGitUrl(source) || source.startsWith("-")) {
    const advice = /^[./\\]/.test(source)
      ? "Give a local folder as path, or a local repository as a file:// URL."
      : "Give a whole git URL, such as https://github.com/org/repo, or start a local path with ./";
    throw new Refusal(`The skill source "${source}" is a shorthand or is not a git URL. ${advice}`);
  }
  const [address = "", fragment] = source
    .trim()
    .replace(/^git\+/i, "")
    .split("#");
  const ref = ownRef ?? (fragment || undefined);
  if (ref !== undefined && !/^[^-\s][^\s~^:?*[\\]*$/.test(ref)) throw new Refusal(`"${ref}" is not a git ref.`);
  if (!/^https?:/i.test(address)) return { url: address, ref };
  if (!URL.canParse(address)) throw new Refusal("A skill source is not a valid URL.");

  const { origin, hostname, pathname, username, password } = new URL(address);
  if (username || password) {
    throw new Refusal(`The skill source on ${hostname} has a credential in its URL. Remove it, and use auth instead.`);
  }
  const path = pathname.replace(/\/$/, "");
  const tree = GITLAB_TREE.exec(path) ?? GITHUB_TREE.exec(path);
  const repository = tree?.[1] ?? path;
  // GitLab redirects a URL that lacks the suffix, and a request with a token follows no redirect.
  const suffix = hostname === "gitlab.com" && !repository.endsWith(".git") ? ".git" : "";
  const treePath = tree?.[2] && decodeURIComponent(tree[2]).replace(/\/SKILL\.md$/, "");
  return { url: origin + repository + suffix, ref, treePath };
}

/** The repository's address on the web, which for an SSH source is a guess. */
export function webUrlOf({ url }: GitSource): URL {
  const scp = WITH_SCHEME.test(url) ? undefined : SCP_STYLE.exec(url);
  if (scp) return new URL(`https://${scp[1]?.replace(/.*@/, "")}/${scp[2]?.replace(/^\//, "")}`);
  const parsed = new URL(url);
  return parsed.protocol === "ssh:" ? new URL(`https://${parsed.hostname}${parsed.pathname}`) : parsed;
}
