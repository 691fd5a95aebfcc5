// Builds the events of a run, and puts them where the CLI looks. It has no imports from vitest, so a benchmark can use it.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const RUN_ID = "2027-01-02T10-00-00-000Z-tides";
export const BRANCH = "harness/run-tides-a1b2c3";

/** A picture of one pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const finding = (id, more = {}) => ({ id, category: "commands", message: `${id} is broken`, ...more });

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** `workspace` must be the root of a git repository for `commit` and `save`. Time moves only as durations say. */
export function createJournal(workspace = "/app", { runId = RUN_ID, from = "2027-01-02T10:00:00.000Z" } = {}) {
  const runDir = join(workspace, ".harness/runs", runId);
  const events = [];
  let clock = Date.parse(from);
  let attempts = 0;
  let open = [];
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Tester", "-c", "user.email=tester@example.com", ...args], {
      cwd: workspace,
      encoding: "utf8",
    }).trim();
  const emit = (type, body = {}) => {
    events.push({ v: 1, at: new Date(clock).toISOString(), type, ...body });
    return journal;
  };
  const stage = (name, durationMs, failed, inside) => {
    emit("stage.started", { stage: name });
    clock += durationMs;
    inside();
    emit("stage.finished", { stage: name, result: failed ? "findings" : "pass", durationMs });
  };
  const check = (id, name, findings, durationMs) =>
    emit("check.finished", {
      check: id,
      stage: name,
      result: findings.length ? "findings" : "pass",
      findings,
      durationMs,
    });

  const journal = {
    events,
    runDir,
    emit,
    artifact: (path, content = PNG) => put(join(runDir, path), content),
    start(more = {}) {
      const steps = [{ id: "prd.md", title: "Tide table" }];
      const branch = { root: workspace, branch: BRANCH, baseBranch: "main", baseSha: "0".repeat(40) };
      const about = { mode: "run", runId, name: "tides", recipePath: join(workspace, ".harness/spec.yaml"), steps };
      emit("run.started", {
        ...about,
        workspace,
        runDir,
        agent: "claude",
        maxAttempts: 3,
        cycle: 0,
        git: branch,
        ...more,
      });
      return emit("step.started", { step: "prd.md", index: 0, title: "Tide table" });
    },
    /** Commits these files, for an attempt's `checkpoint`. */
    commit(files) {
      const parent = git("rev-parse", "HEAD");
      for (const [path, content] of Object.entries(files)) put(join(workspace, path), content);
      git("--literal-pathspecs", "add", "--", ...Object.keys(files));
      git("commit", "-q", "-m", "A checkpoint");
      return { parent, commit: git("rev-parse", "HEAD") };
    },
    /** A whole attempt. Each finding fails the stage that its category belongs to. */
    attempt({
      findings = [],
      usage = {},
      routes = [],
      assertions = [],
      checkpoint,
      minutes = 6,
      overlapMs = 0,
      ...started
    } = {}) {
      const began = clock;
      const about = { step: started.step ?? "prd.md", attempt: ++attempts };
      const model = started.model ?? "opus";
      emit("attempt.started", { ...about, kind: attempts === 1 ? "first" : "repair", model, ...started });
      stage("generate", minutes * 60_000, false, () => {
        emit("agent.started", { role: "generator", model, log: join(runDir, "logs/generator.log") });
        emit("agent.activity", { role: "generator", text: "Edit pages/tides.tsx", tool: "Edit" });
        emit("agent.finished", { role: "generator", model, usage, durationMs: minutes * 60_000 });
      });
      clock -= overlapMs;
      const of = (category) => findings.filter((one) => one.category === category);
      stage("assert", 48_000, of("commands").length, () => check("command:build", "assert", of("commands"), 48_000));
      if (routes.length > 0) {
        stage("smoke", 9000, of("playwright").length, () => {
          for (const route of routes) {
            emit("route.checked", {
              name: route.path,
              passed: true,
              status: 200,
              consoleErrors: [],
              durationMs: 800,
              ...route,
            });
          }
          check("smoke", "smoke", of("playwright"), 9000);
        });
      }
      if (assertions.length > 0) {
        stage("evaluate", 150_000, of("semantic").length, () => {
          const plain = { passed: true, by: "judged", summary: "It holds.", evidence: [], screenshots: [] };
          for (const assertion of assertions) emit("assertion.graded", { ...plain, ...assertion });
          check("evaluate", "evaluate", of("semantic"), 150_000);
        });
      }
      const missingFrom = (list, others) =>
        list.map(({ id }) => id).filter((id) => !others.some((one) => one.id === id));
      const moved = { fixed: missingFrom(open, findings), added: missingFrom(findings, open) };
      open = findings.map((one) => ({ ...one, check: "command:build" }));
      const passed = open.length === 0;
      return emit("attempt.finished", { ...about, passed, open, ...moved, ...checkpoint, durationMs: clock - began });
    },
    finish(result, more = {}) {
      const durationMs = clock - Date.parse(events.findLast(({ type }) => type === "run.started").at);
      const { commit } = events.findLast(({ type }) => type === "attempt.finished") ?? {};
      return emit("run.finished", {
        result,
        commit,
        open,
        next: ["hedera-harness report --open"],
        durationMs,
        ...more,
      });
    },
    save() {
      const lines = events.map((event) => `${JSON.stringify(event)}\n`).join("");
      return put(join(workspace, ".git/hedera-harness/root/runs", runId, "journal.jsonl"), lines);
    },
  };
  return journal;
}

/** Saves a run in which every attempt commits code, takes a screenshot and trades one finding for another. */
export function saveLongRun(workspace, attempts) {
  const journal = createJournal(workspace).start({ maxAttempts: attempts });
  for (let n = 1; n <= attempts; n++) {
    const code = Array.from({ length: 60 }, (_, line) => `export const tide${line} = ${n * line};\n`).join("");
    const screenshot = journal.artifact(`screenshots/attempt-${n}.png`);
    const problems = [n, n + 1, n + 2].map((id) => finding(`build:${id}`, { details: code.slice(0, 600), screenshot }));
    journal.attempt({
      findings: n < attempts ? problems : [],
      usage: { inputTokens: 90_000, outputTokens: 4000, costUsd: 0.42 },
      routes: [{ path: "/tides", screenshot }],
      checkpoint: journal.commit({ "src/tides.ts": code, [`src/station-${n}.ts`]: code }),
    });
  }
  journal.finish("passed").save();
  return journal;
}
