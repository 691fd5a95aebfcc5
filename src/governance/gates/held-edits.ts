import { count, listSome } from "../../core/text.ts";
import { type Commit, harnessCommits } from "../../git/commits.ts";
import { type Repo, resolveRevision } from "../../git/repo.ts";
import { diffTrees } from "../../git/trees.ts";
import { allowance, allowLines, type EditedCheck } from "../../recipe/allow.ts";
import type { Recipe } from "../../recipe/types.ts";
import type { History } from "../history.ts";
import type { Checkpoint } from "../work.ts";

/** Edits to the user's tests and scripts that the agent kept after it was told of them. Only a person can accept them. */
export interface HeldEdits {
  /** The last commit that has the user's version. */
  since: string;
  edits: EditedCheck[];
  /** What the agent said of them. */
  reasons: string[];
}

const GATE = "changed-checks";
const MOST_DIFF_LINES = 60;

/** For the body of a passed checkpoint, which carries them until they are approved. `since` goes in a trailer. */
export function describeHeldEdits({ edits, reasons }: HeldEdits): string {
  const lines = edits.map(({ file, what, allowKey, allowValue }) =>
    JSON.stringify({ what, file, allowKey, allowValue }),
  );
  return [...lines.map((line) => `Held: ${line}`), ...reasons.map((reason) => `Reason: ${reason}`)].join("\n");
}

/** What the newest pass among `commits` (newest first) still holds, less what a person or the recipe has allowed since. */
export function heldEditsIn(commits: readonly Commit[], { allow }: Recipe): HeldEdits | undefined {
  const settles = ({ trailers }: Commit): boolean =>
    trailers.Verdict === "passed" || (trailers.Decision === "approve" && !!trailers.Gate?.startsWith(`${GATE}-`));
  const pass = commits.find(settles);
  if (!pass?.trailers.Held) return undefined;
  const isAllowed = { scriptChanges: allowance(allow.scriptChanges), testRemovals: allowance(allow.testRemovals) };
  const edits = editsHeldBy(pass).filter(({ allowKey, allowValue }) => !isAllowed[allowKey](allowValue));
  const reasons = [...pass.message.matchAll(/^Reason: (.*)$/gm)].map(([, reason = ""]) => reason);
  return edits.length > 0 ? { since: pass.trailers.Held, edits, reasons } : undefined;
}

export function editsHeldBy({ trailers, message }: Commit): EditedCheck[] {
  return trailers.Held ? [...message.matchAll(/^Held: (\{[^\n]*\})$/gm)].map(([, json = ""]) => JSON.parse(json)) : [];
}

/** Those of a run, and of the run whose branch it began on. Any other came by a merge, which a person made. */
export async function heldEditsOfRun(
  repo: Repo,
  tip: string,
  branches: readonly (string | undefined)[],
  recipe: Recipe,
): Promise<HeldEdits | undefined> {
  const commits = await harnessCommits(repo, tip);
  return heldEditsIn(
    commits.filter(({ trailers }) => trailers.Gate || branches.includes(trailers.Run)),
    recipe,
  );
}

/** An edit that has been taken back needs nobody. */
export async function stillChanged(repo: Repo, held: HeldEdits, tree: string): Promise<HeldEdits | undefined> {
  if (held.edits.length === 0) return undefined;
  if (!(await resolveRevision(repo, held.since))) return held;
  const changed = new Set((await diffTrees(repo, held.since, tree)).map(({ path }) => repo.toWorkspacePath(path)));
  const edits = held.edits.filter(({ file }) => changed.has(file));
  return edits.length > 0 ? { ...held, edits } : undefined;
}

/** The gate at the end of a run, after `step`, if one is needed. */
export async function heldEditsGate(
  repo: Repo,
  held: HeldEdits,
  history: History,
  step: string,
): Promise<Checkpoint[]> {
  const { since, reasons } = held;
  const { edits } = (await stillChanged(repo, held, history.tip)) ?? {};
  if (!edits) return [];
  const files = [...new Set(edits.map(({ file }) => repo.toRepoPath(file)))].slice(0, 100);
  const range = [since.slice(0, 12), history.tip.slice(0, 12)];
  const shown = await repo.tryGit(["diff-tree", "-p", "--no-renames", "--no-color", ...range, "--", ...files]);
  const diff = shown.stdout
    .toString("utf8", 0, 2 ** 20)
    .trimEnd()
    .split("\n");
  const rest = diff.length - MOST_DIFF_LINES;
  return [
    {
      id: `${GATE}-${since.slice(0, 7)}`,
      type: "human-verify",
      title: "Accept the changes to your tests and scripts?",
      step,
      when: "after",
      lines: [
        `The checks pass only as the agent changed them: ${listSome(
          edits.map(({ what }) => what),
          10,
        )}.`,
        ...reasons.map((reason) => `The agent says: ${reason}`),
        ...diff.slice(0, MOST_DIFF_LINES).map((line) => line.slice(0, 300)),
        ...(rest > 0 ? [`And ${count(rest, "more line")}: git diff ${range.join(" ")}`] : []),
        `To allow this in advance, put ${allowLines(edits)} in the recipe.`,
      ],
    },
  ];
}
