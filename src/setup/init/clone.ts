import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { FaultError, Refusal } from "../../core/errors.ts";
import type { Environment } from "../../core/session.ts";
import { type GitOptions, git, tryGit } from "../../process/git.ts";

const SCAFFOLD = "https://github.com/hedera-dev/scaffold-hbar.git";
/** The one template that create-scaffold-hbar does not call by its branch's name. */
const BLANK_TEMPLATE = "blank-template";
const CLONE_TIMEOUT_MS = 600_000;
const LIST_TIMEOUT_MS = 30_000;

export interface Source {
  repo: string;
  branch: string;
}

export function sourceOf({ repo, ref, template }: { repo?: string; ref?: string; template?: string }): Source {
  const name = template === "blank" ? BLANK_TEMPLATE : template;
  const templateBranch = name && (name.includes("/") ? name : `templates/${name}`);
  return { repo: repo ?? SCAFFOLD, branch: ref ?? templateBranch ?? "main" };
}

function templateName(branch: string): string {
  const name = branch.slice("templates/".length);
  return name === BLANK_TEMPLATE ? "blank" : name;
}

export const withoutCredentials = (text: string): string => text.replace(/(:\/\/)[^\s/]*@/g, "$1");

async function explainFailure({ repo, branch }: Source, stderr: string, options: GitOptions): Promise<Error> {
  const listing = await tryGit(["ls-remote", "--heads", "--", repo], { ...options, timeoutMs: LIST_TIMEOUT_MS });
  const branches = [...listing.stdout.toString().matchAll(/\trefs\/heads\/(.+)/g)].map((match) => match[1] ?? "");
  const name = withoutCredentials(repo);
  if (!listing.ok || branches.includes(branch)) {
    const remedy = "Check the address and your connection, then run init again.";
    return new FaultError({ cause: `Could not clone ${name}.`, details: withoutCredentials(stderr), remedy });
  }
  const templates = branches.filter((branch) => branch.startsWith("templates/"));
  const others = branches.filter((branch) => !templates.includes(branch)).slice(0, 20);
  const choices = [
    ...templates.map((template) => `  --template ${templateName(template)}  (${template})`),
    ...others.map((other) => `  --ref ${other}`),
  ];
  return new Refusal(
    [`${name} has no branch ${branch}.${choices.length > 0 ? " It offers:" : ""}`, ...choices].join("\n"),
  );
}

/** Leaves the branch's files in `target`, staged in a new repository with no history and no remote. */
export async function cloneFiles(source: Source, target: string, options: GitOptions): Promise<void> {
  const args = ["clone", "--quiet", "--depth=1", `--branch=${source.branch}`, "--", source.repo, target];
  const cloned = await tryGit(args, { ...options, timeoutMs: CLONE_TIMEOUT_MS });
  options.signal?.throwIfAborted();
  if (!cloned.ok) throw await explainFailure(source, cloned.stderr, options);

  const inside = { cwd: target, env: options.env };
  const entries = (await git(["ls-files", "--stage", "-z"], inside)).split("\0");
  await rm(join(target, ".git"), { recursive: true, force: true });
  await git(["init", "--quiet", "--initial-branch=main"], inside);
  await git(["add", "--all", "--force"], inside);
  // A submodule is an empty folder here, which `add` does not see.
  const submodules = entries.filter((entry) => entry.startsWith("160000 "));
  await git(["update-index", "-z", "--index-info"], {
    ...inside,
    input: submodules.map((entry) => `${entry}\0`).join(""),
  });
}

/** Makes or amends the clone's one commit, with the tracked files and those of `paths` that git does not ignore. */
export async function commitScaffold(target: string, paths: string[], env: Environment, amend = false): Promise<void> {
  const options = { cwd: target, env };
  await git(["add", "--update"], options);
  for (const path of paths.filter((path) => existsSync(join(target, path)))) await tryGit(["add", "--", path], options);
  const identity = ["-c", "user.name=hedera-harness", "-c", "user.email=hedera-harness@local"];
  const commit = ["commit", "--quiet", "--no-gpg-sign", "-m", "Initial scaffold from scaffold-hbar"];
  await git([...identity, ...commit, ...(amend ? ["--amend"] : [])], options);
}
