import { existsSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "./project.ts";

/** A shell line for an agent or a check. It waits if the test has asked for a pause at `point`, once for each request. */
export function pause(point) {
  const file = `"$OUTSIDE"/${point}`;
  return `if mv ${file}.wanted ${file}.held 2>/dev/null; then while test -e ${file}.held; do sleep 0.02; done; fi`;
}

/** The same for a command that also runs on the user's commit, which has no `src` yet. */
export const pauseOnWork = (point) => `test ! -e src || ${pause(point)}`;

/** Starts `run --json`, asking for a pause at `point`, and resolves once it has a branch. */
export async function startRun(project, point, args = []) {
  const [wanted, held] = [`${point}.wanted`, `${point}.held`];
  writeFiles(project.outside, { [wanted]: "" });
  const { child, seen, done } = project.start(["run", "--json", ...args]);
  const events = () =>
    seen.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const started = () => events().find(({ type }) => type === "run.started");
  const isOver = () => child.exitCode !== null || child.signalCode !== null;
  const isHeld = () => existsSync(join(project.outside, held));
  const release = ({ pauseAgain = false } = {}) =>
    writeFiles(project.outside, { [wanted]: pauseAgain ? "" : null, [held]: null });

  await until(() => started() || isOver(), "the run to start");
  if (!started()?.git) throw new Error(`The run did not start:\n${(await done).output}`);
  return {
    pid: child.pid,
    branch: started().git.branch,
    agentWorkspace: started().agentWorkspace,
    events,
    isOver,
    isHeld,
    release,
    /** Lets the run go on to its end, and gives its result. */
    finish() {
      release();
      return done;
    },
    async stop(signal) {
      child.kill(signal);
      await until(isOver, "the run to stop");
      release();
    },
  };
}

/** Starts a run, and resolves once it is waiting at `point`. */
export async function runUntil(project, point, args = []) {
  const run = await startRun(project, point, args);
  await until(() => run.isHeld() || run.isOver(), `the run to reach ${point}`);
  if (!run.isHeld()) throw new Error(`The run ended before ${point}:\n${(await run.finish()).output}`);
  return run;
}
