import { cp, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { messageOf, Refusal } from "../core/errors.ts";
import { packageFile } from "../core/package-root.ts";
import type { Environment } from "../core/session.ts";
import { openRepo } from "../git/repo.ts";
import { git } from "../process/git.ts";
import { DEFAULT_RECIPE } from "../recipe/defaults.ts";
import type { AgentName } from "../recipe/types.ts";

/** Makes a git repository of the example app, in `folder` or a temporary one. With no `agent` it keeps the replay. */
export async function createExample(
  folder: string | undefined,
  agent: AgentName | undefined,
  env: Environment,
): Promise<string> {
  if (folder) await refuseUnlessEmpty(folder);
  const target = folder ?? (await mkdtemp(join(tmpdir(), "hedera-harness-demo-")));
  await cp(packageFile("skeletons", "example"), target, { recursive: true });
  // npm leaves files called .gitignore out of a package.
  await rename(join(target, "gitignore"), join(target, ".gitignore"));
  if (agent) await useRealAgent(target, agent);

  const unlocated = { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  await git(["init", "--quiet", "--initial-branch=main"], { cwd: target, env: unlocated });
  const repo = await openRepo(target, env);
  await repo.git(["add", "--all", "--force"]);
  await repo.git(["commit", "--quiet", "--no-gpg-sign", "--message", "Start the example app"]);
  return target;
}

async function refuseUnlessEmpty(folder: string): Promise<void> {
  const advice = "Name a new or empty folder, or none for a temporary one.";
  const entries = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw new Refusal(`The demo cannot use ${folder} (${messageOf(error)}). ${advice}`);
  });
  if (entries.length > 0) throw new Refusal(`${folder} is not empty. ${advice}`);
}

/** The replay holds the answer, which a real agent must not find. */
async function useRealAgent(target: string, agent: AgentName): Promise<void> {
  await rm(join(target, ".harness", "replay"), { recursive: true });
  const path = join(target, DEFAULT_RECIPE);
  const recipe = parseDocument(await readFile(path, "utf8"));
  recipe.delete("generator");
  recipe.set("agent", agent);
  recipe.set("validator", { enabled: true });
  await writeFile(path, String(recipe));
}
