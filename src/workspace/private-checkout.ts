import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ifMissing, readState, writeState } from "../core/files.ts";
import type { Repo } from "../git/repo.ts";

/** A second copy of the project, out of the agent's way. It borrows the installed packages instead of copying them. */
export interface PrivateCheckout {
  /** The copy of the workspace. */
  workspace: string;
  /** A scratch folder beside it. */
  scratch: string;
  /** Makes it match `tree`, and copies in these ignored files of the repository. Unchanged files are not touched. */
  sync(tree: string, ignored?: readonly string[]): Promise<void>;
}

const BORROWED = ["node_modules", ".yarn/cache", ".yarn/unplugged"];
const pointerOf = (stateDir: string): string => join(stateDir, "private-checkout.json");

/** `packages` are the workspace-relative folders that may have dependencies of their own. */
export async function createPrivateCheckout(repo: Repo, packages: readonly string[]): Promise<PrivateCheckout> {
  const scratch = await mkdtemp(join(tmpdir(), "hedera-harness-"));
  await writeState(pointerOf(repo.stateDir), scratch);
  const root = join(scratch, "project");
  await repo.git(["init", "--quiet", "--template=", root]);

  const folders = new Set(["", ...[".", ...packages].map(repo.toRepoPath)]);
  for (const path of [...folders].flatMap((folder) => BORROWED.map((name) => join(folder, name)))) {
    if (!existsSync(join(repo.root, path))) continue;
    await mkdir(dirname(join(root, path)), { recursive: true });
    await symlink(join(repo.root, path), join(root, path), "junction");
  }

  const env = { GIT_INDEX_FILE: join(scratch, "index"), GIT_WORK_TREE: root, GIT_DIR: repo.gitDir };
  return {
    workspace: join(root, repo.toRepoPath(".")),
    scratch,
    async sync(tree, ignored = []) {
      await repo.git(["read-tree", "--reset", "-u", "--no-recurse-submodules", tree], { env });
      for (const path of ignored.filter((each) => !each.endsWith("/"))) {
        await cp(join(repo.root, path), join(root, path), { verbatimSymlinks: true }).catch(ifMissing);
      }
    },
  };
}

/** Also after a crash. Links are removed, not followed. */
export async function removePrivateCheckout(stateDir: string): Promise<void> {
  const scratch = await readState<string>(pointerOf(stateDir));
  if (!scratch) return;
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  await rm(pointerOf(stateDir));
}
