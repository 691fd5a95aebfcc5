import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { restoreAgentFiles } from "../agents/create.ts";
import type { Health } from "../core/health.ts";
import { findRepo } from "../git/repo.ts";
import { reapOrphans } from "../process/orphans.ts";
import type { Recipe } from "../recipe/types.ts";
import { gitHealth, nodeHealth, repositoryHealth } from "../setup/preflight/machine.ts";
import { inputsHealth, recipeHealth, unlessRefused } from "../setup/preflight/recipe.ts";
import { sessionHealth } from "../setup/preflight/session.ts";
import { processRegistryOf } from "../state/paths.ts";
import { EventStream } from "./event-stream.ts";
import type { Target } from "./options.ts";
import { createSession } from "./session.ts";
import { withAgent } from "./settings.ts";

/** Every check of `doctor`. One that fails stops none of the others. */
export async function examine(target: Target, options: { browser: boolean }): Promise<Health[]> {
  const { spec: path, workspace, env } = target;
  const { recipe, checks } = await recipeHealth({ path, workspace });
  // It adds the plan to the recipe's files, which the repository's check does not count as dirt.
  const inputs = recipe ? await inputsHealth(recipe, workspace, env) : [];
  const [git, repository, needs] = await Promise.all([
    gitHealth(workspace, env),
    unlessRefused("repository", async () => {
      const repo = await findRepo(workspace, env);
      if (repo) await reapOrphans(processRegistryOf(repo.stateDir));
      if (repo) await restoreAgentFiles(repo.stateDir);
      return [await repositoryHealth(repo, recipe ?? { files: [] })];
    }),
    recipe ? unlessRefused("agent", () => needsHealth(withAgent(recipe, target.agent, env), target, options)) : [],
  ]);
  return [nodeHealth(), git, ...repository, ...checks, ...inputs, ...needs];
}

/** The session's state is in a temporary folder, so that asking leaves no trace in the project. */
async function needsHealth(
  recipe: Recipe,
  { workspace, env }: Target,
  options: { browser: boolean },
): Promise<Health[]> {
  const scratch = await mkdtemp(join(tmpdir(), "hedera-harness-doctor-"));
  const folders = { runDir: scratch, stateDir: scratch, runStateDir: scratch };
  const session = createSession({ mode: "run", recipe, workspace, env, ...folders, record() {} }, new EventStream({}));
  try {
    const redact = session.supervisor.redact;
    return (await sessionHealth(session, options)).map((check) => ({ ...check, message: redact(check.message) }));
  } finally {
    await session.supervisor.close();
    await rm(scratch, { recursive: true, force: true });
  }
}
