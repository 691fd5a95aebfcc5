import { rm } from "node:fs/promises";
import { join } from "node:path";
import { writeArtifact } from "../core/files.ts";
import { oneLine } from "../core/text.ts";
import type { Repo } from "./repo.ts";
import { applyChanges, stageChanges, type TreeChange } from "./trees.ts";

/** Keys are without the `Harness-` prefix that they carry in the message. */
export type Trailers = Record<string, string>;

export interface Commit {
  sha: string;
  tree: string;
  /** Absent at the start of history, and at the edge of a shallow clone. */
  parent?: string;
  committerEmail: string;
  message: string;
  subject: string;
  trailers: Trailers;
}

export interface CommitText {
  subject: string;
  body?: string;
  trailers: Trailers;
}

/** The commits that `git log` selects with these arguments, newest first. */
export async function readLog(repo: Repo, selection: string[]): Promise<Commit[]> {
  const format = "--format=%H%n%T%n%P%n%ce%n%B";
  const log = await repo.git(["log", "-z", "--topo-order", "--no-show-signature", format, ...selection, "--"]);
  return log
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [sha = "", tree = "", parents = "", committerEmail = "", ...lines] = entry.split("\n");
      const message = lines.join("\n");
      const lastParagraph = message.trimEnd().split("\n\n").slice(1).at(-1) ?? "";
      const pairs = [...lastParagraph.matchAll(/^Harness-([\w-]+): (.*)$/gm)].map(([, key, value]) => [key, value]);
      const parent = parents.split(" ")[0] || undefined;
      const trailers = Object.fromEntries(pairs);
      return { sha, tree, parent, committerEmail, message, subject: lines[0] ?? "", trailers };
    });
}

/** Every commit of the harness's in HEAD's history that has not been reverted, newest first. */
export async function harnessCommits(repo: Repo): Promise<Commit[]> {
  const reverted = new Set<string>();
  return (await readLog(repo, ["--grep=^Harness-", "--grep=^This reverts commit", "HEAD"])).filter((commit) => {
    if (reverted.has(commit.sha)) return false;
    for (const [, sha = ""] of commit.message.matchAll(/^This reverts commit ([0-9a-f]+)/gm)) reverted.add(sha);
    return Object.keys(commit.trailers).length > 0;
  });
}

export const trailerValue = (text: string): string => oneLine(text, 4000);

/** Makes a commit object and moves no branch. Plumbing runs no hook and asks for no signature. */
export function createCommit(repo: Repo, tree: string, parent: string, text: CommitText): Promise<string> {
  // An amend or a rebase keeps the message, so the message names the tree that it speaks of.
  const bound = text.trailers.Run ? { ...text.trailers, Tree: tree } : text.trailers;
  const trailers = Object.entries(bound).map(([key, value]) => `Harness-${key}: ${trailerValue(value)}`);
  const message = [oneLine(text.subject), text.body, trailers.join("\n")].filter(Boolean).join("\n\n");
  return repo.git(["commit-tree", tree, "-p", parent], { input: `${message.replaceAll("\0", "")}\n` });
}

/** Moves the current branch, unless someone else has moved it since `from`. */
export async function moveHead(repo: Repo, from: string, to: string): Promise<void> {
  await repo.git(["update-ref", "-m", "hedera-harness", "HEAD", to, from]);
}

/**
 * Commits the harness's own files (workspace-relative; `null` deletes) on top of HEAD, and nothing else that is in
 * the working tree. With no files, the commit only records its message.
 */
export async function commitRecords(
  repo: Repo,
  record: CommitText & { files?: Iterable<readonly [string, string | Buffer | null]> },
): Promise<string> {
  const parent = await repo.head();
  const changes: TreeChange[] = [];
  for (const [file, content] of record.files ?? []) {
    const path = repo.toRepoPath(file);
    if (content === null) {
      await rm(join(repo.root, path), { force: true });
      changes.push({ path, status: "deleted", kind: "file", mode: "0", object: "0".repeat(parent.length) });
    } else {
      await writeArtifact(join(repo.root, path), content);
      const object = await repo.git(["hash-object", "-w", "--", path]);
      changes.push({ path, status: "modified", kind: "file", mode: "100644", object });
    }
  }
  const tree = await applyChanges(repo, parent, changes);
  const commit = await createCommit(repo, tree, parent, record);
  await moveHead(repo, parent, commit);
  await stageChanges(repo, changes);
  return commit;
}
