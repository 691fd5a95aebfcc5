import { isDeliveryRecord } from "../git/delivery-record.ts";
import { type Repo, resolveRevision, splitZ } from "../git/repo.ts";
import { RunBranch } from "../git/run-branch.ts";
import { newestBase } from "../git/squash.ts";
import { readAt } from "../git/trees.ts";
import { readHistory } from "../governance/history.ts";
import { gistOf } from "./brief.ts";
import { actsOfPeople } from "./decisions.ts";
import { commitOf, type RunSummary } from "./summary.ts";

export interface ChangedFile {
  path: string;
  /** Absent for a binary file. */
  lines?: { added: number; removed: number };
}

/** What a pull request needs that no event holds. All of it is redacted. */
export interface BranchFacts {
  /** The gist of each brief that git holds, by step. */
  briefs: Map<string, string>;
  files: ChangedFile[];
  /** What people decided and committed, and of that, the commits that came after the last attempt. */
  acts: string[];
  unjudged: string[];
}

/** Absent for a validation, and where git no longer has the run's commits. It changes no ref, so a run may be going on. */
export async function readBranchFacts(
  repo: Repo | undefined,
  run: RunSummary,
  redact: (text: string) => string,
): Promise<BranchFacts | undefined> {
  const name = run.start.git?.branch;
  if (!repo || !name) return undefined;
  let found: string | undefined;
  for (const revision of [new RunBranch(repo, name).ownRef, `refs/heads/${name}`, commitOf(run)])
    found ??= revision && (await resolveRevision(repo, revision));
  const tip = found;
  if (!tip) return undefined;

  const history = await readHistory({ repo, name, tip: async () => tip });
  const { commits } = history;
  const ids = run.start.steps.map(({ id }) => id);
  const [briefs, files] = await Promise.all([
    readAt(repo, tip, ids),
    newestBase(repo, history.base, commits).then((base) => changedFiles(repo, base, tip)),
  ]);
  const acts = actsOfPeople(history);
  const later = commits.slice(commits.findLastIndex(({ trailers }) => trailers.Verdict) + 1);
  const unjudged = acts.filter(({ commit }) => later.includes(commit) && !commit.trailers.Gate);
  return {
    briefs: new Map([...briefs].map(([id, brief]) => [id, gistOf(redact(brief.toString()), 600)])),
    files: files.map((file) => ({ ...file, path: redact(file.path) })),
    acts: acts.map(({ sentence }) => redact(sentence)),
    unjudged: unjudged.map(({ sentence }) => redact(sentence)),
  };
}

async function changedFiles(repo: Repo, base: string, tip: string): Promise<ChangedFile[]> {
  const rows = splitZ(await repo.git(["diff-tree", "-r", "-z", "--numstat", "--no-renames", base, tip]));
  return rows.flatMap((row) => {
    const [added = "-", removed, ...name] = row.split("\t");
    const path = repo.toWorkspacePath(name.join("\t"));
    const lines = added === "-" ? undefined : { added: Number(added), removed: Number(removed) };
    return isDeliveryRecord(path) ? [] : { path, lines };
  });
}
