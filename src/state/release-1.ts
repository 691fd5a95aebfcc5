// In release 1 the agent worked in the user's checkout. This takes over a run that it left, killed or not.
import { existsSync } from "node:fs";
import { chmod, cp, mkdir, readFile, rm, symlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Emit } from "../core/events.ts";
import { ifMissing, isInside, readState, relativePath, saveAside, writeArtifact } from "../core/files.ts";
import { listSome } from "../core/text.ts";
import { type Commit, createCommit, readLog } from "../git/commits.ts";
import { type Repo, splitZ } from "../git/repo.ts";
import { applyChanges, diffTrees, revertPaths, treeOf } from "../git/trees.ts";
import { copyIndex, WorkTree } from "../git/work-tree.ts";
import { isOurs } from "../skills/folders.ts";
import { journalOf, readJournal } from "./journal.ts";
import { type LockHolder, lockHolders } from "./lock.ts";
import { runDirOf, runStateDirOf, snapshotSources } from "./paths.ts";
import { type RunRecord, saveRecord, type UnfinishedAttempt } from "./run-record.ts";

export interface Release1Record extends Pick<RunRecord, "runId" | "branch" | "baseBranch" | "baseSha"> {
  v: 1;
  /** It was killed. */
  active: boolean;
  /** The workspace-relative paths that it left uncommitted, if it was not. */
  leftover: string[];
  /** Work that was out of the checkout while the baseline ran on `base`. */
  shelved?: { base: string; tree: string };
  /** `anchor` is HEAD when the attempt began. */
  unfinished?: UnfinishedAttempt & { anchor: string };
}

/** A copy of a file or a link. */
interface Saved {
  base64?: string;
  mode?: number;
  target?: string;
}

const AGENT_EMAIL = "agent@hedera-harness.invalid";

export async function release1Run(repo: Repo): Promise<LockHolder | undefined> {
  return (await lockHolders(join(dirname(repo.stateDir), "lock")))[0];
}

async function putBack(path: string, { base64, mode = 0o644, target }: Saved): Promise<void> {
  await rm(path, { recursive: true, force: true });
  if (base64 !== undefined) await chmod(await writeArtifact(path, Buffer.from(base64, "base64")), mode);
  if (target !== undefined) await mkdir(dirname(path), { recursive: true }).then(() => symlink(target, path));
}

/** Undoes what it did to the checkout for the length of a turn or a check, on whatever branch the user is by now. */
export async function returnHeldFiles({ stateDir, root, workspace }: Repo): Promise<void> {
  const names = ["hidden", "covered-files.json", "staged-skills.json", "private-checkout.json"];
  const held = names.map((name) => join(stateDir, name));
  const [hidden = "", overlay = "", skills = "", copy = ""] = held;
  if (!held.some(existsSync)) return;
  if (existsSync(hidden)) await cp(hidden, root, { recursive: true, verbatimSymlinks: true, force: false });
  const covers = await readState<{ covered: { path: string; file?: Saved; link?: string }[] }>(overlay);
  for (const { path, file, link } of covers?.covered ?? []) {
    await putBack(join(workspace, ".cursor", basename(path)), { ...file, target: link });
  }
  for (const folder of (await readState<{ folders: string[] }>(skills))?.folders ?? []) {
    if (isInside(workspace, folder) && (await isOurs(folder))) await rm(folder, { recursive: true });
  }
  const scratch = await readState<string>(copy);
  for (const path of [...(scratch ? [scratch] : []), ...held]) await rm(path, { recursive: true, force: true });
}

/** What the agent left in the checkout becomes the run's unfinished work. The checkout is on the run's branch. */
export async function upgradeRun(repo: Repo, old: Release1Record, emit: Emit): Promise<RunRecord> {
  const { runId, branch, baseBranch, baseSha, active, shelved, unfinished } = old;
  const runStateDir = runStateDirOf(repo.stateDir, runId);
  const files = new WorkTree(repo, repo.root, join(runStateDir, "index"));
  const snapshot = (): Promise<string> => snapshotSources(files, "HEAD");
  await copyIndex(join(repo.gitDir, "index"), files.index).catch(ifMissing);

  if (shelved) {
    const work = await diffTrees(repo, shelved.base, shelved.tree);
    await files.checkOut(await applyChanges(repo, await snapshot(), work));
  }
  if (active && unfinished) {
    await dropAgentCommits(repo, branch, unfinished.anchor);
    await restoreChecks(repo, old, unfinished.anchor, emit);
  }
  if (active) await repo.git(["reset", "--quiet"]);

  const base = await repo.head();
  const isUsers = (path: string): boolean => !active && !old.leftover.includes(repo.toWorkspacePath(path));
  const tree = await revertPaths(repo, await snapshot(), base, isUsers);
  const hasWork = tree !== (await treeOf(repo, base));
  const record: RunRecord = {
    // Its baseline ran among the user's ignored files, and must show whether it can do without them.
    ...{ v: 2, runId, branch, baseBranch, baseSha, baselinePassed: false },
    // With no work left, the user has stashed or discarded it, and the agent must do it again.
    unfinished: unfinished && (hasWork || base !== unfinished.anchor) ? unfinished : undefined,
    ...(hasWork && { work: { base, tree }, leftovers: tree }),
  };
  await saveRecord(repo.stateDir, record);
  for (const name of ["index", "frozen-checks.json", "git-settings.json"]) {
    await rm(join(runStateDir, name), { force: true });
  }
  return record;
}

/** The agent's commits come off the branch, so that they are judged as its work. The user's stay, and so do the files. */
async function dropAgentCommits(repo: Repo, branch: string, anchor: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const commits = (await readLog(repo, ["--first-parent", `${anchor}..${ref}`])).reverse();
  const isAgents = ({ committerEmail }: Commit): boolean => committerEmail === AGENT_EMAIL;
  // A `git reset` leaves no commit to tell by, but the reflog has the name.
  const mover = await repo.git(["log", "--walk-reflogs", "--max-count=1", "--no-show-signature", "--format=%ge", ref]);
  if (!commits.some(isAgents) && mover !== AGENT_EMAIL) return;
  let tip = anchor;
  for (const { sha, parent = tip, subject, message } of commits.filter((commit) => !isAgents(commit))) {
    const tree = await applyChanges(repo, tip, await diffTrees(repo, parent, sha));
    const body = message.slice(subject.length).trim();
    tip = parent === tip ? sha : await createCommit(repo, tree, [tip], { subject, body });
  }
  await repo.git(["update-ref", "-m", "hedera-harness", ref, tip]);
}

/** Puts the user's checks back from the copies that it held, except those that the user has committed since. */
async function restoreChecks(repo: Repo, { runId }: Release1Record, anchor: string, emit: Emit): Promise<void> {
  const runStateDir = runStateDirOf(repo.stateDir, runId);
  const seal = await readState<{ entries: Record<string, Saved> }>(join(runStateDir, "frozen-checks.json"));
  const started = (await readJournal(journalOf(runStateDir))).findLast((event) => event.type === "run.started");
  if (!seal || !started) return;
  // The copies are listed by absolute path, and the project may have moved.
  const copies = new Map(
    Object.entries(seal.entries).map(([path, copy]) => [relativePath(started.workspace, path), copy]),
  );
  const committed = new Set((await diffTrees(repo, anchor, "HEAD")).map(({ path }) => repo.toWorkspacePath(path)));
  const added = await repo.git([
    "ls-files",
    "-z",
    "--others",
    "--cached",
    "--exclude-standard",
    "--",
    repo.toRepoPath(".harness"),
  ]);

  const savedAt = join(runDirOf(repo.workspace, runId), "undone", "upgrade");
  const undone: string[] = [];
  for (const path of new Set([...splitZ(added).map(repo.toWorkspacePath), ...copies.keys()])) {
    const [file, copy = {}] = [resolve(repo.workspace, path), copies.get(path)];
    const now = await readFile(file, "base64").catch(ifMissing);
    if (now === copy.base64 || copy.target || committed.has(path) || !isInside(repo.root, file)) continue;
    await saveAside(repo.workspace, path, savedAt);
    await putBack(file, copy);
    undone.push(path);
  }
  const message = `The run was cut short, so the edit to ${listSome(undone, 20)} counts as the agent's, and was saved aside and undone. If it was yours, copy it back.`;
  if (undone.length > 0) emit({ type: "notice", kind: "undone", message, savedAt });
}
