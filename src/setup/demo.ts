import { cp, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Document, parseDocument, type YAMLSeq } from "yaml";
import type { AgentName } from "../agents/registry.ts";
import { messageOf, Refusal } from "../core/errors.ts";
import { packageFile } from "../core/package-root.ts";
import type { Environment } from "../core/session.ts";
import { openRepo } from "../git/repo.ts";
import { git } from "../process/git.ts";
import { DEFAULT_RECIPE } from "../recipe/defaults.ts";

const SMOKE_FILE = ".harness/validators/smoke.yaml";
/** They end the journey of the second route. */
const PAYMENT_STEPS = 3;

/** Makes a git repository of the example app, in `folder` or a temporary one. With no `agent` it keeps the replay. */
export async function createExample(
  folder: string | undefined,
  { agent, hasChain }: { agent?: AgentName; hasChain: boolean },
  env: Environment,
): Promise<string> {
  if (folder) await refuseUnlessEmpty(folder);
  const target = folder ?? (await mkdtemp(join(tmpdir(), "hedera-harness-demo-")));
  await cp(packageFile("skeletons", "example"), target, { recursive: true });
  // npm leaves files called .gitignore out of a package.
  await rename(join(target, "gitignore"), join(target, ".gitignore"));
  if (agent) await useRealAgent(target, agent);
  if (!hasChain) await leaveOutChain(target);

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
  await editYaml(join(target, DEFAULT_RECIPE), (recipe) => {
    recipe.delete("generator");
    recipe.set("agent", agent);
    recipe.set("validator", { enabled: true });
  });
}

async function leaveOutChain(target: string): Promise<void> {
  await editYaml(join(target, DEFAULT_RECIPE), (recipe) => recipe.delete("chainValidation"));
  await editYaml(join(target, SMOKE_FILE), (smoke) => {
    const steps = smoke.getIn(["routes", 1, "steps"]) as YAMLSeq;
    steps.items.splice(-PAYMENT_STEPS);
  });
}

async function editYaml(path: string, edit: (document: Document) => void): Promise<void> {
  const document = parseDocument(await readFile(path, "utf8"));
  edit(document);
  await writeFile(path, String(document));
}
