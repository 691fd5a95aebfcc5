import type { Repo } from "../git/repo.ts";

/** Each entry is a commit, a space and a message. */
export async function listStashes(repo: Repo): Promise<string[]> {
  return (await repo.git(["stash", "list", "--format=%H %gs"])).split("\n").filter(Boolean);
}

/** An agent's `git stash` with nothing to save, and then `git stash pop`, takes the user's entry. Says how many came back. */
export async function restoreStashes(repo: Repo, before: readonly string[]): Promise<number> {
  if (before.length === 0) return 0;
  const now = new Set(await listStashes(repo));
  const lost = before.filter((entry) => !now.has(entry)).reverse();
  for (const [commit = "", ...words] of lost.map((entry) => entry.split(" "))) {
    await repo.tryGit(["stash", "store", "--message", words.join(" "), commit]);
  }
  return lost.length;
}
