import { count, listSome } from "../../core/text.ts";
import { type Commit, harnessCommits } from "../../git/commits.ts";
import type { Repo } from "../../git/repo.ts";
import { allowance, allowLines, type EditedCheck } from "../../recipe/allow.ts";
import type { Recipe } from "../../recipe/types.ts";
import type { History } from "../history.ts";
import type { Checkpoint } from "../work.ts";

export interface HeldEdit extends EditedCheck {
  id: string;
  /** The last commit that has the user's version. */
  since: string;
}

/** Edits to the user's tests and scripts that the agent kept after it was told of them. Only a person can accept them. */
export interface HeldEdits {
  edits: HeldEdit[];
  /** What the agent said of them. */
  reasons: string[];
}

const GATE = "changed-checks";
const MOST_DIFF_LINES = 60;

/** For the body of a passed checkpoint, which carries them until they are approved. Each reason must be one line. */
export function describeHeldEdits({ edits, reasons }: HeldEdits): string {
  return [
    ...edits.map((edit) => `Held: ${JSON.stringify(edit)}`),
    ...reasons.map((reason) => `Reason: ${reason}`),
  ].join("\n");
}

export const isApproval = ({ trailers }: Commit): boolean =>
  trailers.Decision === "approve" && !!trailers.Gate?.startsWith(`${GATE}-`);

/** What the newest pass among `commits` (newest first) still holds, less what a person or the recipe has allowed since. */
export function heldEditsIn(commits: readonly Commit[], { allow }: Recipe): HeldEdits | undefined {
  const pass = commits.find((commit) => commit.trailers.Verdict === "passed" || isApproval(commit));
  if (!pass?.trailers.Held) return undefined;
  const isAllowed = { scriptChanges: allowance(allow.scriptChanges), testRemovals: allowance(allow.testRemovals) };
  const edits = editsHeldBy(pass).filter(({ allowKey, allowValue }) => !isAllowed[allowKey](allowValue));
  const reasons = [...pass.message.matchAll(/^Reason: (.*)$/gm)].map(([, reason = ""]) => reason);
  return edits.length > 0 ? { edits, reasons } : undefined;
}

export function editsHeldBy({ trailers, message }: Commit): HeldEdit[] {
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

/** The gate at the end of a run, after `step`. */
export async function heldEditsGate(repo: Repo, held: HeldEdits, { tip }: History, step: string): Promise<Checkpoint> {
  const { edits, reasons } = held;
  const starts = [...new Set(edits.map(({ since }) => since))];
  const diffs = await Promise.all(
    starts.map(async (start) => {
      const files = edits.filter(({ since }) => since === start).map(({ file }) => repo.toRepoPath(file));
      const range = [start.slice(0, 12), tip.slice(0, 12)];
      const shown = await repo.tryGit(["diff-tree", "-p", "--no-renames", ...range, "--", ...files.slice(0, 100)]);
      const lines = shown.stdout
        .toString("utf8", 0, 2 ** 20)
        .trimEnd()
        .split("\n");
      const rest = lines.length - MOST_DIFF_LINES;
      const more = rest > 0 ? [`And ${count(rest, "more line")}: git diff ${range.join(" ")}`] : [];
      return [...lines.slice(0, MOST_DIFF_LINES).map((line) => line.slice(0, 300)), ...more];
    }),
  );
  const names = edits.map(({ what }) => what);
  return {
    id: `${GATE}-${starts[0]?.slice(0, 7)}`,
    type: "human-verify",
    title: "Accept the changes to your tests and scripts?",
    step,
    when: "after",
    lines: [
      `The checks pass as the agent changed them, and yours fail or were stricter: ${listSome(names, 10)}.`,
      ...reasons.map((reason) => `The agent says: ${reason}`),
      ...diffs.flat(),
      `To allow this in advance, put ${allowLines(edits)} in the recipe.`,
    ],
  };
}
