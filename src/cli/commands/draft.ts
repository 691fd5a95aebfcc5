import { resolve } from "node:path";
import { EXIT_CODES, type HarnessEvent } from "../../core/events.ts";
import type { AgentName } from "../../recipe/types.ts";
import { type Line, print } from "../../report/terminal/printer.ts";
import { withSession } from "../../run/session.ts";
import { type DraftedFile, draftChecks } from "../../setup/draft/draft.ts";
import { interruptSignal } from "../interrupt.ts";

function showProgress(event: HarnessEvent): void {
  if (event.type === "agent.started") print([{ text: "Asking the agent for checks…" }]);
  if (event.type === "agent.activity" && event.tool) print([{ text: `  ${event.text}`, tone: "dim" }]);
  if (event.type === "notice") print([{ text: event.message, tone: "warn" }]);
}

function summary(files: readonly DraftedFile[], isGraded: boolean): Line[] {
  const settings = [...files.flatMap(({ setting }) => setting ?? []), ...(isGraded ? [] : ["validator.enabled: true"])];
  return [
    { text: "Drafted, for you to review:", tone: "good" },
    ...files.map(({ path, replaces }) => ({
      text: `  ${path}${replaces ? `  (to use it, move it over ${replaces})` : ""}`,
    })),
    ...(settings.length > 0 ? ["Then set in the recipe:", ...settings.map((each) => `  ${each}`)] : []).map((text) => ({
      text,
    })),
    { text: "Check the result with: hedera-harness doctor --recipe-only" },
  ];
}

export default async function draft(
  spec: string | undefined,
  flags: { workspace?: string; agent?: AgentName },
): Promise<number> {
  const signal = interruptSignal();
  const target = {
    workspace: resolve(flags.workspace ?? "."),
    spec: spec && resolve(spec),
    env: process.env,
    agent: flags.agent,
  };
  try {
    await withSession({ ...target, mode: "draft", signal, onEvent: showProgress }, async (session, forAgent) =>
      print(summary(await draftChecks(session, forAgent), session.recipe.evaluator !== undefined)),
    );
    return EXIT_CODES.passed;
  } catch (error) {
    if (signal.aborted) return EXIT_CODES.interrupted;
    throw error;
  }
}
