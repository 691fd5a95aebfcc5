// The scripted agent. It thinks, makes the next edit of its script and stops, unless its own build of that fails.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readLines, write } from "./measure.mjs";

const [outside, ...words] = process.argv.slice(2);
const log = join(outside, "calls.jsonl");
const script = JSON.parse(readFileSync(join(outside, "script.json"), "utf8"));
const { edits, think = 0, sumUp = 0, build, refuse } = script;

const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);

/** Longer than the tool waits for files to be still. */
const IDLE_SECONDS = 7;
/** The sandbox hides the tool's processes, but not their ports. */
const listeners = () =>
  ["tcp", "tcp6"].flatMap((table) => readFileSync(`/proc/net/${table}`, "utf8").match(/:0000 0A /g) ?? []).length;
const listenersAtStart = process.platform === "linux" ? listeners() : undefined;
/** A dev server that is idle may yet write its cache. Where that cannot be told, no time is skipped. */
const hasDevServer = () => listenersAtStart === undefined || listeners() > listenersAtStart;

/** Once the machine is idle the tool has nothing left to do, and the rest of the time is skipped. */
async function ponder(seconds) {
  for (let left = seconds, idleFor = 0; left > 0 && (idleFor < IDLE_SECONDS || hasDevServer()); left--) {
    console.log("thinking");
    const before = busyMs();
    await sleep(1000 * Math.min(left, 1));
    idleFor = busyMs() - before < 250 ? idleFor + 1 : 0;
  }
}

const earlier = readLines(log).flatMap((call) => call.edits).length;
const made = [];
let buildSeconds = 0;
do {
  await ponder(think - sumUp);
  write(".", edits[earlier + made.length] ?? {});
  const began = performance.now();
  const { status, stdout, stderr } = build ? spawnSync(build, { shell: true, encoding: "utf8" }) : {};
  if (build) buildSeconds += (performance.now() - began) / 1000;
  made.push(build ? { failed: status !== 0, output: stdout + stderr } : {});
  await ponder(sumUp);
} while (made.at(-1).failed && earlier + made.length < edits.length);

if (refuse) console.error("401: the login has expired");
const call = {
  prompt: words.join(" "),
  edits: made,
  // The wait for a build is the tool's time.
  seconds: process.uptime() - buildSeconds,
  startedAt: performance.timeOrigin,
  stoppedAt: Date.now(),
};
appendFileSync(log, `${JSON.stringify(call)}\n`);
process.exitCode = refuse ? 1 : 0;
