import type { EventOf, HarnessEvent } from "../core/events.ts";
import type { Gate } from "../core/gate.ts";
import { type Attempt, commitOf, type RunSummary, workedMs } from "./summary.ts";

/** Folds events into one summary, which it updates in place. There is none until a run has started. */
export function createFold(): (event: HarnessEvent) => RunSummary | undefined {
  const early: HarnessEvent[] = [];
  let run: RunSummary | undefined;
  return (event) => {
    if (run) {
      apply(run, event);
    } else if (event.type === "run.started") {
      run = begin(event);
      for (const held of early) apply(run, { ...held, at: event.at });
    } else {
      early.push(event);
    }
    return run;
  };
}

export function summarize(events: readonly HarnessEvent[]): RunSummary | undefined {
  const fold = createFold();
  return events.reduce<RunSummary | undefined>((_, event) => fold(event), undefined);
}

function begin(start: EventOf<"run.started">): RunSummary {
  const lists = { attempts: [], open: [], calls: [], notices: [], chain: [], gates: [] };
  return { startedAt: start.at, updatedAt: start.at, start, earlierMs: 0, now: {}, stepResults: new Map(), ...lists };
}

function beginAttempt(run: RunSummary, at: string, facts: Partial<Attempt>): Attempt {
  const lists = { stages: [], checks: [], commands: [], routes: [], assertions: [] };
  const attempt: Attempt = { number: 0, cycle: run.start.cycle, startedAt: at, updatedAt: at, ...lists, ...facts };
  run.attempts.push(attempt);
  run.now = { step: run.now.step, attempt };
  return attempt;
}

function apply(run: RunSummary, event: HarnessEvent): void {
  // `validate` runs its stages without announcing an attempt.
  const attempt = (): Attempt => run.now.attempt ?? beginAttempt(run, event.at, {});
  const number = run.now.attempt?.number || undefined;
  switch (event.type) {
    case "run.started":
      Object.assign(run, { earlierMs: workedMs(run), start: event, end: undefined, decidedSince: undefined, now: {} });
      break;
    case "baseline.started":
      run.baseline = { commands: [] };
      run.now.baseline = true;
      break;
    case "baseline.finished":
      run.baseline = { commands: run.baseline?.commands ?? [], end: event };
      // The baseline may end in the middle of an attempt.
      run.now.baseline = undefined;
      break;
    case "step.started":
      run.stepResults.delete(event.step);
      run.now = { step: event };
      break;
    case "step.finished":
      // A step that this run delivered is still its own work when a later invocation passes over it.
      if (run.stepResults.get(event.step) !== "passed" || event.result === "failed") {
        run.stepResults.set(event.step, event.result);
      }
      break;
    case "attempt.started": {
      const { step, kind, model, escalated } = event;
      beginAttempt(run, event.at, { number: event.attempt, step, kind, model, escalated });
      break;
    }
    case "stage.started":
      attempt().stages.push({ stage: event.stage, startedAt: event.at });
      run.now.stage = event.stage;
      break;
    case "stage.finished": {
      const started = attempt().stages.findLast(({ stage }) => stage === event.stage);
      if (started) started.end = event;
      break;
    }
    case "check.started":
      run.now.check = event.check;
      break;
    case "check.finished":
      // Checks start again when one of them rewrites the tree, and only the last round counts.
      replace(attempt().checks, event, ({ check }) => check === event.check);
      run.now.check = undefined;
      break;
    case "agent.started": {
      const call = { role: event.role, model: event.model, attempt: number };
      run.calls.push(call);
      run.now.agent ??= { calls: [], model: event.model, toolCalls: 0 };
      run.now.agent.calls.push(call);
      break;
    }
    case "agent.activity":
      if (!run.now.agent) break;
      run.now.agent.activity = event.text;
      if (event.tool) run.now.agent.toolCalls++;
      break;
    case "agent.finished": {
      const call = run.now.agent?.calls.shift();
      if (call) Object.assign(call, { model: event.model ?? call.model, usage: event.usage });
      if (run.now.agent?.calls.length === 0) run.now.agent = undefined;
      break;
    }
    case "command.finished":
      if (event.phase === "baseline") run.baseline?.commands.push(event);
      else replace(attempt().commands, event, ({ phase, name }) => phase === event.phase && name === event.name);
      break;
    case "server.ready":
      if (run.now.attempt) run.now.attempt.server = event;
      break;
    case "route.checked":
      replace(attempt().routes, event, ({ name }) => name === event.name);
      break;
    case "assertion.graded":
      replace(attempt().assertions, event, ({ assertion }) => assertion === event.assertion);
      break;
    case "chain.activity":
      run.chain.push({ ...event, attempt: number });
      break;
    case "notice":
      run.notices.push({ ...event, attempt: number });
      break;
    case "attempt.finished":
      Object.assign(attempt(), { end: event, updatedAt: event.at });
      run.open = event.open;
      run.now = { step: run.now.step };
      break;
    case "gate.opened":
      replace(run.gates, { gate: event.gate }, ({ gate, decision }) => gate.id === event.gate.id && !decision);
      break;
    case "gate.decided": {
      const opened = run.gates.findLast(({ gate }) => gate.id === event.gate);
      if (opened && !opened.decision) opened.decision = event.decision;
      // A revision needs no open gate, and the same gate may be sent back twice.
      else run.gates.push({ gate: opened?.gate ?? unopenedGate(run, event.gate), decision: event.decision });
      // A decision can be recorded days after the invocation ended, and the wait is not working time.
      if (!run.end) break;
      run.decidedSince = event.decision;
      return;
    }
    case "run.finished":
      run.end = event;
      run.open = event.open;
      break;
  }
  run.updatedAt = event.at;
  if (run.now.attempt) run.now.attempt.updatedAt = event.at;
}

function unopenedGate(run: RunSummary, id: string): Gate {
  return { id, type: "human-verify", title: run.start.name, lines: [], commit: commitOf(run) ?? "" };
}

function replace<Item>(list: Item[], item: Item, isSame: (other: Item) => boolean): void {
  const index = list.findIndex(isSame);
  list[index < 0 ? list.length : index] = item;
}
