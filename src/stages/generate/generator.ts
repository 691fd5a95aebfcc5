import type { Agent, AgentRequest, AgentResult } from "../../agents/types.ts";
import type { HarnessEvent } from "../../core/events.ts";
import { type Finding, type Outcome, outcomeOf } from "../../core/outcome.ts";
import type { Session } from "../../core/session.ts";
import type { Step } from "../../core/step.ts";
import { listSome } from "../../core/text.ts";
import type { Tools } from "../../core/tool.ts";
import type { Attempt } from "../../engine/ports.ts";
import type { UnfinishedAttempt } from "../../state/run-record.ts";
import { AGENT_COMMITTER } from "../../workspace/agent-commits.ts";
import type { Custody } from "../../workspace/custody.ts";
import { writeContextFiles } from "./context-files.ts";
import { holdEnvFiles } from "./env-files.ts";
import { generatorPrompt, type PromptContext } from "./prompt.ts";

/** What the agent is given for one step, beside the prompt. */
export interface Kit extends Pick<AgentRequest, "hook" | "env" | "system"> {
  skills: PromptContext["skills"];
  tools: Tools;
  instructions: string;
  /** Takes the skills out of the tree again, where the project's own linters would find them. */
  putAway(): Promise<void>;
}

export interface GeneratorParts {
  session: Session;
  custody: Custody;
  agent: Agent;
  steps: readonly Step[];
  cycle: number;
  /** The whole run's events so far. */
  history(): readonly HarnessEvent[];
  kitFor(step: Step): Promise<Kit>;
}

/** GENERATE: one go of the agent at an attempt. */
export class Generator {
  private undone: string[] = [];

  constructor(private readonly parts: GeneratorParts) {}

  async run(attempt: Attempt, unfinished: UnfinishedAttempt): Promise<Outcome> {
    const { session, custody } = this.parts;
    const current = async (): Promise<string> => custody.fingerprint(await custody.worktree.latest());
    // The user may have stashed or discarded the work since.
    if (unfinished.generated && (await current()) !== unfinished.startedFrom) {
      session.emit({
        type: "notice",
        kind: "note",
        message: "The agent had finished this attempt, so its work is judged as it is.",
      });
      return outcomeOf(unfinished.generated);
    }
    const kit = await this.parts.kitFor(attempt.step);
    const copies = await writeContextFiles(session, attempt.step);
    const before = await current();
    const interrupted = unfinished.startedFrom !== undefined;
    unfinished.startedFrom ??= before;
    unfinished.generated = undefined;
    await custody.save();

    const context = { ...this.parts, ...copies, recipe: session.recipe, skills: kit.skills, undone: this.undone };
    const sections = [
      await generatorPrompt(context, attempt, before !== unfinished.startedFrom),
      kit.instructions,
      attempt.guidance && `## From the person who reviews this work\n\n${attempt.guidance}`,
    ];
    const prompt = session.supervisor.redact(sections.filter(Boolean).join("\n\n"));
    const resume = this.conversation(attempt, interrupted, prompt);

    let result = { kind: "done", text: "" } as AgentResult;
    let trespasses: Finding[] = [];
    const restoreEnvFiles = await holdEnvFiles(session, custody);
    this.undone = await custody.lend(async () => {
      result = await this.call(attempt, kit, { prompt, resume }).finally(async () => {
        trespasses = await restoreEnvFiles();
        await kit.putAway();
      });
      session.signal.throwIfAborted();
      if (result.kind !== "done" || result.denied?.length) return;
      unfinished.generated = trespasses;
      await custody.save();
    });
    const savedAt = custody.asideFolder();
    for (const path of await copies.restore(savedAt)) {
      session.emit({
        type: "notice",
        kind: "undone",
        message: `The agent changed ${path}. That was saved aside and undone.`,
        savedAt,
      });
    }

    const outcome = outcomeOfAgent(result, (await current()) !== before);
    if (outcome.kind === "fault") return outcome;
    unfinished.generated = [...(outcome.kind === "findings" ? outcome.findings : []), ...trespasses];
    await custody.save();
    return outcomeOf(unfinished.generated);
  }

  private async call(attempt: Attempt, kit: Kit, words: Pick<AgentRequest, "prompt" | "resume">): Promise<AgentResult> {
    const { session, agent, cycle } = this.parts;
    const prefix = { first: "generator", repair: "repair" }[attempt.kind as string] ?? `continue-cycle-${cycle}`;
    const tools =
      Object.keys(kit.tools).length > 0
        ? await (await import("../../browser/mcp-host.ts")).hostTools(kit.tools, session.signal)
        : undefined;
    try {
      return await agent.run({
        role: "generator",
        ...words,
        label: `${prefix}-attempt-${attempt.number}`,
        model: attempt.model,
        system: kit.system,
        hook: kit.hook,
        mcp: tools && { harness: tools.url },
        env: { ...kit.env, ...AGENT_COMMITTER },
        signal: session.signal,
      });
    } finally {
      await tools?.close();
    }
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

/** An agent that could not work at all says nothing about the app, so that is a fault and costs no attempt. */
function outcomeOfAgent(result: AgentResult, changedSomething: boolean): Outcome {
  if (result.kind === "fault") return result;
  if (result.kind === "done") {
    if (changedSomething || !result.denied?.length) return { kind: "pass" };
    const cause = `The agent was denied permission to use ${listSome(result.denied)}, and changed nothing.`;
    return {
      kind: "fault",
      fault: { cause, remedy: "Allow that in its settings or in generator.args, then run again." },
    };
  }
  const { reason, message, details, log } = result;
  if (reason === "exit" && !changedSomething) {
    const remedy = "It changed nothing, so no attempt was spent. Fix what it reports, then run again.";
    return { kind: "fault", fault: { cause: message, details, log, remedy } };
  }
  const id = reason === "exit" ? "generator-exit" : "generator-timeout";
  return outcomeOf([{ id, category: "agent", message, details, log }]);
}
