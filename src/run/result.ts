import { closingWords } from "../core/closing-words.ts";
import { type EventOf, EXIT_CODES, type HarnessEvent } from "../core/events.ts";
import type { Session } from "../core/session.ts";
import type { Step } from "../core/step.ts";
import { endingOf } from "../engine/ending.ts";
import type { Ending } from "../engine/ports.ts";
import { createRunFiles } from "../report/run-files.ts";
import { ignoreFolder } from "../state/paths.ts";
import type { HarnessResult } from "./harness-result.ts";

/** Runs `work` and then its clean-ups, newest first. A failed clean-up spoils no other, nor an earlier failure. */
export async function concluded(
  session: Session,
  work: (defer: (cleanUp: () => Promise<void>) => void) => Promise<Ending>,
): Promise<Ending> {
  const cleanUps = [() => session.supervisor.close(), () => ignoreFolder(session.workspace, "runs")];
  let ending = await work((cleanUp) => cleanUps.unshift(cleanUp)).catch((error: unknown) =>
    endingOf(error, session.signal),
  );
  for (const cleanUp of cleanUps) {
    await cleanUp().catch((error: unknown) => {
      if (ending.result === "passed") ending = endingOf(error, session.signal);
    });
  }
  return ending;
}

export interface Finisher {
  onEvent(event: HarnessEvent): void;
  finish(ending: Ending, facts: { next: string[]; branch?: string; commit?: string }): Promise<HarnessResult>;
}

/** Keeps the run's files up to date, and at the end tells the result in an event, in the files and to the caller. */
export function createFinisher(session: Session, earlier: HarnessEvent[]): Finisher {
  const startedAt = Date.now();
  const files = createRunFiles(earlier, { env: session.env, redact: (text) => session.supervisor.redact(text) });
  const events = [...earlier];
  let told: Ending | undefined;
  return {
    onEvent(event) {
      if (event.type === "run.finished") told = event;
      events.push(event);
      files.onEvent(event);
    },
    async finish(ending, { next, branch, commit }) {
      const words = closingWords(events);
      const lastWords = words.length > 0 ? words : undefined;
      session.emit({ type: "run.finished", ...ending, commit, next, lastWords, durationMs: Date.now() - startedAt });
      await files.flush();
      // The event has been through redaction, and the ending has not.
      const { result, open, reason, fault, gate } = told ?? ending;
      const exitCode = EXIT_CODES[result];
      return {
        result,
        passed: result === "passed",
        exitCode,
        open,
        reason,
        fault,
        gate,
        branch,
        commit,
        network: events.findLast((event) => event.type === "run.started")?.network,
        runDir: session.runDir,
      };
    },
  };
}

type SessionFacts = Pick<
  EventOf<"run.started">,
  "mode" | "name" | "recipePath" | "workspace" | "runDir" | "agent" | "network" | "steps"
>;

/** The part of `run.started` that every mode shares. */
export function sessionFacts({ mode, recipe, workspace, runDir }: Session, steps: readonly Step[]): SessionFacts {
  const agent = recipe.generator ? "custom" : recipe.agents[0];
  return {
    mode,
    name: recipe.name,
    recipePath: recipe.path,
    workspace,
    runDir,
    agent,
    network: recipe.chain?.network,
    steps: steps.map(({ id, title }) => ({ id, title })),
  };
}
