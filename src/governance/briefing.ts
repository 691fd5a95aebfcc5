import { appendFile } from "node:fs/promises";
import { z } from "zod";
import { oneLine } from "../core/text.ts";
import type { Tools } from "../core/tool.ts";
import type { GovernanceConfig, Scope } from "../recipe/schema/governance.ts";
import type { Desk } from "./boundary/desk.ts";
import { ASK_TOOL } from "./boundary/tool-actions.ts";
import type { Context } from "./context.ts";

const MOST_INLINE_CHARACTERS = 100_000;

function scopeLines(subject: string, scope: Scope | undefined): string[] {
  return [
    ...(scope?.allowed ? [`- ${subject} allowed: ${scope.allowed.join(", ") || "none"}`] : []),
    ...(scope?.denied.length ? [`- ${subject} denied: ${scope.denied.join(", ")}`] : []),
  ];
}

/** The rules and context of a governed run, as the agent is told them. `questionFile` is for an agent without MCP. */
export function instructionsFor(config: GovernanceConfig, context: Context, questionFile: string | undefined): string {
  const { skill, files, actions, output, artifacts, gates } = config;
  const ask = questionFile
    ? `write the question to ${questionFile}, with a line "- option" for each choice,`
    : `call the ${ASK_TOOL} tool`;
  const rules = [
    ...(skill ? [`- Use the skill "${skill}" for this work.`] : []),
    ...scopeLines("File changes", files),
    ...scopeLines("Actions", actions),
    ...(actions
      ? ["- Any other action stops the run until a person answers, so stay within these where you can."]
      : []),
    ...(output.format ? [`- The output is ${output.format}.`] : []),
    ...(output.sections.length > 0 ? [`- Each document needs these headings: ${output.sections.join(", ")}`] : []),
    ...artifacts.filter(({ createdBy }) => createdBy === "task").map(({ path }) => `- Artifacts go in ${path}`),
    `- If you need a decision that only a person can make, ${ask} and end your turn.`,
    ...gates
      .filter(({ trigger }) => trigger === "on-ambiguity")
      .map(
        ({ description = "" }) => `- Where a requirement is unclear, ask in that way and do not guess. ${description}`,
      ),
  ];
  const loaded = context.files.map(({ path, text }) => {
    // A NUL shows a binary or UTF-16 file, which would be noise in a prompt.
    const isPasted = text.length <= MOST_INLINE_CHARACTERS && !text.includes("\0");
    return `## Context: ${path}\n\n${isPasted ? text.trim() : "Read this file before you start."}`;
  });
  return [`## Rules of this run\n\n${rules.join("\n")}`, ...loaded].join("\n\n");
}

export function askTool(desk: Desk): Tools {
  const inputSchema = z.object({ question: z.string().min(1), options: z.array(z.string()).optional() });
  return {
    [ASK_TOOL]: {
      description: "Ask a person something that you cannot decide. The run pauses when your turn ends.",
      inputSchema,
      async execute({ question, options = [] }: z.output<typeof inputSchema>) {
        const lines = [oneLine(question, 4000), ...options.map((option) => `- ${oneLine(option)}`), "---"];
        await appendFile(desk.questions, `${lines.join("\n")}\n`);
        return "The question is noted. End your turn now; you will be started again with the answer.";
      },
    },
  };
}
