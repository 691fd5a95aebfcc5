import { rm } from "node:fs/promises";
import { join } from "node:path";
import { readText } from "../core/files.ts";
import type { Repo } from "../git/repo.ts";
import { restoreSealed, sealFiles } from "./sealed-files.ts";

const storeOf = (runStateDir: string): string => join(runStateDir, "git-settings.json");

/** Holds the repository's configuration and hooks while the agent works. */
export function sealGitSettings(repo: Repo, runStateDir: string): Promise<void> {
  const shared = ["config", "hooks", "info/attributes", "info/sparse-checkout"].map((name) =>
    join(repo.commonDir, name),
  );
  return sealFiles(storeOf(runStateDir), { roots: [...shared, join(repo.gitDir, "config.worktree")], except: [] });
}

/** `git submodule add` and `git push -u` write these sections in the course of honest work, the user's included. */
const BOOKKEEPING = ["submodule", "branch"];

/** Undoes changes to them, and names the files relative to the repository. */
export async function restoreGitSettings(
  repo: Repo,
  runStateDir: string,
  { saveTo, crashed }: { saveTo: string; crashed: boolean },
): Promise<string[]> {
  // Since a crash the user may have added a remote, which has no bearing on a commit.
  const sections = [...BOOKKEEPING, ...(crashed ? ["remote"] : [])].join("|");
  const withoutBookkeeping = (text: string): string =>
    text.replace(new RegExp(String.raw`^\[(?:${sections}) ".*\n(?:[^[].*\n?)*`, "gm"), "");
  const config = join(repo.commonDir, "config");
  const restored = await restoreSealed(storeOf(runStateDir), {
    base: repo.commonDir,
    saveTo: join(saveTo, "git"),
    async tolerate(changes) {
      const before = changes.find(({ path }) => path === config)?.before?.toString();
      const harmless = before && withoutBookkeeping(before) === withoutBookkeeping((await readText(config)) ?? "");
      return harmless ? [config] : [];
    },
  });
  await rm(storeOf(runStateDir), { force: true });
  return restored.map((name) => `.git/${name}`);
}
