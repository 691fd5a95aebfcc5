// The scripted agent: call n writes the files of turn n, thinks, and notes how long it took.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { write } from "./measure.mjs";

const [outside] = process.argv.slice(2);
const log = join(outside, "agent-seconds");
const { turns, think = 0, refuse } = JSON.parse(readFileSync(join(outside, "script.json"), "utf8"));
const call = existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
for (let second = 0; second < think; second++) {
  console.log("thinking");
  await sleep(1000);
}
write(".", turns[call] ?? {});
if (refuse) console.error("401: the login has expired");
if (call === 0) writeFileSync(join(outside, "agent-started"), String(performance.timeOrigin));
appendFileSync(log, `${process.uptime()}\n`);
process.exitCode = refuse ? 1 : 0;
