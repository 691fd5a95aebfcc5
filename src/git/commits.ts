import type { AttemptKind } from "../core/events.ts";
import type { GateDecision } from "../core/gate.ts";
import type { Finding } from "../core/outcome.ts";
import { oneLine } from "../core/text.ts";
import type { Repo } from "./repo.ts";
import { applyChanges, revertPaths, type TreeChange } from "./trees.ts";

/** Keys are without the `Harness-` prefix that they carry in the message. */
export interface Trailers {
  /** The run's branch, and the commit and branch that it began from. */
  Run?: string;
  Base?: string;
  /** The commit's own tree. An amend or a rebase keeps the message, and shows by this. */
  Tree?: string;

  /** On a checkpoint. `Brief` and `Checks` are hashes of the brief, and of the recipe's files that git ignores. */
  Recipe?: string;
  Step?: string;
  Attempt?: string;
  Kind?: AttemptKind;
  Verdict?: "passed" | "failed";
  Brief?: string;
  Checks?: string;
  /** The chain that the checks used. */
  Network?: string;
  Tampered?: "yes";
  /** On a pass that waits for a person: its message lists the edits to tests and scripts. */
  Held?: "yes";
  /** The commit that the agent started from, if the user has since committed to a file that it changed too. */
  Joined?: string;

  /** On a commit that is nobody's work: the set-up, or `proofs`, `plan <id>` and `conflict-<id>`. */
  Setup?: "recipe" | "baseline";
  Record?: string;

  /** On a person's decision. */
  Gate?: string;
  Decision?: GateDecision["kind"];
  "Gate-Commit"?: string;
}

export interface Commit {
  sha: string;
  tree: string;
  /** Absent at the start of history, and at the edge of a shallow clone. */
  parent?: string;
  /** The second parent of a merge. */
  merged?: string;
  committerEmail: string;
  /** The author's name, and when it was committed. */
  author: string;
  date: string;
  message: string;
  subject: string;
  trailers: Trailers;
}

export interface CommitText {
  subject: string;
  body?: string;
  trailers?: Trailers;
  /** The default is now. */
  date?: string;
}

/** Options that select the same commits whatever the refs or the time. */
const FIXED_FILTER = /^--(first-parent$|max-count=|grep=)/;

/** The commits that `git log` selects with these arguments and repository paths, newest first. */
export async function readLog(repo: Repo, selection: string[], paths: string[] = []): Promise<Commit[]> {
  const options = [
    "-z",
    "--topo-order",
    "--no-show-signature",
    "--no-follow",
    "--format=%H%n%T%n%P%n%ce%n%an%n%cI%n%B",
  ];
  const revisions = selection
    .filter((word) => !FIXED_FILTER.test(word))
    .flatMap((range) => range.replace(/^\^/, "").split(".."));
  const log = await repo.gitAbout(revisions.length > 0 ? revisions : ["HEAD"], [
    "log",
    ...options,
    ...selection,
    "--",
    ...paths,
  ]);
  return log
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [sha = "", tree = "", parents = "", committerEmail = "", author = "", date = "", ...lines] =
        entry.split("\n");
      const message = lines.join("\n");
      const lastParagraph = message.trimEnd().split("\n\n").slice(1).at(-1) ?? "";
      const pairs = [...lastParagraph.matchAll(/^Harness-([\w-]+): (.*)$/gm)].map(([, key, value]) => [key, value]);
      const [parent, merged] = parents.split(" ").filter(Boolean);
      const trailers = Object.fromEntries(pairs);
      return { sha, tree, parent, merged, committerEmail, author, date, message, subject: lines[0] ?? "", trailers };
    });
}

/**
 * The line of commits that leads to `tip`, newest first. That is each first parent, except where the user has merged in
 * the commits of the run that began at `baseSha`: those must not pass for an edit of the user's.
 */
export async function readRunLog(repo: Repo, tip: string, baseSha: string, limits: string[]): Promise<Commit[]> {
  const log = await readLog(repo, ["--first-parent", ...limits, tip]);
  for (const [at, commit] of log.slice(0, 200).entries()) {
    const { sha, parent, merged } = commit;
    if (sha === baseSha) break;
    if (!merged) continue;
    const ofRun = await readLog(repo, ["--max-count=1", `--grep=^Harness-Base: ${baseSha}`, `${parent}..${merged}`]);
    if (ofRun.length === 0) continue;
    return [...log.slice(0, at), { ...commit, parent: merged }, ...(await readRunLog(repo, merged, baseSha, limits))];
  }
  return log;
}

/** Every commit of the harness's in the history of `tip` that has not been reverted, newest first. */
export async function harnessCommits(repo: Repo, tip: string): Promise<Commit[]> {
  const reverted = new Set<string>();
  return (await readLog(repo, ["--grep=^Harness-", "--grep=^This reverts commit", tip])).filter((commit) => {
    if (reverted.has(commit.sha)) return false;
    for (const [, sha = ""] of commit.message.matchAll(/^This reverts commit ([0-9a-f]+)/gm)) reverted.add(sha);
    return Object.keys(commit.trailers).length > 0;
  });
}

export const trailerValue = (text: string): string => oneLine(text, 4000);

/** Makes a commit object and moves no branch. Plumbing runs no hook and asks for no signature. */
export function createCommit(repo: Repo, tree: string, parents: string[], text: CommitText): Promise<string> {
  const trailers = Object.entries({
    ...text.trailers,
    Tree: text.trailers?.Tree ?? (text.trailers?.Run && tree),
  }).flatMap(([key, value]) => (value ? `Harness-${key}: ${trailerValue(value)}` : []));
  const message = [oneLine(text.subject), text.body, trailers.join("\n")].filter(Boolean).join("\n\n");
  const input = `${message.replaceAll("\0", "")}\n`;
  const env = text.date ? { GIT_AUTHOR_DATE: text.date, GIT_COMMITTER_DATE: text.date } : undefined;
  return repo.git(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], { input, env });
}

/** A new tree: that of `commit`, with these workspace-relative files. `null` deletes. */
export async function withFiles(
  repo: Repo,
  commit: string,
  files: Iterable<readonly [string, string | Buffer | null]>,
): Promise<string> {
  const changes: TreeChange[] = [];
  for (const [file, input] of files) {
    const path = repo.toRepoPath(file);
    if (input === null) {
      changes.push({ path, status: "deleted", kind: "file", mode: "0", object: "0".repeat(commit.length) });
    } else {
      const object = await repo.git(["hash-object", "-w", "--stdin", `--path=${path}`], { input });
      changes.push({ path, status: "modified", kind: "file", mode: "100644", object });
    }
  }
  return applyChanges(repo, commit, changes);
}

/** A new tree: `tree`, with the parent's version of every path that a finding keeps out of history. */
export async function withoutWithheld(
  repo: Repo,
  tree: string,
  parent: string,
  findings: readonly Finding[],
): Promise<string> {
  const withheld = new Set(findings.flatMap(({ withhold = [] }) => withhold).map(repo.toRepoPath));
  const isWithheld = (path: string): boolean =>
    withheld.has(path) || (path.includes("/") && isWithheld(path.slice(0, path.lastIndexOf("/"))));
  return withheld.size > 0 ? revertPaths(repo, tree, parent, isWithheld) : tree;
}
