import { randomBytes } from "node:crypto";
import { type Fault, Refusal } from "../core/errors.ts";
import { unfinishedOperation } from "../workspace/checkout.ts";
import type { Repo } from "./repo.ts";

export function newRunBranch(slug: string): string {
  return `harness/run-${slug}-${randomBytes(3).toString("hex")}`;
}

/** The recipe slug in a run branch's name. */
export function slugOfBranch(branch: string | undefined): string | undefined {
  return branch?.match(/^harness\/(?:run|extend)-(.+)-[^-]+$/)?.[1];
}

/** Checks out a local branch, or makes it from the remote one of that name. */
export async function switchTo(repo: Repo, branch: string): Promise<void> {
  const result = await repo.tryGit(["switch", "--quiet", "--", branch]);
  if (!result.ok) {
    throw new Refusal(
      `Cannot continue ${branch}: ${result.stderr}\nList run branches with: git branch --all --list "*harness/*"`,
    );
  }
}

/** Each branch's commit, less the branches that a worktree has checked out: their owners may move them. */
export async function idleBranches(repo: Repo): Promise<Record<string, string>> {
  const format = "--format=%(refname:lstrip=2) %(objectname)%(if)%(worktreepath)%(then) busy%(end)";
  const rows = (await repo.git(["for-each-ref", format, "refs/heads"])).split("\n").map((row) => row.split(" "));
  return Object.fromEntries(rows.filter((row) => row.length === 2));
}

/** Why nothing can be committed, if the agent has left the run branch or touched another one. */
export async function branchFault(
  repo: Repo,
  branch: string,
  idle: Record<string, string>,
): Promise<Fault | undefined> {
  const [current, now] = await Promise.all([repo.branch(), idleBranches(repo)]);
  const operation = unfinishedOperation(repo);
  const causes: string[] = [];
  const remedies: string[] = [];
  if (operation) {
    causes.push(`left a ${operation} unfinished`);
    remedies.push(`git ${operation} ${operation === "bisect" ? "reset" : "--abort"}`);
  }
  if (current !== branch) {
    causes.push(current ? `switched to ${current}` : "detached HEAD");
    remedies.push(`git switch ${branch}`);
  }
  for (const [name, was] of Object.entries(idle)) {
    if (now[name] === was) continue;
    const tip = (await repo.tryGit(["rev-parse", "--verify", "--quiet", `refs/heads/${name}`])).stdout
      .toString()
      .trim();
    if (tip === was || (tip && !now[name] && name !== current)) continue;
    causes.push(tip ? `moved ${name} to ${tip.slice(0, 7)}` : `deleted ${name}`);
    remedies.push(`git branch --force ${name} ${was.slice(0, 12)}`);
  }
  if (causes.length === 0) return undefined;
  return {
    cause: `The agent ${causes.join(", and ")}. Nothing was committed.`,
    remedy: `Put things back, then run again to continue: ${remedies.join(" && ")}`,
  };
}
