import type { Agent, AgentRequest, AgentResult } from "../../agents/types.ts";
import { hostTools } from "../../browser/mcp-host.ts";
import { freePort } from "../../browser/port.ts";
import type { HarnessEvent } from "../../core/events.ts";
import type { Step } from "../../core/step.ts";
import type { Tools } from "../../core/tool.ts";
import { NO_CHANGE } from "../../engine/attempt.ts";
import type { Attempt, TurnOutcome } from "../../engine/ports.ts";
import { Desk } from "../../governance/boundary/desk.ts";
import type { Governance } from "../../governance/open.ts";
import { revisionsPath } from "../../governance/requests/revisions.ts";
import type { ResolvedSkill } from "../../skills/metadata.ts";
import { stageSkills } from "../../skills/stage.ts";
import type { Work } from "../../state/run-record.ts";
import type { AgentWorkspace } from "../../workspace/agent-workspace.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { noticeOnce } from "../assert/notice.ts";
import { checkCommandEnv, describeCheckTools } from "./check-command.ts";
import { writeContextFiles } from "./context-files.ts";
import { copyEvidence, inAgentsTerms } from "./evidence.ts";
import { outcomeOfTurn } from "./outcome.ts";
import { generatorPrompt } from "./prompt.ts";
import { describeServices } from "./services.ts";

export interface GeneratorParts {
  workspace: AgentWorkspace;
  check: Workspace;
  agent: Agent;
  governance: Governance;
  extras: { system?: string; tools?: Tools };
  steps: readonly Step[];
  cycle: number;
  skills(): Promise<ResolvedSkill[]>;
  /** The whole run's events so far. */
  history(): readonly HarnessEvent[];
}

/** How the agent's work is checked while it is at it. */
export interface TurnChecks extends Required<Pick<AgentRequest, "isBusy" | "onProcess">> {
  /** Each call answers within `limitMs`. */
  tools(limitMs: number): Tools;
}

export interface TurnFacts {
  /** The work as the turn begins. */
  start: Work;
  /** An earlier invocation started the agent on this attempt, and with `hasWork` it left something. */
  wasInterrupted: boolean;
  hasWork: boolean;
  /** The check files that the agent edited last time. */
  undone: string[];
  /** How the brief has been edited since the agent last worked to it. */
  briefChanges?: string;
  checks: TurnChecks;
  /** Where to save an edit that is undone. */
  saveTo: string;
}

/** GENERATE: one turn of the agent, in its own workspace. */
export class Generator {
  constructor(private readonly parts: GeneratorParts) {}

  async run(attempt: Attempt, facts: TurnFacts): Promise<AgentResult> {
    const { start, wasInterrupted, hasWork, undone, briefChanges, checks, saveTo } = facts;
    const { workspace, check, agent, governance, extras, steps, cycle } = this.parts;
    const { session } = workspace;
    const [staged, guard, copies, open] = await Promise.all([
      this.parts.skills().then((skills) => stageSkills(session, skills, workspace.files.repo.workspace)),
      governance.forAgent(attempt.step, session),
      writeContextFiles(session, attempt.step),
      Promise.all(attempt.open.map((finding) => copyEvidence(workspace, finding))),
    ]);
    await workspace.leaveOut(staged.paths);
    for (const note of staged.notes) noticeOnce(session, "note", note);

    const context = { ...copies, recipe: session.recipe, steps, cycle, skills: staged.skills, undone, briefChanges };
    const sections = [
      await generatorPrompt(context, { ...attempt, open }, hasWork),
      guard.instructions,
      describeServices(session),
      describeCheckTools(session),
      attempt.guidance && `## From the person who reviews this work\n\n${attempt.guidance}`,
    ];
    const prompt = inAgentsTerms(sections.filter(Boolean).join("\n\n"), check, workspace);

    const prefix = { first: "generator", repair: "repair" }[attempt.kind as string] ?? `continue-cycle-${cycle}`;
    const needed = { ...extras.tools, ...guard.tools };
    const host = await hostTools({ ...checks.tools(agent.toolCallMs), ...needed }, session.signal);
    try {
      return await agent.run({
        role: "generator",
        prompt,
        resume: this.conversation(attempt, wasInterrupted, prompt),
        label: `${prefix}-attempt-${attempt.number}`,
        model: attempt.model,
        system: extras.system,
        hook: guard.hook,
        hasChanged: async () => (await workspace.snapshot(start.base)) !== start.tree,
        mcp: { harness: host.url },
        // The agent has the checks as a command too.
        mcpIsOptional: Object.keys(needed).length === 0,
        isBusy: checks.isBusy,
        onProcess: checks.onProcess,
        // The app's usual port may be the user's own server, which shows none of the agent's work.
        env: await checkCommandEnv(session, host.url, { PORT: String(await freePort()), ...guard.env }),
        signal: session.signal,
      });
    } finally {
      await host.close();
      for (const path of await copies.restore(saveTo)) {
        const message = `The agent changed ${path}. That was saved aside and undone.`;
        session.emit({ type: "notice", kind: "undone", message, savedAt: saveTo });
      }
    }
  }

  /** What a turn means for its attempt. An agent that changed nothing is heard, since it may have asked something. */
  async outcome({ step, kind, open }: Attempt, result: AgentResult, changedSomething: boolean): Promise<TurnOutcome> {
    const { emit, runStateDir, recipe } = this.parts.workspace.session;
    if (result.kind === "done" && (await this.hasQuestion(step))) return { kind: "pass", hasAsked: true };
    if (result.kind === "done" && result.lastWords && !changedSomething) {
      const message = "The agent changed nothing. Its last words:";
      emit({ type: "notice", kind: "warning", message, quote: result.lastWords });
    }
    const awaitsPerson = (await new Desk(runStateDir, step.id).readRequests()).length > 0;
    const wasTold = open.some(({ id }) => id === NO_CHANGE.id);
    const isRevision = kind === "revision" && !!step.revisions?.length;
    const revisionIn = isRevision ? revisionsPath(recipe, this.parts.workspace.files.repo.workspace) : undefined;
    return outcomeOfTurn(result, { changedSomething, wasTold, awaitsPerson, revisionIn });
  }

  /** Whether the agent's last turn on this step ended in a question for a person. */
  async hasQuestion(step: Step): Promise<boolean> {
    const { recipe, runStateDir } = this.parts.workspace.session;
    return recipe.governance.governed && (await new Desk(runStateDir, step.id).readQuestions()).length > 0;
  }

  /** The conversation to carry on: the last attempt's for a repair, or this attempt's own after an interruption. */
  private conversation(attempt: Attempt, interrupted: boolean, prompt: string): AgentRequest["resume"] {
    if (!this.parts.agent.can.resume || (attempt.fresh && !interrupted)) return undefined;
    let resume: AgentRequest["resume"];
    let wanted = false;
    for (const event of this.parts.history()) {
      if (event.type === "attempt.started") {
        wanted = event.step === attempt.step.id && (!attempt.fresh || event.attempt === attempt.number);
      } else if (wanted && (event.type === "agent.conversation" || event.type === "agent.finished")) {
        if (event.role !== "generator" || !event.conversation) continue;
        const known = resume?.conversation === event.conversation ? resume.total : undefined;
        resume = { conversation: event.conversation, prompt, total: ("total" in event && event.total) || known };
      }
    }
    return resume;
  }
}
