import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import type { Environment } from "../core/session.ts";
import { readLog } from "./commits.ts";
import type { Repo } from "./repo.ts";
import { squashBranchName } from "./squash.ts";

/** Where GitHub, GitLab, Bitbucket, Azure, Jenkins and Buildkite name the branch that a pull request is for. */
const TARGET_VARIABLES = [
  ...["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "BITBUCKET_PR_DESTINATION_BRANCH"],
  ...["SYSTEM_PULLREQUEST_TARGETBRANCH", "CHANGE_TARGET", "BUILDKITE_PULL_REQUEST_BASE_BRANCH"],
];
const MAIN_BRANCHES = ["main", "master", "trunk", "develop"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--depth=1000"];
const FETCH_TIMEOUT_MS = 60_000;

/** The commit that the branch at HEAD grew from, which is HEAD itself on a main branch. `given` is the user's `--base`. */
export async function findBase(repo: Repo, env: Environment, given?: string): Promise<string | undefined> {
  const target = given ?? TARGET_VARIABLES.map((name) => env[name]?.replace(/^refs\/heads\//, "")).find(Boolean);
  const { names, isMain } = target ? { names: [target], isMain: false } : await likelyBases(repo);
  // A main branch is compared with what has been pushed of it.
  const revisions = names.flatMap((name) => (isMain ? `origin/${name}` : [name, `origin/${name}`]));
  let base = await forkPoint(repo, revisions);
  if (isMain) return base ?? repo.head();
  if (!base && existsSync(join(repo.commonDir, "shallow"))) {
    await fetchHistory(repo, names);
    base = await forkPoint(repo, revisions);
  }
  if (base || given === undefined) return base;
  throw new Refusal(
    `--base ${given} is no commit or branch that shares history with this one. Fetch it, or name another.`,
  );
}

async function likelyBases(repo: Repo): Promise<{ names: string[]; isMain: boolean }> {
  const [current, head, [last], remote] = await Promise.all([
    repo.branch(),
    repo.head(),
    readLog(repo, ["--max-count=1", "--first-parent", "--grep=^Harness-Base: ", "HEAD"]),
    repo.git(["for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD"]),
  ]);
  if (current && MAIN_BRANCHES.includes(current)) return { names: [current], isMain: true };
  const run = last?.trailers.Run;
  const isRunBranch = current
    ? !!run && (run === current || current.startsWith(squashBranchName(run)))
    : last?.sha === head;
  const ofRun = (isRunBranch && last?.trailers.Base?.split(" ")) || [];
  // Work on another run's branch is no safer for being this run's base.
  const started = ofRun[1]?.startsWith("harness/") ? [] : ofRun;
  const names = [...started, ...MAIN_BRANCHES, remote].filter(
    (name) => name && name !== current && !name.startsWith("harness/"),
  );
  return { names, isMain: false };
}

/** The latest commit that HEAD shares with any of these revisions. */
async function forkPoint(repo: Repo, revisions: string[]): Promise<string | undefined> {
  const input = revisions.map((revision) => `${revision}^{commit}\n`).join("");
  const commits = (await repo.git(["cat-file", "--batch-check=%(objectname)"], { input })).match(/^[0-9a-f]+$/gm);
  return (commits && (await repo.tryGit(["merge-base", "HEAD", ...commits])).stdout.toString().trim()) || undefined;
}

/** A CI job usually has one commit. This moves no branch of the user's, and a failure only leaves the base unknown. */
async function fetchHistory(repo: Repo, names: string[]): Promise<void> {
  const call = { timeoutMs: FETCH_TIMEOUT_MS };
  const listing = await repo.tryGit(
    ["ls-remote", "--heads", "origin", ...names.map((name) => `refs/heads/${name}`)],
    call,
  );
  if (!listing.ok) return;
  const branches = [...listing.stdout.toString().matchAll(/\trefs\/heads\/(.+)/g)].map(([, name]) => name);
  const refspecs = branches.map((name) => `+refs/heads/${name}:refs/remotes/origin/${name}`);
  const fetched = await repo.tryGit([...FETCH, "origin", await repo.head(), ...refspecs], call);
  // The remote lacks HEAD if a commit was made here, and then the clone's own branch leads to the history.
  if (!fetched.ok)
    await repo.tryGit([...FETCH, "origin", repo.config.get("remote.origin.fetch") ?? "HEAD", ...refspecs], call);
}
