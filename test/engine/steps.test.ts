import * as fc from "fast-check";
import { expect, test } from "vitest";
import { runSteps } from "../../src/engine/steps.ts";
import { summarize } from "../../src/report/fold.ts";
import { attemptCount, finishedAttempts } from "../../src/report/summary.ts";

const rarely = (common, ...rare) => fc.oneof({ weight: 8, arbitrary: fc.constant(common) }, fc.constantFrom(...rare));

const endless = (values) => fc.iterator(values, { minLength: Number.POSITIVE_INFINITY });
const world = fc.record({
  stepCount: fc.integer({ min: 1, max: 3 }),
  maxAttempts: fc.integer({ min: 1, max: 4 }),
  opening: fc.constantFrom("first", "continue", "recheck", "repair"),
  checks: fc.array(
    fc.record({
      stage: fc.constantFrom("assert", "smoke", "evaluate"),
      cost: fc.constantFrom("instant", "quick", "slow"),
      blocking: fc.boolean(),
      rewrites: fc.constantFrom(undefined, "keep", "keep-once"),
    }),
    { maxLength: 5 },
  ),
  userCommits: endless(rarely(false, true)),
  /** Where among the engine's events those of the baseline fall. */
  baselineAt: fc.array(fc.nat(), { minLength: 3, maxLength: 3 }),
  agent: endless(rarely("edits", "idle", "idle", "cut short", "fault")),
  outcomes: endless(
    rarely("pass", "findings", "findings", "findings", "partial", "rewrite", "fault", "throw", "abort"),
  ),
});

/** Plays a random world to the engine, and notes what really happened in it. */
async function play({ stepCount, maxAttempts, opening, checks: shapes, agent, outcomes, userCommits }) {
  const abort = new AbortController();
  const seen = { events: [], checkpoints: [], faultedAttempts: [], passedOn: new Map(), trees: [] };
  let tree = 0;
  let stepStart = 0;
  let rewriting = false;
  let current;
  const fault = () => {
    seen.faultedAttempts.push(current);
    return { kind: "fault", fault: { cause: "outage", remedy: "wait" } };
  };
  const checks = shapes.map((shape, index) => ({
    ...shape,
    id: `check-${index}`,
    async run() {
      const outcome = outcomes.next().value;
      rewriting = outcome === "rewrite";
      if (outcome === "fault") return fault();
      if (outcome === "throw") throw new Error(fault().fault.cause);
      if (outcome === "abort") abort.abort(fault());
      if (outcome === "findings" || outcome === "partial") {
        seen.passedOn.delete(this.id);
        return {
          kind: "findings",
          partial: outcome === "partial",
          findings: [{ id: `${this.id}:${tree % 2}`, category: "static", message: "wrong" }],
        };
      }
      seen.passedOn.set(this.id, { tree, attempt: current });
      return { kind: "pass" };
    },
  }));
  const ending = await runSteps({
    steps: Array.from({ length: stepCount }, (_, index) => ({ id: `step-${index}`, title: "", brief: "" })),
    maxAttempts,
    firstAttempt: 1,
    models: { main: "main", fix: "fix" },
    signal: abort.signal,
    emit(event) {
      if (event.type === "attempt.started") current = event.attempt;
      seen.events.push(event);
    },
    async resumePoint() {
      stepStart = tree;
      return { next: opening, open: [] };
    },
    async generate() {
      const turn = agent.next().value;
      if (turn === "fault") return fault();
      if (turn !== "idle") tree++;
      return turn === "cut short"
        ? { kind: "findings", findings: [{ id: "late", category: "agent", message: "late" }] }
        : { kind: "pass" };
    },
    collectWork: async () => ({ fingerprint: String(tree), empty: tree === stepStart }),
    openChecks: async (_, known) => ({
      known,
      run: {
        checks,
        candidate: () => ({}),
        keepOrRevert: async (_, keep) => keep && rewriting && ++tree > 0,
        close: async () => {},
      },
    }),
    async checkpoint(attempt, verdict) {
      const branchMoved = userCommits.next().value;
      const facts = { tree, empty: tree === stepStart, passedOn: new Map(seen.passedOn), branchMoved };
      seen.checkpoints.push({ attempt, verdict, ...facts });
      if (branchMoved) tree++;
      return { commit: "c", parent: "p", fingerprint: String(facts.tree), branchMoved };
    },
    consult: async () => ({ kind: "proceed" }),
  });
  return { ending, checks, ...seen };
}

const holds = (property) =>
  fc.assert(
    fc.property(world, async (given) => property(await play(given), given)),
    { seed: 4, numRuns: 1500 },
  );

test("nothing passes unless every check passed, in that attempt, on the tree that was committed", async () => {
  let passes = 0;
  await holds(({ ending, checks, checkpoints }, { stepCount }) => {
    const passed = checkpoints.filter(({ verdict }) => verdict.passed);
    expect(ending.result === "passed").toBe(passed.filter(({ branchMoved }) => !branchMoved).length === stepCount);
    for (const { attempt, tree, empty, passedOn } of passed) {
      passes++;
      expect(empty).toBe(false);
      for (const { id, rewrites } of checks) {
        expect(passedOn.get(id)).toEqual({
          attempt: attempt.number,
          tree: rewrites === "keep-once" ? expect.any(Number) : tree,
        });
      }
    }
  });
  expect(passes).toBeGreaterThan(500);
});

test("a fault or an interruption ends the run at once and spends no attempt", () =>
  holds(({ ending, faultedAttempts, checkpoints }) => {
    expect(faultedAttempts.length).toBe(["aborted", "interrupted"].includes(ending.result) ? 1 : 0);
    expect(checkpoints.map(({ attempt }) => attempt.number)).not.toContain(faultedAttempts[0]);
  }));

test("no step gets more attempts than its budget, and their numbers keep rising", () =>
  holds(({ events }, { maxAttempts }) => {
    const started = events.filter(({ type }) => type === "attempt.started");
    expect(started.map(({ attempt }) => attempt)).toEqual(started.map((_, index) => index + 1));
    for (const { step } of started) {
      expect(started.filter((each) => each.step === step && each.kind !== "recheck").length).toBeLessThanOrEqual(
        maxAttempts,
      );
    }
  }));

test("a finding is fixed only in an attempt that ran its check", () =>
  holds(({ events }) => {
    let ran = new Set();
    for (const event of events) {
      if (event.type === "attempt.started") ran = new Set();
      if (event.type === "check.started") ran.add(event.check);
      if (event.type !== "attempt.finished") continue;
      for (const id of event.fixed.filter((each) => each.includes(":"))) expect(ran).toContain(id.split(":")[0]);
    }
  }));

test("repairs use the cheaper model, except after a repair that fixed nothing", () =>
  holds(({ checkpoints }) => {
    for (const [index, { attempt }] of checkpoints.entries()) {
      const before = checkpoints[index - 1];
      if (attempt.kind !== "repair") expect(attempt.model).toBe(attempt.kind === "recheck" ? undefined : "main");
      else if (before?.attempt.step !== attempt.step || before.attempt.kind !== "repair")
        expect(attempt.model).toBe("fix");
      else if (before.verdict.fixed.length === 0) {
        const { open, added } = before.verdict;
        const cameBack = open.some(({ id, unchecked }) => !unchecked && !added.includes(id));
        if (cameBack || !open.some(({ unchecked }) => unchecked)) expect(attempt.model).toBe("main");
      }
    }
  }));

test("the summary agrees with the engine, wherever among its events the baseline's fall", () =>
  holds(({ events, checkpoints, ending }, { baselineAt }) => {
    const ofBaseline = [
      { type: "command.finished", phase: "baseline", name: "install" },
      { type: "command.finished", phase: "baseline", name: "build" },
      { type: "baseline.finished", passed: true },
    ];
    const places = baselineAt.map((place) => place % (events.length + 1)).sort((a, b) => a - b);
    const mixed = [...events, { type: "run.finished", ...ending }].flatMap((event, at) => [
      ...ofBaseline.filter((_, index) => places[index] === at),
      event,
    ]);
    const all = [{ type: "run.started", mode: "run", cycle: 0, steps: [] }, { type: "baseline.started" }, ...mixed];
    const summary = summarize(all.map((event) => ({ v: 1, at: "2027-01-01T00:00:00.000Z", ...event })));

    expect(finishedAttempts(summary).map(({ number, end }) => [number, end.passed])).toEqual(
      checkpoints.map(({ attempt, verdict }) => [attempt.number, verdict.passed]),
    );
    expect(attemptCount(summary)).toBe(checkpoints.length);
    expect([summary.baseline.commands.length, summary.baseline.end.passed]).toEqual([2, true]);
  }));
