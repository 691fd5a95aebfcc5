import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { createAgent } from "../../agents/create.ts";
import { type PromptVariables, renderPrompt } from "../../agents/prompts.ts";
import type { Agent } from "../../agents/types.ts";
import { FaultError } from "../../core/errors.ts";
import { readState, writeState } from "../../core/files.ts";
import type { Session } from "../../core/session.ts";
import { bullets, sha256 } from "../../core/text.ts";
import { serverFromScripts } from "../../recipe/app.ts";
import { type Limits, readAnswer } from "./answer.ts";

/** What has been said about one idea or brief. It is kept until the files are written, so a failure loses nothing. */
export interface Notes {
  /** The user's answers to the agent's questions. */
  replies?: string;
  /** The agent's last answer, valid or not. */
  answer?: string;
}

export interface DraftRequest {
  /** The idea or the brief, which the notes are kept by. */
  subject: string;
  /** Names the saved prompt and the log. */
  label: string;
  variables: PromptVariables;
  schemaFor(found: Record<string, unknown>): z.ZodType;
}

/** The agent behind `new` and `draft`. It reads a copy of the project and answers in JSON. */
export class Drafter {
  private readonly noteFiles = new Set<string>();

  private constructor(
    private readonly session: Session,
    private readonly agent: Agent,
    readonly limits: Limits,
  ) {}

  static async open(session: Session, forAgent: () => Promise<Session>): Promise<Drafter> {
    const { recipe, workspace } = session;
    const server = recipe.server ?? (await serverFromScripts(workspace, recipe.project));
    const limits = { hasServer: !!server, hasChain: !!recipe.chain };
    return new Drafter(session, createAgent(await forAgent(), "drafter"), limits);
  }

  async notes(subject: string): Promise<Notes> {
    return (await readState<Notes>(this.noteFile(subject))) ?? {};
  }

  async keep(subject: string, notes: Notes): Promise<void> {
    const { redact } = this.session.supervisor;
    const safe = Object.entries(notes).map(([key, text]) => [key, text && redact(text)]);
    await writeState(this.noteFile(subject), Object.fromEntries(safe));
  }

  async discardNotes(): Promise<void> {
    await Promise.all([...this.noteFiles].map((file) => rm(file, { force: true })));
  }

  /** An answer that its schema rejects goes back once, with the reasons. */
  async ask({ subject, label, variables, schemaFor }: DraftRequest): Promise<unknown> {
    const notes = await this.notes(subject);
    const prompt = await this.prompt({ ...variables, replies: notes.replies });
    const call = async (text: string, name: string): Promise<string> => {
      const answer = await this.run(text, name);
      await this.keep(subject, { ...notes, answer });
      return answer;
    };
    const first = readAnswer(notes.answer ?? (await call(prompt, label)), schemaFor);
    if (!first.problems) return first.value;

    const correction = [
      `## Your earlier answer (answer.json)\n\n${first.text}`,
      `## Why it was rejected\n\n${bullets(first.problems)}`,
      "Correct these, keep the rest, and answer again with the whole object.",
    ];
    const second = readAnswer(await call([prompt, ...correction].join("\n\n"), `${label}-again`), schemaFor);
    if (!second.problems) return second.value;
    throw new FaultError({
      cause: "The agent's answer was invalid twice, so nothing was written.",
      details: bullets(second.problems),
      remedy: "Run the same command again: the agent carries on from this answer, and from yours.",
    });
  }

  private prompt(variables: PromptVariables): Promise<string> {
    const { recipe } = this.session;
    // A project's own prompt that has no place for the idea was written for `draft` alone.
    const isUsable = !variables.idea || recipe.promptOverrides.draft?.includes("{{idea}}");
    return renderPrompt(isUsable ? recipe : { promptOverrides: {} }, "draft", {
      ...this.limits,
      idPrefix: recipe.schemaVersion === 3 ? "E" : "C",
      projectCommands: recipe.commands.map(({ command }) => `\`${command}\``).join(", "),
      projectRoutes: recipe.smoke?.routes.map(({ path }) => `\`${path}\``).join(", "),
      ...variables,
    });
  }

  private async run(prompt: string, label: string): Promise<string> {
    const { signal } = this.session;
    const result = await this.agent.run({ role: "drafter", prompt, label, signal });
    signal.throwIfAborted();
    if (result.kind === "done") return result.text;
    if (result.kind === "fault") throw new FaultError(result.fault);
    const { message, details, log } = result;
    throw new FaultError({ cause: message, details, log, remedy: "Run the same command again." });
  }

  private noteFile(subject: string): string {
    const file = join(this.session.stateDir, "drafts", `${sha256(subject).slice(0, 16)}.json`);
    this.noteFiles.add(file);
    return file;
  }
}
