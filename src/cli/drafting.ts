import { relative, resolve } from "node:path";
import type { AgentName } from "../agents/registry.ts";
import { Refusal } from "../core/errors.ts";
import { EXIT_CODES, type HarnessEvent } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import { count } from "../core/text.ts";
import { DEFAULT_RECIPE } from "../recipe/defaults.ts";
import { featureName, projectOfFeature } from "../recipe/features.ts";
import { portableWord } from "../recipe/project.ts";
import type { Recipe } from "../recipe/types.ts";
import { type Line, print } from "../report/terminal/printer.ts";
import { recipeToBuild } from "../run/choose-feature.ts";
import { withSession } from "../run/session.ts";
import type { Drafted } from "../setup/draft/save.ts";
import { interruptSignal } from "./interrupt.ts";

export interface DraftingFlags {
  workspace?: string;
  agent?: AgentName;
}

function showProgress(event: HarnessEvent): void {
  if (event.type === "agent.started") print([{ text: "The agent is reading the project…" }]);
  if (event.type === "agent.activity" && event.tool) print([{ text: `  ${event.text}`, tone: "dim" }]);
  if (event.type === "notice") print([{ text: event.message, tone: "warn" }]);
}

/** Plain `run`, unless that would build something else. */
async function runCommand({ path }: Recipe, { workspace, env }: Session, flags: DraftingFlags): Promise<string> {
  const chosen = await recipeToBuild({ workspace, env }).then(
    (found) => found ?? resolve(workspace, DEFAULT_RECIPE),
    (error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error)),
  );
  const name = projectOfFeature(path) ? featureName(path) : relative(".", path);
  const options = Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, value]);
  return ["hedera-harness", "run", ...(chosen === path ? [] : [name]), ...options].map(portableWord).join(" ");
}

function summary({ recipe, files, contradicted = [] }: Drafted, next: string): Line[] {
  const shown = (path: string): string => `  ${relative(".", resolve(recipe.root, path))}`;
  const outline = recipe.increments.flatMap(({ title, contract, routes = [], commands = [] }, index) => [
    `${index + 1}. ${title}`,
    ...(contract?.assertions ?? []).map(({ id, statement }) => `   ${id}  ${statement}`),
    ...(routes.length > 0 ? [`   Opens ${routes.map(({ path }) => path).join(", ")}`] : []),
    ...commands.map(({ command }) => `   Runs ${command}`),
  ]);
  const isUngraded = !recipe.evaluator && recipe.increments.some(({ contract }) => contract);
  const warnings = [
    ...(isUngraded ? ["The recipe turns the validator off, so nothing will grade the assertions."] : []),
    ...(contradicted.length > 0
      ? [
          `This changes what ${count(contradicted.length, "proof")} of earlier work expects. If that is meant, delete before the run:`,
          ...contradicted.map(shown),
        ]
      : []),
  ];
  return [
    ...["", ...outline, "", "Written, for you to read and edit:", ...files.map(shown), ""].map((text) => ({ text })),
    ...warnings.map((text): Line => ({ text, tone: "warn" })),
    { text: `Next: ${next}`, tone: "good" },
  ];
}

/** What `new` and `draft` share: a session, the progress lines and the summary. */
export async function drafting(
  spec: string | undefined,
  flags: DraftingFlags,
  work: (session: Session, forAgent: () => Promise<Session>) => Promise<Drafted>,
): Promise<number> {
  const signal = interruptSignal();
  const target = { workspace: resolve(flags.workspace ?? "."), spec, env: process.env, agent: flags.agent };
  try {
    await withSession({ ...target, mode: "draft", signal, onEvent: showProgress }, async (session, forAgent) => {
      const drafted = await work(session, forAgent);
      print(summary(drafted, await runCommand(drafted.recipe, session, flags)));
    });
    return EXIT_CODES.passed;
  } catch (error) {
    if (signal.aborted || (error instanceof Error && error.name === "AbortError")) return EXIT_CODES.interrupted;
    throw error;
  }
}
