import { isInstall, noteCleaning, planInstall } from "../stages/assert/install.ts";
import { runCommand } from "../stages/assert/run-command.ts";
import type { AgentWork } from "./agent-work.ts";

/**
 * Gives the agent its own packages: a copy of the user's, or else of the check workspace's, and then the recipe's
 * install. `installed` settles when the check workspace has had its install.
 */
export async function installForAgent(
  agentWork: AgentWork,
  check: { root: string; installed: Promise<unknown> },
): Promise<void> {
  const { agent } = agentWork;
  const { recipe, signal, emit } = agent.session;
  const session = { ...agent.session, emit: () => {} };
  const work = await agentWork.update();
  await agent.refresh();
  if (agent.installedFor === work.tree) return;
  if (agent.takeCleaning()) await noteCleaning(session);
  if (!(await agent.copyPackages(agent.files.repo.root))) {
    await check.installed;
    signal.throwIfAborted();
    await agent.copyPackages(check.root);
  }
  let hasFailed = false;
  for (const command of recipe.baseline.filter(isInstall)) {
    if (!(await planInstall(session, command))) continue;
    const options = { phase: "baseline", label: "agent", attempt: 0 } as const;
    const run = await agent.installing(() => runCommand(session, command, options));
    // What an install does to a lockfile is not the agent's work.
    await agent.snapshot(work.base);
    await agentWork.set(work);
    if (typeof run === "string") continue;
    hasFailed = true;
    // If the user's commit fails the same way, the baseline is about to say so.
    await check.installed;
    signal.throwIfAborted();
    emit({
      type: "notice",
      kind: "note",
      message: `The install ${run.problem} in the agent's workspace. See ${run.log}`,
    });
  }
  if (!hasFailed) agent.installedFor = work.tree;
}
