import { FaultError } from "../core/errors.ts";
import type { AttemptKind } from "../core/events.ts";
import type { GateAnswer, GateMoment } from "../core/gate.ts";
import type { OpenFinding } from "../core/outcome.ts";
import type { Step } from "../core/step.ts";
import { count } from "../core/text.ts";
import { type AttemptResult, runAttempt } from "./attempt.ts";
import { endingOf } from "./ending.ts";
import { type Attempt, type Ending, Halt, type Ports } from "./ports.ts";

interface Progress {
  nextAttempt: number;
  open: OpenFinding[];
}

/** Delivers each step in turn. It never throws: every way out is an ending. */
export async function runSteps(ports: Ports): Promise<Ending> {
  const progress: Progress = { nextAttempt: ports.firstAttempt, open: [] };
  try {
    for (const [index, step] of ports.steps.entries()) await runStep(ports, progress, step, index);
    return { result: "passed", open: [] };
  } catch (error) {
    return endingOf(error, ports.signal, progress.open);
  }
}

async function runStep(ports: Ports, progress: Progress, step: Step, index: number): Promise<void> {
  const work = async (kind: AttemptKind, guidance?: string, isTentative?: boolean): Promise<void> => {
    ports.emit({ type: "step.started", step: step.id, index, title: step.title });
    const failure = await deliver(ports, progress, step, { kind, guidance, isTentative });
    ports.emit({ type: "step.finished", step: step.id, index, result: failure ? "failed" : "passed" });
    if (failure) throw new Halt({ result: "failed", reason: failure });
  };

  const start = await ports.resumePoint(step);
  progress.open = start.open;
  if (start.next) {
    const { guidance } = await passGate(ports, { at: "before-step", step });
    await (guidance && start.next === "recheck"
      ? work("continue", guidance)
      : work(start.next, guidance, start.isTentative));
  } else {
    ports.emit({ type: "step.finished", step: step.id, index, result: "already-delivered" });
  }
  for (;;) {
    const answer = await passGate(ports, { at: "after-step", step, last: index === ports.steps.length - 1 });
    if (answer.kind === "proceed") return;
    await work(answer.kind === "revise" ? "revision" : "recheck", answer.guidance);
  }
}

/** Attempts a step until it passes, and otherwise says why it stopped. */
async function deliver(
  ports: Ports,
  progress: Progress,
  step: Step,
  opening: Pick<Attempt, "kind" | "guidance" | "isTentative">,
): Promise<string | undefined> {
  let { kind, guidance, isTentative } = opening;
  let previous: AttemptResult | undefined;
  let spent = 0;
  let idleRepairs = 0;
  let escalated = false;
  for (;;) {
    ports.signal.throwIfAborted();
    const number = progress.nextAttempt++;
    const model = kind === "recheck" ? undefined : ports.models[kind === "repair" && !escalated ? "fix" : "main"];
    ports.emit({ type: "attempt.started", step: step.id, attempt: number, kind, model, escalated });
    const fresh = kind !== "repair" || previous?.repeated === true;
    const isLastRepair = kind === "repair" && spent + 1 >= ports.maxAttempts;
    const attempt = { number, kind, step, model, fresh, isLastRepair, isTentative, open: progress.open, guidance };
    isTentative = false;
    const result = await runAttempt(ports, attempt, previous);
    if (result === "asked") {
      guidance = (await passGate(ports, { at: "after-attempt", step, findings: progress.open })).guidance ?? guidance;
      progress.nextAttempt = number;
      continue;
    }
    progress.open = result.open;
    if (result.passed && !result.branchMoved) return undefined;
    if (result.passed) {
      if (kind !== "recheck") spent++;
      [kind, previous, escalated] = ["recheck", undefined, false];
      continue;
    }

    if (attempt.isTentative) {
      [kind, progress.nextAttempt] = ["continue", number];
      continue;
    }

    const answer = await passGate(ports, { at: "after-attempt", step, findings: result.open });
    // A person's answer changes the task, so the count starts again.
    const redirected = answer.guidance !== undefined && answer.guidance !== guidance;
    guidance = answer.guidance ?? guidance;
    if (redirected) spent = idleRepairs = 0;
    else if (kind !== "recheck") spent++;
    if (kind === "repair" && result.unchanged && !redirected) idleRepairs++;
    if (kind !== "recheck" && !redirected) stopIfNotTheWorks(attempt, result);
    if (idleRepairs === 2) return "Two repairs changed nothing.";
    if (spent >= ports.maxAttempts) return `The budget of ${count(ports.maxAttempts, "attempt")} is spent.`;

    // A finding that was not checked again may well be fixed.
    const mayHaveFixed =
      result.fixed.length > 0 || (!result.repeated && result.open.some(({ unchecked }) => unchecked));
    escalated = kind === "repair" && (result.unchanged || !mayHaveFixed);
    kind = kind === "recheck" ? "continue" : "repair";
    previous = result;
  }
}

/** A failure that the user's commit has too may be the feature's own test, so the agent has had one try at it. */
function stopIfNotTheWorks({ open: told }: Attempt, { open, unchanged }: AttemptResult): void {
  const stuck = open.find(
    ({ id, withoutWork, unchecked }) =>
      withoutWork && (!unchecked || unchanged) && told.some((earlier) => earlier.id === id && earlier.withoutWork),
  );
  if (!stuck) return;
  throw new FaultError({
    cause: `${stuck.message}, and the agent's try at it changed nothing.`,
    remedy:
      "Get it to pass on your commit, or correct the check, then run again. If the feature has to make it pass, running again gives the agent another try.",
    details: stuck.details,
    log: stuck.log,
  });
}

async function passGate(
  ports: Ports,
  moment: GateMoment,
): Promise<Exclude<GateAnswer, { kind: "pause" | "rejected" }>> {
  const answer = await ports.consult(moment);
  if (answer.kind === "rejected") throw new Halt({ result: "failed", reason: answer.reason });
  if (answer.kind !== "pause") return answer;
  ports.emit({ type: "gate.opened", gate: answer.gate });
  throw new Halt({ result: "paused", gate: answer.gate });
}
