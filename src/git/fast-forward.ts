import { lstatSync, writeFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifMissing, readText, unlessMissing } from "../core/files.ts";
import { processIdentity } from "../process/identity.ts";
import { type Repo, splitZ, unfinishedOperation } from "./repo.ts";
import { applyChanges, diffTrees, stageChanges, type TreeChange } from "./trees.ts";
import { copyIndex } from "./work-tree.ts";

const LOCK_WAIT_MS = 2000;
const lockOf = (checkout: Repo): string => join(checkout.gitDir, "index.lock");

/**
 * Moves a branch from one commit to another, and with it the files of a checkout that is on it. It does nothing, and
 * says so, if the branch has moved or something of the user's is in the way. `leftovers` is a tree of files that an
 * earlier release's agent left in the checkout, which may be replaced.
 */
export async function fastForward(
  checkout: Repo,
  { branch, from, to, leftovers }: { branch: string; from: string; to: string; leftovers?: string },
): Promise<boolean> {
  // While this lock is held, the user's git can neither commit nor switch branch.
  if (!(await lockIndex(checkout))) return false;
  try {
    const [current, head] = await Promise.all([checkout.branch(), checkout.tryGit(["rev-parse", "HEAD"])]);
    // A rebase detaches HEAD, and expects its branch to stay put.
    if (unfinishedOperation(checkout) && (current ?? branch) === branch) return false;
    if (current === branch) {
      if (head.stdout.toString().trim() !== from || !(await moveFiles(checkout, from, to, leftovers))) return false;
    }
    return (await checkout.tryGit(["update-ref", "-m", "hedera-harness", `refs/heads/${branch}`, to, from])).ok;
  } finally {
    await rm(lockOf(checkout), { force: true });
  }
}

/** The lock names its holder, so that one which a killed harness left can be told from git's own. */
async function lockIndex(checkout: Repo): Promise<boolean> {
  const holder = `hedera-harness ${process.pid} ${await processIdentity(process.pid)}`;
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await sleep(20)) {
    try {
      writeFileSync(lockOf(checkout), holder, { flag: "wx" });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      await removeDeadIndexLock(checkout);
    }
  }
  return false;
}

export async function removeDeadIndexLock(checkout: Repo): Promise<void> {
  const [, pid, identity] = /^hedera-harness (\d+) (.+)$/.exec((await readText(lockOf(checkout))) ?? "") ?? [];
  if (pid && identity !== (await processIdentity(Number(pid)))) await rm(lockOf(checkout), { force: true });
}

/** Git checks every path before it writes any, so a refusal leaves the checkout as it was. */
async function moveFiles(checkout: Repo, from: string, to: string, leftovers: string | undefined): Promise<boolean> {
  const changes = await diffTrees(checkout, from, to);
  if (changes.length === 0) return true;
  const index = join(checkout.gitDir, "index");
  const env = { GIT_INDEX_FILE: `${index}.hedera-harness` };
  const update = async (start: string): Promise<boolean> =>
    !(await wouldOverwrite(checkout, changes, env)) &&
    (await checkout.tryGit(["read-tree", "-m", "-u", "--no-recurse-submodules", start, to], { env })).ok;
  try {
    // Whoever holds the index's lock is alone with these, so a lock on them is a dead process's.
    for (const name of ["", "-probe"]) await rm(`${env.GIT_INDEX_FILE}${name}.lock`, { force: true });
    await copyIndex(index, env.GIT_INDEX_FILE).catch(ifMissing);
    if (!(await update(from))) {
      // A file that already holds what is coming is not in the way: the user's set-up, or an update that was cut short.
      const wanted = new Set(changes.map(({ path }) => path));
      const earlier = leftovers ? await diffTrees(checkout, from, leftovers) : [];
      const present = [
        ...(await alreadyOnDisk(
          checkout,
          earlier.filter(({ path }) => wanted.has(path)),
        )),
        ...(await alreadyOnDisk(checkout, changes)),
      ];
      await stageChanges(checkout, present, env);
      await checkout.tryGit(["update-index", "-q", "--refresh"], { env });
      if (!(await update(await applyChanges(checkout, from, present)))) return false;
    }
    await rename(env.GIT_INDEX_FILE, index);
    return true;
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

async function alreadyOnDisk(checkout: Repo, changes: readonly TreeChange[]): Promise<TreeChange[]> {
  const env = { GIT_INDEX_FILE: join(checkout.gitDir, "index.hedera-harness-probe") };
  const written = changes.filter(({ status }) => status !== "deleted");
  try {
    await stageChanges(checkout, written, env);
    await checkout.tryGit(["update-index", "-q", "--refresh"], { env });
    const differing = new Set(splitZ(await checkout.git(["diff-files", "-z", "--name-only"], { env })));
    return written.filter(({ path }) => !differing.has(path));
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Git itself would write over an ignored file, or a folder of them, that is where a new file goes. */
async function wouldOverwrite(checkout: Repo, changes: TreeChange[], env: Record<string, string>): Promise<boolean> {
  const added = new Set(changes.filter(({ status }) => status === "added").map(({ path }) => path));
  const paths = new Set(added);
  for (const path of paths) if (path.includes("/")) paths.add(posix.dirname(path));
  const taken = [...paths].filter((path) => {
    const stats = unlessMissing(() => lstatSync(join(checkout.root, path), { throwIfNoEntry: false }));
    return stats && (added.has(path) || !stats.isDirectory());
  });
  if (taken.length === 0) return false;
  const others = await checkout.tryGit(["ls-files", "--others", "--", ...taken], { env });
  return !others.ok || others.stdout.length > 0;
}
