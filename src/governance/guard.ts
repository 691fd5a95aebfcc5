import { writeState } from "../core/files.ts";
import { packageFile } from "../core/package-root.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import type { Tools } from "../core/tool.ts";
import type { Repo } from "../git/repo.ts";
import { Desk } from "./boundary/desk.ts";
import { pushSettings, tracingTo } from "./boundary/git-guard.ts";
import type { Policy } from "./boundary/policy.ts";
import { standIns } from "./boundary/stand-ins.ts";
import { askTool, instructionsFor } from "./briefing.ts";
import type { Context } from "./context.ts";
import { decisionsIn } from "./gates/decisions.ts";
import type { History } from "./history.ts";
import type { Work } from "./work.ts";

/** What one turn of the generator is given, and held to. */
export interface AgentGuard {
  hook: { file: string; args: string[] };
  env: Record<string, string>;
  tools: Tools;
  instructions: string;
}

export function policyFor(session: Session, work: Work, step: Step, history: History | undefined): Policy {
  const { files, actions, gates } = session.recipe.governance;
  const current = work.plans.findIndex(({ tasks }) => tasks.some((task) => task.step.id === step.id));
  // A later plan's summary would mark that plan as finished.
  const reserved = work.plans
    .slice(current + 1)
    .flatMap(({ summary }) => (summary && summary !== work.plans[current]?.summary ? [`./${summary}`] : []));
  const decisions = history ? decisionsIn(history).filter((decision) => decision.step === step.id) : [];
  return {
    workspace: session.workspace,
    files: reserved.length > 0 ? { ...files, denied: [...(files?.denied ?? []), ...reserved] } : files,
    actions,
    forbiddenCommands: session.recipe.forbiddenCommands,
    askFirst: gates.some(({ trigger }) => trigger === "before-every-action"),
    granted: decisions.flatMap(({ grants = [] }) => grants),
    requests: new Desk(session.runStateDir, step.id).requests,
  };
}

/** Starts a turn: the desk is cleared, and the policy is put where the hook reads it. */
export async function guardTurn(
  session: Session,
  step: Step,
  { repo, policy, context }: { repo: Repo | undefined; policy: Policy; context: Context | undefined },
): Promise<AgentGuard> {
  const { governance: config, generator } = session.recipe;
  const desk = new Desk(session.runStateDir, step.id);
  await desk.clear();
  await writeState(desk.policy, policy);

  const hookless = generator !== undefined && !generator.speaksAcp;
  const mayPush = [...(policy.actions?.allowed ?? []), ...policy.granted].some((name) => name.startsWith("git:push"));
  const hook = { file: process.execPath, args: [packageFile("dist/cli.js"), "hook", desk.policy] };
  const env = {
    ...(repo && pushSettings(repo, session.supervisor.childEnv, { mayPush, anywhere: hookless })),
    ...(hookless && (await standIns(session, policy, desk.standIns, [hook.file, ...hook.args]))),
  };
  if (!config.governed || !context) return { hook, env, tools: {}, instructions: "" };
  return {
    hook,
    env: { ...env, ...(hookless && config.actions && tracingTo(desk.gitTrace)), HARNESS_QUESTION_FILE: desk.questions },
    tools: hookless ? {} : askTool(desk),
    instructions: instructionsFor(config, context, hookless ? desk.questions : undefined),
  };
}
