import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../core/files.ts";
import { type CommitText, createCommit, readLog, withFiles } from "./commits.ts";
import { fastForward } from "./fast-forward.ts";
import { replayEdits } from "./merge.ts";
import { isObjectId, type Repo } from "./repo.ts";

export function newBranchName(slug: string): string {
  return `harness/run-${slug}-${randomBytes(3).toString("hex")}`;
}

/** The recipe slug in a run branch's name. */
export function slugOfBranch(branch: string | undefined): string | undefined {
  return branch?.match(/^harness\/(?:run|extend)-(.+)-[^-]+$/)?.[1];
}

/**
 * A run's history, addressed by name and never through HEAD, since the user may be anywhere. Each commit goes first to
 * a ref of the run's own, which is deleted once the branch has caught up with it.
 */
export class RunBranch {
  readonly ownRef: string;
  /** Stands in for the branch if the user deletes it during the run. */
  private lastTip: string | undefined;

  /** `leftovers`: see `fastForward`. */
  constructor(
    readonly repo: Repo,
    readonly name: string,
    private readonly leftovers?: string,
  ) {
    this.ownRef = `refs/${name}/tip`;
  }

  /** The run's newest commit. If the run and the user have both committed since the branch last caught up, it merges. */
  async tip(): Promise<string> {
    return (await this.newest(this.branchAlone() ?? (await this.refs()))) ?? this.repo.head();
  }

  /** Adds commits that were made on an earlier `tip`. */
  async advance(commit: string): Promise<void> {
    await this.repo.git(["update-ref", this.ownRef, commit]);
    this.lastTip = commit;
    await this.catchUp();
  }

  /** Commits the harness's own files (workspace-relative; `null` deletes). With none, it only records its message. */
  async commitFiles(text: CommitText, files: Iterable<readonly [string, string | Buffer | null]> = []): Promise<void> {
    const parent = await this.tip();
    const trailers = { Run: this.name, ...text.trailers };
    const tree = await withFiles(this.repo, parent, files);
    await this.advance(await createCommit(this.repo, tree, [parent], { ...text, trailers }));
  }

  /** Brings the branch up to the run's newest commit, and says whether it is there. */
  async catchUp(): Promise<boolean> {
    const { repo, name, leftovers } = this;
    const refs = await this.refs();
    const { branch: from, own, checkedOutAt } = refs;
    const to = await this.newest(refs);
    if (to && !from) await repo.git(["update-ref", `refs/heads/${name}`, to, ""]);
    if (to && from && to !== from) {
      const checkout = checkedOutAt && checkedOutAt !== repo.root ? await repo.open(checkedOutAt) : undefined;
      if (!(await fastForward(checkout ?? repo, { branch: name, from, to, leftovers }))) return false;
    }
    if (own) await repo.git(["update-ref", "-d", this.ownRef]);
    return true;
  }

  private async newest({ branch, own }: { branch?: string; own?: string }): Promise<string | undefined> {
    this.lastTip = own && branch ? await this.join(own, branch) : (own ?? branch ?? this.lastTip);
    return this.lastTip;
  }

  private async join(own: string, branch: string): Promise<string> {
    const { repo, name } = this;
    // The reflog knows the commit that the run built on, even if the user has since amended or reset it away.
    const built = (await repo.tryGit(["merge-base", "--fork-point", `refs/heads/${name}`, own])).stdout
      .toString()
      .trim();
    if (built === branch) return own;
    const fork = await repo.git(["merge-base", own, branch]);
    if (fork === own || built === own) return branch;
    if (fork === branch && !built) return own;

    let tip = branch;
    if (built && built !== fork) {
      for (const { sha, subject, message } of (await readLog(repo, ["--first-parent", `${built}..${own}`])).reverse()) {
        const text = { subject, body: message.slice(subject.length).trim() };
        tip = await createCommit(repo, await replayEdits(repo, sha, built, branch), [tip], text);
      }
    } else {
      const tree = await replayEdits(repo, own, fork, branch);
      tip = await createCommit(repo, tree, [own, branch], { subject: "harness: merge your commits" });
    }
    await repo.git(["update-ref", this.ownRef, tip]);
    return tip;
  }

  /** A run asks for its tip dozens of times, and nearly always git's files show at once that only the branch exists. */
  private branchAlone(): { branch: string } | undefined {
    const read = (name: string): string | undefined =>
      unlessMissing(() => readFileSync(join(this.repo.commonDir, name), "utf8"));
    // In this order, since a ref is packed before its file goes, and the branch moves before the run's own ref goes.
    if (read(this.ownRef) !== undefined || read("packed-refs")?.includes(this.ownRef)) return undefined;
    const branch = read(`refs/heads/${this.name}`)?.trim() ?? "";
    return isObjectId(branch) ? { branch } : undefined;
  }

  private async refs(): Promise<{ branch?: string; own?: string; checkedOutAt?: string }> {
    const names = [`refs/heads/${this.name}`, this.ownRef];
    const listed = await this.repo.git([
      "for-each-ref",
      "--format=%(refname)%00%(objectname)%00%(worktreepath)",
      ...names,
    ]);
    const rows = listed.split("\n").map((row) => row.split("\0"));
    const [branch, own] = names.map((name) => rows.find(([ref]) => ref === name));
    return { branch: branch?.[1], own: own?.[1], checkedOutAt: branch?.[2] };
  }
}
