import { isInstall, noteCleaning } from "../stages/assert/install.ts";
import { runCommand } from "../stages/assert/run-command.ts";
import type { AgentWork } from "./agent-work.ts";

/**
 * Gives the agent its own packages: a copy of the user's, or else of the check workspace's, and then the recipe's
 * install. `installed` settles when the check workspace has had its install.
 */
export async function installForAgent(
  agentWork: AgentWork,
  source: { root: string; installed: Promise<unknown> },
): Promise<void> {
  const { agent } = agentWork;
  const { recipe, signal, emit } = agent.session;
  const work = await agentWork.update();
  if (agent.takeCleaning()) await noteCleaning(agent.session);
  await agent.installing(async () => {
    if (!(await agent.copyPackages(agent.files.repo.root))) {
      await source.installed;
      signal.throwIfAborted();
      await agent.copyPackages(source.root);
    }
    for (const command of recipe.baseline.filter(isInstall)) {
      const options = { phase: "baseline", label: "agent", env: agent.installEnv(), attempt: 0 } as const;
      const run = await runCommand({ ...agent.session, emit: () => {} }, command, options);
      if (run === "up-to-date") continue;
      // What an install does to a lockfile is not the agent's work.
      await agent.snapshot(work.base);
      await agentWork.set(work);
      if (run === "passed") continue;
      // If the user's commit fails the same way, the baseline is about to say so.
      await source.installed;
      signal.throwIfAborted();
      emit({
        type: "notice",
        kind: "note",
        message: `The install ${run.problem} in the agent's workspace. See ${run.log}`,
      });
    }
  });
}
