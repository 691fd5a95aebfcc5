import { parsePatch, type StructuredPatchHunk } from "diff";
import pLimit from "p-limit";
import { type Repo, splitZ } from "../git/repo.ts";
import { findSecrets } from "../process/secret-rules/rules.ts";

export interface Checkpoint {
  commit: string;
  parent: string;
}

export interface FileDiff {
  path: string;
  renamedFrom?: string;
  /** Absent for a binary or very large file. */
  lines?: { added: number; removed: number };
  /** Absent when the file is only listed. */
  hunks?: StructuredPatchHunk[];
}

/** Shared equally among the attempts, so that a report stays small however long the run was. */
const MOST_IN_REPORT = { lines: 25_000, files: 600 };
const MOST_IN_ATTEMPT = { lines: 5000, files: 100 };
const MOST_LINES_IN_FILE = 1500;
const LOCKFILE = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|[^/]*\.lockb?)$/;
const OBJECT_ID = /^[0-9a-f]{40,64}$/;
// Git counts a file above the threshold as binary, and then prints none of it.
const DIFF_TREE = ["-c", "core.bigFileThreshold=200k", "diff-tree", "--stdin", "-r", "-M"];

/** What each checkpoint changed, by commit. One that git no longer has is left out. */
export async function readDiffs(
  repo: Repo,
  checkpoints: readonly Checkpoint[],
  redact: (text: string) => string,
): Promise<Map<string, FileDiff[]>> {
  const distinct = new Map(checkpoints.map((checkpoint) => [checkpoint.commit, checkpoint])).values();
  const valid = [...distinct].filter(({ commit, parent }) => OBJECT_ID.test(commit) && OBJECT_ID.test(parent));
  const diffs = await listChanges(repo, valid);
  const share = (what: "lines" | "files"): number => Math.min(MOST_IN_ATTEMPT[what], MOST_IN_REPORT[what] / diffs.size);
  const addHunks = async (batch: readonly Checkpoint[], paths: readonly string[]): Promise<void> => {
    const patches = await repo.tryGit([...DIFF_TREE, "-p", "--", ...paths], { input: asInput(batch) });
    // Each commit's patch follows a line with its id, and no line of a patch looks like that.
    for (const section of patches.stdout.toString().split(/(?<=\n)(?=[0-9a-f]{40,64}\n)/)) {
      const files = diffs.get(section.slice(0, section.indexOf("\n"))) ?? [];
      for (const { oldFileName, newFileName, isDelete, hunks } of parsePatch(section)) {
        const name = (isDelete ? oldFileName : newFileName)?.slice("a/".length);
        const file = hunks.length > 0 && files.find(({ path }) => path === name);
        if (file) file.hunks = [...(file.hunks ?? []), ...hunks.map((hunk) => withoutSecrets(hunk, file.path, redact))];
      }
    }
  };

  // Checkpoints that are shown whole share one git call.
  const whole: Checkpoint[] = [];
  const calls: [Checkpoint[], string[]][] = [[whole, []]];
  for (const checkpoint of valid) {
    const edited = diffs.get(checkpoint.commit)?.filter((file) => changedLines(file) > 0) ?? [];
    const shown = choose(edited, share("lines"), share("files"));
    if (shown.length === 0) continue;
    if (shown.length === edited.length) whole.push(checkpoint);
    else
      calls.push([[checkpoint], shown.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : path))]);
  }
  const limit = pLimit(4);
  await Promise.all(calls.map((call) => limit(addHunks, ...call)));
  return diffs;
}

function changedLines({ lines }: FileDiff): number {
  return lines ? lines.added + lines.removed : 0;
}

function asInput(checkpoints: readonly Checkpoint[]): string {
  return checkpoints.map(({ commit, parent }) => `${commit} ${parent}\n`).join("");
}

async function listChanges(repo: Repo, checkpoints: readonly Checkpoint[]): Promise<Map<string, FileDiff[]>> {
  const listing = await repo.tryGit([...DIFF_TREE, "--always", "--numstat", "-z"], { input: asInput(checkpoints) });
  const fields = splitZ(listing.stdout.toString()).reverse();
  const diffs = new Map<string, FileDiff[]>();
  let files: FileDiff[] = [];
  for (let field = fields.pop(); field !== undefined; field = fields.pop()) {
    const [, added, removed, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
    if (name === undefined) {
      files = [];
      diffs.set(field, files);
      continue;
    }
    // A rename has no name in this field, and its two names follow.
    const renamedFrom = name ? undefined : fields.pop();
    const lines = added === "-" ? undefined : { added: Number(added), removed: Number(removed) };
    files.push({ path: name || (fields.pop() ?? ""), renamedFrom, lines });
  }
  return diffs;
}

function choose(files: readonly FileDiff[], mostLines: number, mostFiles: number): FileDiff[] {
  const chosen: FileDiff[] = [];
  let left = mostLines;
  for (const file of files) {
    const size = changedLines(file);
    if (size > Math.min(left, MOST_LINES_IN_FILE) || LOCKFILE.test(file.path)) continue;
    left -= size;
    if (chosen.push(file) >= mostFiles) break;
  }
  return chosen;
}

/** No checkpoint adds a secret, but one that the project already had can be in a removed or a nearby line. */
function withoutSecrets(
  hunk: StructuredPatchHunk,
  path: string,
  redact: (text: string) => string,
): StructuredPatchHunk {
  const text = hunk.lines.map((line) => line.slice(1)).join("\n");
  const [secret] = findSecrets(text, path);
  if (secret) return { ...hunk, lines: [` (not shown: these lines hold ${secret.what})`] };
  return { ...hunk, lines: hunk.lines.map((line) => line.slice(0, 1) + redact(line.slice(1))) };
}
