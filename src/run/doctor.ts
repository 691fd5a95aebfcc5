import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Emit } from "../core/events.ts";
import type { Health } from "../core/health.ts";
import { findRepo } from "../git/repo.ts";
import { chosenNetwork } from "../recipe/chain-block.ts";
import type { Recipe } from "../recipe/types.ts";
import { gitHealth, nodeHealth, repositoryHealth, workspacesHealth } from "../setup/preflight/machine.ts";
import { inputsHealth, recipeHealth, unlessRefused } from "../setup/preflight/recipe.ts";
import { sessionHealth } from "../setup/preflight/session.ts";
import { recover } from "../state/recovery.ts";
import { recipeInHand } from "./choose-feature.ts";
import { EventStream } from "./event-stream.ts";
import type { Target } from "./options.ts";
import { createSession } from "./session.ts";
import { withAgent } from "./settings.ts";

/** Every check of `doctor`. One that fails stops none of the others. */
export async function runDoctor(target: Target, options: { browser: boolean }): Promise<Health[]> {
  const { workspace, env } = target;
  const { recipe, checks } = await recipeHealth({
    path: await recipeInHand(target),
    workspace,
    network: chosenNetwork(env),
  });
  // It adds the plan to the recipe's files, which the repository's check counts as set-up.
  const inputs = recipe ? await inputsHealth(recipe, workspace, env) : [];
  const [git, repository, needs] = await Promise.all([
    gitHealth(workspace, env),
    unlessRefused("repository", async () => {
      const repo = await findRepo(workspace, env);
      const undone: Health[] = [];
      const emit: Emit = (event) =>
        void (
          event.type === "notice" &&
          undone.push({ id: "repository", status: "warn", message: `${event.message} Saved at ${event.savedAt}` })
        );
      if (repo) await recover(repo, emit);
      return [...undone, await repositoryHealth(repo, recipe), ...(repo ? [await workspacesHealth(repo, env)] : [])];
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
